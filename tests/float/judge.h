/* MPFR as the judge of float operations, and the numbers to try them on. */
#ifndef LW_TESTS_FLOAT_JUDGE_H
#define LW_TESTS_FLOAT_JUDGE_H

#include "lane/ir.h"
#include "support/support.h"

/* Exact. */
double judge_value(lw_ir_type type, uint64_t bits);
/* Rounds by `mode`. Every NaN is the quiet one with the sign bit set. */
uint64_t judge_bits(lw_ir_type type, unsigned mode, double value);

/* The correctly rounded result of an opcode from LW_ADD to LW_MAX or LW_DIV to LW_COS_TURNS. */
uint64_t judge_operation(lw_opcode opcode, lw_ir_type type, unsigned mode, uint64_t a, uint64_t b,
                         uint64_t c);
/* To or from a float. */
uint64_t judge_conversion(lw_ir_type to, lw_ir_type from, unsigned mode, uint64_t a);
/* a * b + c, rounded once to `type`. */
uint64_t judge_fma(lw_ir_type type, unsigned mode, double a, double b, double c);

/* Equal bits, or two NaNs. */
bool same_float(lw_ir_type type, uint64_t a, uint64_t b);

/* Edge values, numbers of moderate size and random bits, of any type. */
uint64_t sample(lw_ir_type type, uint64_t *seed);
/* The same, but often related so that their sum or a * b + c cancels. */
void sample_three(lw_ir_type type, uint64_t *seed, uint64_t operands[3]);

#endif
