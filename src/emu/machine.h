/* One launch on the emulator: everything that its workers share. */
#ifndef LW_EMU_MACHINE_H
#define LW_EMU_MACHINE_H

#include "emu/code.h"
#include "isa/meaning.h"

typedef struct lw_machine {
    const lw_program *program;
    const lw_isa_meaning *meaning;
    lw_dispatch dispatch;
    lw_memory *memory;
    const lw_path *path;
    lw_code *code;
    uint64_t max_steps;
    uint64_t group_count;
    uint32_t group_threads, group_waves;
    uint32_t argument_bytes; /* how much of the arguments' region was given values */

    lw_observer *observers[LW_MAX_OBSERVERS];
    unsigned observer_count;
    lw_observer *touch_observers[LW_MAX_OBSERVERS + 1]; /* up to a NULL */

    LW_LIST(lw_region) regions; /* those mapped for this launch */
    lw_arena arena;
} lw_machine;

/* A launch whose shape has been checked and whose arguments have been laid out. */
typedef struct lw_grid {
    lw_program *program;
    const lw_kernel *kernel;
    uint32_t groups[3], threads[3];
    uint32_t shared_bytes, private_bytes; /* in all */
    lw_bytes arguments;
} lw_grid;

/* The part of a dispatch that is the same in every launch of a kernel. */
lw_dispatch lw_kernel_dispatch(const lw_program *program, const lw_kernel *kernel,
                               const uint8_t *image);

/* Maps the program and the arguments into `memory` until the machine is destroyed. */
lw_status lw_machine_create(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                            lw_report *report, lw_machine **created);
/* For a launch that a driver has laid out: its code, arguments and packet are in `memory` already.
 * The program only gives names to places. */
lw_machine *lw_machine_attach(lw_memory *memory, const lw_program *program,
                              const lw_dispatch *dispatch, const lw_path *path, uint64_t max_steps);
void lw_machine_destroy(lw_machine *machine);

/* Before anything runs. */
void lw_machine_observe(lw_machine *machine, lw_observer *observer);

/* The source line or function of a guest address. */
lw_place lw_machine_place(const lw_machine *machine, uint64_t address, lw_arena *arena);

/* Runs the whole grid on up to `jobs` threads, calling the launch's progress function. */
lw_status lw_machine_run(lw_machine *machine, const lw_launch *launch, unsigned jobs,
                         lw_report *report, lw_progress *totals);

#endif
