/* Tables of OpenCL C expressions, each run on the emulator and compared with PoCL. */
#ifndef LW_TESTS_BUILTINS_EXPRESSIONS_H
#define LW_TESTS_BUILTINS_EXPRESSIONS_H

#include "support/opencl.h"

typedef enum scalar {
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    HALF,
    FLOAT,
    DOUBLE,
    SCALARS
} scalar;

const char *scalar_name(scalar type);

#define ONLY(type) (1U << (type))
enum {
    SIGNED = ONLY(CHAR) | ONLY(SHORT) | ONLY(INT) | ONLY(LONG),
    UNSIGNED = SIGNED << 1,
    INTEGERS = SIGNED | UNSIGNED,
    NO_HALF = ONLY(FLOAT) | ONLY(DOUBLE), /* PoCL has no half arithmetic */
    FLOATS = ONLY(HALF) | NO_HALF
};

/* An expression sees x, y and z of type T, whose elements are of type S, and small integers n. In
 * its text, `@` is S's name, `$` the number of elements if there are several, and `#` the name of
 * the unsigned type of S's size. */
typedef struct expression {
    const char *text;
    unsigned types;
    /* OpenCL's bound. With none, the result must be the nearest to PoCL's, and zeros' signs count.
     */
    double ulps;
    double floor;          /* smaller results are allowed the error of this one */
    const char *result;    /* its element type, unless that is S */
    const char *reference; /* what PoCL runs, if it differs */
    unsigned widths;       /* ONLY each number of elements; by default 1, and another in turn */
    bool moderate;         /* operands are from 1/16 to 16 in size */
    /* PoCL works in double, and so is the more exact, unless this asks for the same type. For half
     * that is float. */
    bool same_type;
    bool optimised_only;
} expression;

/* Compiles at -O0 and -O2 for both wave sizes, and fails if any result is out of bounds. */
void compare_expressions(const char *name, const expression *table, size_t count);

#endif
