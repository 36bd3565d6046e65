/* A puzzle as its files describe it, and the data of one of its launches. */
#ifndef LW_LEARN_PUZZLE_H
#define LW_LEARN_PUZZLE_H

#include "base/bytes.h"
#include "lanewise/learn.h"
#include "learn/formula.h"

/* The names that every formula may use. An element's row and column are `i` and `j`. */
enum { LW_NAME_I, LW_NAME_J, LW_NAME_GROUPS, LW_NAME_GROUPS_Y, LW_NAME_THREADS, LW_NAME_THREADS_Y };
enum { LW_MAX_PUZZLE_ITEMS = 8 };

typedef struct lw_puzzle_parameter {
    const char *name;
    size_t binding;
    lw_type type;
    size_t rank;
    const lw_formula *shape[2];
    const lw_formula *given;  /* NULL: filled with a mark that no answer has */
    const lw_formula *wanted; /* NULL: it must not change */
} lw_puzzle_parameter;

typedef struct lw_puzzle_budget {
    const char *name;
    const char *patterns; /* of the instructions to count, parted by `|`; or NULL */
    const lw_formula *allowed;
} lw_puzzle_budget;

typedef struct lw_puzzle_rules {
    lw_puzzle puzzle; /* first, so that the public pointer leads here */
    lw_names names;
    lw_puzzle_parameter parameters[LW_MAX_PUZZLE_ITEMS];
    lw_scope launches[LW_MAX_PUZZLE_ITEMS];
    lw_puzzle_budget budgets[LW_MAX_PUZZLE_ITEMS];
    const char *hints[LW_MAX_PUZZLE_ITEMS];
    size_t parameter_count, launch_count, budget_count;
} lw_puzzle_rules;

/* Adds what one file says. */
lw_status lw_puzzle_read(lw_puzzle_rules *rules, const lw_course_file *file, lw_arena *arena,
                         lw_report *report);

/* Works out a launch's arguments, one for each parameter, and what they should become. */
lw_graded_argument *lw_puzzle_arguments(const lw_puzzle_rules *rules, size_t launch, uint64_t seed,
                                        lw_arena *arena);
double lw_puzzle_element(lw_type type, const void *data, size_t index);
/* Whether the element still holds the mark that an output starts with. */
bool lw_puzzle_is_unwritten(lw_type type, const void *data, size_t index);
uint64_t lw_puzzle_allowance(const lw_puzzle_budget *budget, lw_scope launch);
/* Appends the `.kernel` line that the puzzle asks for. */
void lw_puzzle_signature(const lw_puzzle_rules *rules, lw_bytes *out);

#endif
