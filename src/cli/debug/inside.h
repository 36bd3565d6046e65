/* What the model's own files share, and no front needs. */
#ifndef LW_CLI_DEBUG_INSIDE_H
#define LW_CLI_DEBUG_INSIDE_H

#include <inttypes.h>

#include "base/bits.h"
#include "cli/debug/value.h"

#define CLI_LAUNCH_END UINT64_MAX

/* Adds the error unless the report is NULL, and returns LW_USAGE_ERROR. */
LW_PRINTF(2) lw_status cli_refuse(lw_report *report, const char *format, ...);
LW_PRINTF(1) cli_short_text cli_short_printf(const char *format, ...);

/* model.c */

/* Each leaves the engine at a launch's moment 0. */
lw_status cli_debug_restart(cli_debug *debug, lw_report *report);
lw_status cli_debug_next_launch(cli_debug *debug, lw_report *report);
/* Moves the engine alone, and leaves the halt and the focus as they are. With `conclude`, launches
 * that it leaves behind check and save their buffers. */
lw_halt cli_debug_travel(cli_debug *debug, size_t launch, uint64_t moment, bool conclude,
                         lw_report *report);
void cli_debug_conclude(cli_debug *debug);
void cli_debug_remember_registers(cli_debug *debug);
bool cli_debug_is_last_launch(const cli_debug *debug);
bool cli_launch_binds(const cli_launch *launch, const cli_buffer *buffer);

/* motion.c */

/* Runs to the end of a launch as `run` would, but past all points and findings. */
void cli_debug_run_through(cli_debug *debug, size_t launch);

/* points.c */

/* Hands the points to a new engine. */
void cli_debug_plant_points(cli_debug *debug);
/* Counts a hit, and turns the engine's number into the user's. False: the run should go on. */
bool cli_debug_accept_hit(cli_debug *debug, lw_halt *halt);

/* places.c */

/* The source line, and the instruction too unless the line is just that. */
void cli_debug_print_line(cli_debug *debug, uint64_t pc, lw_bytes *out);
/* One line of a disassembly. Returns the instruction's size, or 0 outside the code. */
uint32_t cli_debug_print_instruction(cli_debug *debug, uint64_t address, bool with_bytes,
                                     lw_bytes *out);
/* The file and first line that `where` means, even if there is no code there. */
lw_status cli_debug_find_line(cli_debug *debug, const char *where, lw_report *report,
                              lw_place *place);

/* value.c and format.c */

/* Raw bytes: a number if there are 1, 2, 4 or 8 in a register, or else an array. */
cli_value cli_raw_value(const lw_location *location);
cli_layout cli_row_layout(lw_type type, size_t count);
/* The part of an array that one index picks, with no bits yet. */
cli_value cli_value_part(const cli_value *array, size_t index);
/* Reads the bits of a value of at most 8 bytes, or marks them as missing. */
lw_status cli_value_load(const cli_debug *debug, cli_value *value, lw_report *report);
lw_status cli_refuse_missing(const cli_debug *debug, lw_report *report);
lw_type cli_float_type(size_t size);
/* Gives a raw number the type that its instruction made, if that is known and of its size. */
void cli_value_take_type(cli_value *value, lw_type made);

/* A grid of an expression's lanes; with `brief`, one line if they are all alike. */
lw_status cli_debug_print_titled(cli_debug *debug, const char *text, const char *title, char format,
                                 bool brief, lw_report *report, lw_bytes *out);

#define CLI_DIM "\033[2m"
#define CLI_BOLD "\033[1m"
#define CLI_CHANGED "\033[1;33m"
#define CLI_PLACE "\033[32m"
/* Styled if the session has colour. `style` may be NULL. */
void cli_debug_put(const cli_debug *debug, const char *style, const char *text, lw_bytes *out);

/* commands.c */

void cli_console_free(struct cli_console *console);

bool cli_debug_on_card(const cli_debug *debug);
/* Refuses `what` on a card. */
lw_status cli_debug_need_emulator(const cli_debug *debug, const char *what, lw_report *report);

#endif
