/* The formulas in which a puzzle gives its inputs, its answers and its budgets. */
#ifndef LW_LEARN_FORMULA_H
#define LW_LEARN_FORMULA_H

#include "base/memory.h"
#include "base/span.h"
#include "lanewise.h"

enum { LW_MAX_NAMES = 32 };

/* What a name stands for: a number, or an array in row-major order. */
typedef struct lw_named_value {
    double number;
    const double *elements;
    size_t rows, columns;
} lw_named_value;

/* A name's place here is the place of its binding. */
typedef struct lw_names {
    lw_span items[LW_MAX_NAMES];
    size_t count;
} lw_names;

typedef struct lw_scope {
    lw_named_value bindings[LW_MAX_NAMES];
    uint64_t random_state;
} lw_scope;

typedef struct lw_formula lw_formula;

/* Both return LW_MAX_NAMES if they cannot. Declaring a name twice gives the same place. */
size_t lw_names_find(const lw_names *names, lw_span name);
size_t lw_names_declare(lw_names *names, lw_span name);

/* Takes a formula off the front of `text`; NULL if it is malformed or has an unknown name. */
const lw_formula *lw_formula_parse(lw_span *text, lw_names *names, lw_arena *arena);
/* An element outside its array is 0. */
double lw_formula_value(const lw_formula *formula, lw_scope *scope);

#endif
