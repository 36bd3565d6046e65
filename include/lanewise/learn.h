/* The course: its book and puzzles, which are built into the library, and the grading of answers.
 * Nothing here starts a thread or opens a file. docs/puzzles.md describes the puzzles' format. */
#ifndef LANEWISE_LEARN_H
#define LANEWISE_LEARN_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_course_file {
    const char *path; /* below course/, such as "01-first-kernel.md" */
    const char *text;
} lw_course_file;

/* The files that are built in, sorted by path. The last has a NULL path. */
LW_API const lw_course_file *lw_course_files(void);

/* A puzzle, for one target. */
typedef struct lw_puzzle {
    const char *name; /* also its kernel's */
    const char *target;
    const char *title;
    const char *chapter; /* the path of the last chapter that it needs */
    const char *task;    /* plain text in lines */
    /* Whole source files, which open with the task and a `; run:` line. */
    const char *starter, *solution;
    const char *const *hints; /* the gentlest first */
    size_t hint_count;
} lw_puzzle;

typedef struct lw_course lw_course;

/* Reads the puzzles among `files`, which must outlive the course. */
LW_API lw_status lw_course_open(const lw_course_file *files, lw_report *report, lw_course **course);
LW_API void lw_course_close(lw_course *course);
/* In the order of the book; NULL after the last. */
LW_API const lw_puzzle *lw_course_puzzle(const lw_course *course, size_t index);
/* A NULL target means the first that has the puzzle. */
LW_API lw_status lw_course_find(const lw_course *course, const char *name, const char *target,
                                lw_report *report, const lw_puzzle **puzzle);

typedef enum lw_verdict {
    LW_VERDICT_REJECTED, /* it does not assemble, or is not the puzzle's kernel; see the report */
    LW_VERDICT_FAULTY,   /* the run found a mistake; see the report */
    LW_VERDICT_WRONG,
    LW_VERDICT_OVER_BUDGET,
    LW_VERDICT_SOLVED
} lw_verdict;

/* An argument of a graded launch. A value has rank 0, and only `given`. */
typedef struct lw_graded_argument {
    const char *name;
    lw_type type;
    size_t rank, shape[2], count;
    const void *given, *wanted, *got;
} lw_graded_argument;

typedef struct lw_budget {
    const char *name; /* what is counted, in the plural */
    uint64_t used, allowed;
} lw_budget;

typedef struct lw_grade {
    lw_verdict verdict;
    size_t launches_passed, launch_count;

    /* The launch that failed or, if none did, the last. Zeros if the answer was rejected. */
    uint32_t groups[2], threads[2];
    const lw_graded_argument *arguments;
    size_t argument_count;
    const lw_budget *budgets;
    size_t budget_count;

    const lw_graded_argument *wrong; /* the first buffer that differs, or NULL */
    size_t first_wrong, wrong_count; /* in elements */

    /* Once solved: the instructions that waves ran on the fixed inputs, and the solution's. */
    uint64_t instructions, par;
} lw_grade;

/* Runs each of the puzzle's launches with the checker on: first on fixed inputs, then on inputs
 * drawn from `seed`. `name` is the file's, for messages. There is always a grade to destroy, and
 * the status is LW_OK only if the puzzle is solved. */
LW_API lw_status lw_puzzle_grade(const lw_puzzle *puzzle, const char *name, const char *source,
                                 size_t size, uint64_t seed, lw_report *report, lw_grade **grade);
LW_API void lw_grade_destroy(lw_grade *grade);
/* Appends the verdict, with wanted beside got, the budgets, or the count beside par. */
LW_API void lw_grade_format(const lw_puzzle *puzzle, const lw_grade *grade, lw_bytes *out);

#ifdef __cplusplus
}
#endif

#endif
