/* The answer to `why`, drawn as a tree. */
#ifndef LW_CLI_DEBUG_TREE_H
#define LW_CLI_DEBUG_TREE_H

#include "cli/debug/past.h"

typedef struct cli_tree {
    cli_debug *debug;
    char format;
    cli_writes *steps; /* gets the instructions, in the order of their numbers */
    lw_bytes *out;
    const lw_cause *causes;
    size_t count;
} cli_tree;

void cli_print_tree(const cli_tree *tree);

#endif
