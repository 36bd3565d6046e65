/* From lifted instructions to steps. */
#ifndef LW_EMU_LOWER_H
#define LW_EMU_LOWER_H

#include "emu/code.h"

enum {
    LW_MAX_CONSTANTS = LW_FILE_ZEROS - LW_FILE_SCALAR_CONSTANTS +
                       (LW_FILE_SPARE_VECTORS - LW_FILE_VECTOR_CONSTANTS) / LW_PASS_LANES
};

/* The constants that steps expect in a wave's file. They are only ever added. */
typedef struct lw_constants {
    struct {
        uint32_t value;
        uint16_t offset;
    } items[LW_MAX_CONSTANTS];
    uint32_t count, vector_count;
} lw_constants;

void lw_constants_fill(const lw_constants *constants, uint32_t first, uint32_t end, uint32_t *file);

typedef struct lw_lowering {
    const lw_path *path;
    unsigned lanes;
    lw_arena *arena;
    lw_constants constants;
    LW_LIST(lw_step) steps;
    const lw_origin *origin;
    unsigned spare_scalars, spare_vectors; /* in use by the operation at hand */
    uint8_t next_window;
} lw_lowering;

/* Appends the steps for `lowering->origin`. */
void lw_lower_op(lw_lowering *lowering);

/* Sets the block's steps. */
void lw_lower_block(lw_lowering *lowering, lw_block *block, const lw_hooks *hooks);

#endif
