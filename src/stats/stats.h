/* Counting what a launch does; see lw_stats in lanewise.h. */
#ifndef LW_STATS_STATS_H
#define LW_STATS_STATS_H

#include "emu/machine.h"

struct lw_stats {
    LW_LIST(lw_stats_line) lines;
    lw_counts total;
    lw_occupancy occupancy;
    const char *kernel;
    uint64_t waves;
    bool by_instruction;
    lw_arena arena; /* every string */
};

/* lw_machine_run, which also fills the launch's `stats` if it has any. */
lw_status lw_run_counted(lw_machine *machine, const lw_launch *launch, unsigned jobs,
                         lw_report *report, lw_progress *totals);

void lw_counts_add(lw_counts *sum, const lw_counts *more);

/* Empties the statistics, and describes the launch in them. */
void lw_stats_begin(lw_stats *stats, const lw_machine *machine);
/* Instructions may come in any order, and more than once. */
void lw_stats_add(lw_stats *stats, const lw_machine *machine, const lw_instruction *instruction,
                  const lw_counts *counts);
/* Merges them into lines. */
void lw_stats_end(lw_stats *stats);

#endif
