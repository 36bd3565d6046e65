/* A kernel's control-flow graph, lifted as far as it is found to reach. Addresses are the guest's.
 */
#ifndef LW_CHECK_GRAPH_H
#define LW_CHECK_GRAPH_H

#include "check/mistake.h"

typedef struct lw_vertex lw_vertex;
struct lw_vertex {
    lw_instruction instruction;
    const lw_op *control; /* its last operation, if that is one */
    lw_vertex *next;      /* the instruction after it, if it can go on to that one */
    bool leads;           /* something jumps to it */
};

/* Starts from zeros, but for the first three. */
typedef struct lw_graph {
    const lw_subject *subject;
    const uint8_t *image;
    size_t *allowance; /* instructions that may still be lifted */

    bool incomplete; /* the allowance ran out */
    bool split;      /* a jump was found into the middle of what was lifted before */
    lw_builder *builder;
    lw_arena arena;
    lw_map index;
    LW_LIST(lw_vertex *) vertices;
} lw_graph;

/* Lifts all that can be reached from here without a computed jump. NULL if there is no code. */
lw_vertex *lw_graph_reach(lw_graph *graph, uint64_t address);

/* What sets a wave's first registers. */
lw_instruction lw_graph_entry(lw_graph *graph);

void lw_graph_free(lw_graph *graph);

/* A jump that keeps the address to come back to. */
static inline bool lw_is_call(const lw_vertex *vertex) {
    return vertex->control && vertex->control->opcode == LW_JUMP && vertex->instruction.write_count;
}

#endif
