/* The arithmetic of RDNA3's dot-product unit, on which WMMA also runs. */
#ifndef LW_ISA_AMD_LIFT_FLOAT_DOT_H
#define LW_ISA_AMD_LIFT_FLOAT_DOT_H

#include "lane/ir.h"

/* The parameter of the float functions. Whatever its type, the sum comes and goes as an f32. */
enum {
    LW_AMD_DOT_BF16 = 1,     /* the factors are bf16, not f16 */
    LW_AMD_DOT_NARROW = 2,   /* each step's sum is cut to the factors' type */
    LW_AMD_DOT_SATURATE = 4, /* an f16 sum does not overflow; an integer sum does not wrap */
    /* The integer function's */
    LW_AMD_DOT_NIBBLES = 8,
    LW_AMD_DOT_SIGNED_A = 16,
    LW_AMD_DOT_SIGNED_B = 32
};

/* a.low * b.low + a.high * b.high + c */
lw_lane_function lw_amd_dot2;

/* A * B + C, of 16 by 16 matrices. Each group of 16 lanes has its own copy of A, a row in each
 * lane, and of B, a column in each lane. The rows of C and of the result go round the groups in
 * turn. */
lw_wave_function lw_amd_float_wmma, lw_amd_integer_wmma;

#endif
