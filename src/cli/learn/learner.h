/* What the parts of `lanewise learn` share. */
#ifndef LW_CLI_LEARN_LEARNER_H
#define LW_CLI_LEARN_LEARNER_H

#include "cli/cli.h"
#include "cli/data/array.h"
#include "cli/learn/progress.h"

typedef struct cli_learner {
    lw_course *course;
    cli_progress_file progress;
    lw_report *report;
    lw_arena arena;
    const char *target; /* NULL: the course's first */
    uint64_t seed;      /* 0: another for each check */
    bool json, all;
} cli_learner;

/* Takes the puzzle's name, or that of its file. */
lw_status cli_find_puzzle(cli_learner *learner, const char *name, const lw_puzzle **puzzle);
/* Whether the puzzle is for the chosen target. */
bool cli_offers(const cli_learner *learner, const lw_puzzle *puzzle);
/* Prints how to go on to the first puzzle that is not solved. */
/* What names the puzzle on a command line. */
cli_short_text cli_puzzle_words(const cli_learner *learner, const lw_puzzle *puzzle);
void cli_print_next_step(const cli_learner *learner);

lw_status cli_learn_check(cli_learner *learner, const char *path);
/* Checks `path`, or without one any puzzle's file in this folder, whenever it changes. */
lw_status cli_learn_watch(cli_learner *learner, const char *path);

#endif
