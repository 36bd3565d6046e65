/* Expressions over a stopped kernel, and their values as text. */
#ifndef LW_CLI_DEBUG_VALUE_H
#define LW_CLI_DEBUG_VALUE_H

#include "cli/debug/model.h"

typedef struct cli_value {
    cli_layout layout; /* with no dimensions, a number */
    uint64_t bits;     /* of a number, or of an array of at most 8 bytes */
    bool raw;          /* its type is only a size, as a register's is */
    bool is_address;
    bool per_lane; /* it depends on the lane that it was evaluated for */
    bool has_location;
    bool missing;         /* its group is not running, so it has a location but no bits */
    lw_location location; /* an address has one too, for its storage and owner */
} cli_value;

typedef struct cli_expression cli_expression;

/* Names mean what they do in that launch, at that instruction. */
lw_status cli_expression_parse(cli_debug *debug, size_t launch, uint64_t pc, const char *text,
                               lw_report *report, cli_expression **parsed);
/* `report` may be NULL. */
lw_status cli_expression_evaluate(const cli_expression *expression, lw_wave_id wave, uint32_t lane,
                                  lw_report *report, cli_value *value);
/* Whether it is true in an active lane, or for the wave if no lane comes into it. `lane` gets the
 * first such lane, or LW_ANY_LANE. What cannot be evaluated is false. */
bool cli_expression_holds(const cli_expression *expression, lw_wave_id wave, uint32_t *lane);
void cli_expression_free(cli_expression *expression);

/* Each of these works in the focused wave and lane. */
lw_status cli_debug_evaluate(cli_debug *debug, const char *text, lw_report *report,
                             cli_value *value);
/* The same for something with a location, whose bits may be missing. */
lw_status cli_debug_locate(cli_debug *debug, const char *text, lw_report *report, cli_value *value);
/* A vector register with no lane given is set in every active lane. */
lw_status cli_debug_assign(cli_debug *debug, const char *target, const char *source,
                           lw_report *report);

/* What lies at a location, typed if it is in a buffer: an element, or an array of a few. */
cli_value cli_debug_value_at(const cli_debug *debug, const lw_location *location);
/* The buffer that holds the location, or NULL. */
const cli_buffer *cli_debug_buffer_at(const cli_debug *debug, const lw_location *location);

/* Text. A format is one of gdb's letters: x, d, u, f, t, o, c or a; or h for halves; or 0, which
 * means the value's own type, and for a raw value whatever its bits look like. */

#define CLI_FORMATS "xduftocah"

/* A number with these bits, or an array of at most 8 bytes. */
cli_short_text cli_value_text(const cli_value *value, uint64_t bits, char format);
/* The format that suits all these raw values: u, d, f or x. */
char cli_guess_format(const uint64_t *bits, size_t count, size_t size);
/* An expression for it, such as "y[17]", "sums[3]", "total[5]" or "s[4:5]". */
cli_short_text cli_debug_location_text(cli_debug *debug, uint64_t pc, const lw_location *location);

/* What `print` shows: `text = VALUE`, or a grid of lanes, or an array. Ends with a newline. */
lw_status cli_debug_print(cli_debug *debug, const char *text, char format, lw_report *report,
                          lw_bytes *out);

#endif
