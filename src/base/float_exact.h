/* Arithmetic with one rounding, in any direction and to any format, done in integers. Operands are
 * finite. */
#ifndef LW_BASE_FLOAT_EXACT_H
#define LW_BASE_FLOAT_EXACT_H

#include "base/float_format.h"

/* Each gives parts for lw_float_round. */

/* a * b + c. The rounding only decides the sign of a zero. */
lw_float_parts lw_exact_fma(double a, double b, double c, lw_rounding rounding);
/* b is not zero. */
lw_float_parts lw_exact_quotient(double a, double b);
/* a is above zero. */
lw_float_parts lw_exact_root(double a);

#endif
