/* What the interpreter runs. An IR operation is lowered once into steps, each a function with its
 * operands' offsets in the wave's file. A step ends by calling the next, which compilers turn into
 * a jump; where they do not, the length of a block bounds the stack. */
#ifndef LW_EMU_STEP_H
#define LW_EMU_STEP_H

#include "emu/wave.h"

/* How a block ended. */
typedef enum lw_exit {
    LW_EXIT_NEXT,  /* on to the instruction after it */
    LW_EXIT_TAKEN, /* to its fixed target */
    LW_EXIT_JUMP,  /* to the wave's pc */
    LW_EXIT_BARRIER,
    LW_EXIT_YIELD,
    LW_EXIT_END,
    LW_EXIT_FAULT /* see the worker's fault */
} lw_exit;

typedef struct lw_step lw_step;
typedef lw_exit lw_step_function(const lw_step *step, lw_wave *wave);

/* The operation that a step came from. */
typedef struct lw_origin {
    const lw_op *op;
    const lw_instruction *instruction;
    uint32_t instructions_after; /* in its block */
} lw_origin;

struct lw_step {
    lw_step_function *run;
    uint16_t result[2], sources[3][2]; /* low and high words */
    uint16_t mask;                     /* the lanes to write */
    uint8_t first_lane;
    uint8_t bytes;  /* of an access */
    uint8_t window; /* which of the worker's windows remembers this access's region */
    uint32_t immediate;
    union {
        const lw_origin *origin;
        const struct lw_hook *hook;
    };
};

#define LW_STEP(name) lw_exit name(const lw_step *step, lw_wave *wave)
#define LW_NEXT_STEP return step[1].run(step + 1, wave)

/* The comparisons that steps make; swapping and negating gives the rest. */
typedef enum lw_relation {
    LW_IS_LESS,
    LW_IS_EQUAL,
    LW_IS_AT_MOST, /* floats only, as are the next two */
    LW_IS_DIFFERENT,
    LW_IS_ORDERED,
    LW_RELATION_COUNT
} lw_relation;

enum { LW_WIDEST_VECTOR_ACCESS = 16 };

/* A vector memory step's `sources`. The second holds the offsets, and the mask of lanes that
 * access memory. */
enum { LW_STEP_BASE, LW_STEP_OFFSET_AND_LANES, LW_STEP_DATA };

typedef lw_step_function *const lw_steps_by_type[LW_IR_TYPE_COUNT];

/* The steps for one kind of host vector unit. Wherever there is none, lw_step_any serves. Float
 * steps work in IEEE's default mode. */
typedef struct lw_path {
    const char *name;
    lw_steps_by_type plain[LW_OPCODE_COUNT];
    lw_steps_by_type convert[LW_IR_TYPE_COUNT]; /* to, from; floats go to integers towards zero */
    lw_steps_by_type round[LW_ROUNDING + 1];
    lw_steps_by_type ballot[LW_RELATION_COUNT], test[LW_RELATION_COUNT]; /* xor `immediate` */
    lw_steps_by_type flush, plain_nan;
    lw_step_function *plain_single[LW_MAD + 1]; /* with both flushes and LW_PLAIN_NAN built in */
    lw_step_function *splat, *shuffle;
    lw_step_function *any; /* leads to lw_step_any */
    lw_step_function *load[LW_GENERIC + 1], *store[LW_GENERIC + 1];
} lw_path;

/* NULL if this host has no path of that name. A NULL name finds the widest. */
const lw_path *lw_find_path(const char *name);

/* Any operation but control, on the whole wave, lane by lane. */
LW_STEP(lw_step_any);
/* One pass of a memory operation, lane by lane: for what a vector step finds too irregular. */
LW_STEP(lw_step_access_pass);

/* NULL if the scalar operation has no step of its own. */
lw_step_function *lw_find_scalar_step(const lw_op *op);
LW_STEP(lw_step_immediate);
LW_STEP(lw_step_scalar_load);

/* The step that ends a block with this control operation, or with none. */
lw_step_function *lw_find_exit_step(const lw_op *op);

#endif
