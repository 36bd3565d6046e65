/* Arrays in .npy, .png and raw files. They pass in pieces, so none is ever held twice. */
#ifndef LW_CLI_DATA_FILES_H
#define LW_CLI_DATA_FILES_H

#include "cli/data/array.h"
#include "cli/output.h"

enum { CLI_PIECE_SIZE = 32 * 1024 };

typedef struct cli_sink cli_sink;

/* Where an array goes. `begin` is called once, and then `put` for every element, in any order. */
struct cli_sink {
    lw_type preferred; /* for data that does not say its type; may be LW_TYPE_UNKNOWN */
    lw_status (*begin)(cli_sink *sink, const cli_layout *layout, lw_report *report);
    void (*put)(cli_sink *sink, size_t index, const void *elements, size_t count);
};

/* The path's ending picks the format. */
lw_status cli_read_array(const char *path, cli_sink *sink, lw_report *report);
lw_status cli_write_array(const char *path, const cli_layout *layout, const void *data,
                          lw_report *report);
/* Finds what would stop cli_write_array, as far as that can be known before there is data. */
lw_status cli_check_array_path(const char *path, const cli_layout *layout, lw_report *report);

static inline bool cli_has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

/* The formats */

typedef struct cli_array_file {
    const char *path;
    FILE *stream;
    uint64_t size;
} cli_array_file;

typedef struct cli_stored_order {
    bool big_endian, column_major;
} cli_stored_order;

/* Sends the elements that come next in the file. */
lw_status cli_read_elements(const cli_array_file *file, const cli_layout *layout,
                            cli_stored_order order, cli_sink *sink, lw_report *report);

lw_status cli_read_npy(const cli_array_file *file, cli_sink *sink, lw_report *report);
void cli_write_npy_header(cli_output *output, const cli_layout *layout);

lw_status cli_read_png(const cli_array_file *file, cli_sink *sink, lw_report *report);
lw_status cli_check_png_layout(const char *path, const cli_layout *layout, lw_report *report);
lw_status cli_write_png(cli_output *output, const cli_layout *layout, const void *data,
                        lw_report *report);

#endif
