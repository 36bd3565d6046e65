/* What a front lists without being asked: registers by their names, and stretches of memory. */
#ifndef LW_CLI_DEBUG_INVENTORY_H
#define LW_CLI_DEBUG_INVENTORY_H

#include "cli/debug/value.h"

/* Its name from `.reg`, if one stands for exactly this register; or else the vendor's. */
const char *cli_debug_register_name(cli_debug *debug, const lw_named_location *reg);
/* The format that suits its values. */
char cli_debug_register_format(const lw_named_location *reg, const uint64_t *bits, size_t count);

/* A buffer, or some of the focused group's shared memory. */
typedef struct cli_region {
    const char *name;
    cli_layout layout;
    lw_location start;
    const void *data; /* NULL for shared memory */
} cli_region;

/* By index, buffers first; false after the last. */
bool cli_debug_region_at(cli_debug *debug, size_t index, cli_region *region);
lw_location cli_region_element(const cli_region *region, size_t index);

#endif
