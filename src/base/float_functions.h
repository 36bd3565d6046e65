/* Transcendental functions that give the same bits on every host, as libm's do not. No operand may
 * be a NaN.
 *
 * A `precise` result is within 1 ulp of a double. The others are good to about 30 bits, which is
 * enough for narrower formats, and cost less. */
#ifndef LW_BASE_FLOAT_FUNCTIONS_H
#define LW_BASE_FLOAT_FUNCTIONS_H

#include <stdbool.h>

double lw_rsqrt(double x, bool precise);
double lw_exp2(double x, bool precise);
double lw_log2(double x, bool precise);
/* Of 2 pi x. The only negative zero is the sine of one. */
double lw_sin_turns(double x, bool precise);
double lw_cos_turns(double x, bool precise);

#endif
