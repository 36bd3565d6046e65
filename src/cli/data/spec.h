/* A SPEC: the text that describes an argument, or what a buffer should hold. */
#ifndef LW_CLI_DATA_SPEC_H
#define LW_CLI_DATA_SPEC_H

#include "cli/data/files.h"

typedef enum cli_spec_kind {
    CLI_SPEC_VALUE,   /* u32:5, bytes:0a0b */
    CLI_SPEC_ARRAY,   /* f32[4]:iota */
    CLI_SPEC_FILE,    /* @data.npy */
    CLI_SPEC_EARLIER, /* %part */
    CLI_SPEC_NULL,
    CLI_SPEC_SHARED /* shared[256] */
} cli_spec_kind;

typedef enum cli_contents { CLI_ZEROS, CLI_IOTA, CLI_RANDOM, CLI_LISTED } cli_contents;

typedef struct cli_spec {
    cli_spec_kind kind;
    cli_layout layout; /* of a value, an array or shared memory; `bytes:` has no type */
    cli_contents contents;
    const uint8_t *listed; /* elements, which repeat to fill an array */
    size_t listed_count;
    bool has_seed;
    uint64_t seed;
    const char *name; /* of the file, or the earlier buffer */
} cli_spec;

/* Numbers with no type before them take the `implied` one, unless that is LW_TYPE_UNKNOWN. */
lw_status cli_parse_spec(const char *text, lw_type implied, lw_arena *arena, lw_report *report,
                         cli_spec *spec);

/* Sends an array or a file. `random` uses `seed` if the SPEC has none. */
lw_status cli_send_spec(const cli_spec *spec, uint64_t seed, cli_sink *sink, lw_report *report);

#endif
