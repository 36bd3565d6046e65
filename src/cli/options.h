/* Command-line options, parsed and documented from one table. */
#ifndef LW_CLI_OPTIONS_H
#define LW_CLI_OPTIONS_H

#include "base/memory.h"
#include "base/span.h"
#include "lanewise.h"

/* Stores an option's text in its field. Returns NULL, or what the text should have been, such as
 * "a whole number". The text outlives the field, and is NULL for an option without a value. */
typedef const char *cli_setter(void *field, const char *text);

typedef LW_LIST(const char *) cli_texts;

cli_setter cli_set_flag;   /* bool */
cli_setter cli_set_text;   /* const char * */
cli_setter cli_add_text;   /* cli_texts */
cli_setter cli_set_number; /* uint64_t */

typedef struct cli_option {
    const char *name;  /* "--output"; NULL ends the table */
    const char *alias; /* "-o", or NULL */
    const char *value; /* what --help calls the value; NULL if the option takes none */
    cli_setter *set;
    size_t offset; /* of the field in the settings */
    const char *help;
} cli_option;

typedef struct cli_option_set {
    const cli_option *options;
    void *settings;
} cli_option_set;

typedef struct cli_syntax {
    const char *command;  /* "as" */
    const char *operand;  /* "FILE" if there must be one, "[WHAT]" if there may be, or NULL */
    const char *summary;  /* --help prints this above the options; NULL: there is no --help */
    const char *epilogue; /* and this below them, unless it is NULL */
    cli_option_set sets[8];
} cli_syntax;

/* Takes `--name value`, `--name=value`, `-n value`, `-nvalue` and `--`, up to a NULL word.
 * `--help` prints the help and exits. */
lw_status cli_parse(const cli_syntax *syntax, char *const *words, lw_report *report,
                    const char **operand);

/* Decimal, or hexadecimal after 0x, or binary after 0b. The whole span must be the number. */
bool cli_parse_unsigned(lw_span text, uint64_t *value);
/* The same after an optional sign, for -2^63 to 2^64 - 1; the result is in two's complement. */
bool cli_parse_integer(lw_span text, uint64_t *value);

#endif
