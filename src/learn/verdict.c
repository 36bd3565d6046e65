/* A grade, as text. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bits.h"
#include "learn/puzzle.h"

enum { ROWS_BEFORE = 2, ROWS = 8 };

static void put_extent(const uint32_t extent[2], const char *noun, lw_bytes *out) {
    lw_bytes_printf(out, "%u", extent[0]);
    if (extent[1] > 1)
        lw_bytes_printf(out, "x%u", extent[1]);
    lw_bytes_printf(out, " %s%s", noun, extent[0] * extent[1] == 1 ? "" : "s");
}

static void put_launch(const lw_grade *grade, lw_bytes *out) {
    lw_bytes_printf(out, " in launch %zu of %zu: ", grade->launches_passed + 1,
                    grade->launch_count);
    put_extent(grade->groups, "group", out);
    lw_bytes_puts(out, " of ");
    put_extent(grade->threads, "thread", out);
    for (size_t i = 0; i < grade->argument_count; i++) {
        const lw_graded_argument *value = &grade->arguments[i];
        if (!value->rank)
            lw_bytes_printf(out, ", %s = %.10g", value->name,
                            lw_puzzle_element(value->type, value->given, 0));
    }
    lw_bytes_putc(out, '\n');
}

static void put_cell(lw_type type, const void *data, size_t index, lw_bytes *out) {
    double value = lw_puzzle_element(type, data, index);
    if (lw_puzzle_is_unwritten(type, data, index))
        lw_bytes_printf(out, " %11s", "unwritten");
    else if (type == LW_TYPE_U32 && value >= 0x1p24)
        lw_bytes_printf(out, "  0x%08" PRIx32, (uint32_t)value);
    else
        lw_bytes_printf(out, " %11.*g", type == LW_TYPE_I32 ? 10 : 8, value);
}

/* An input of the same shape is probably worth seeing beside the answer. */
static bool is_alongside(const lw_graded_argument *input, const lw_graded_argument *wrong) {
    return input != wrong && input->wanted == input->given && input->shape[0] == wrong->shape[0] &&
           input->shape[1] == wrong->shape[1];
}

static void put_row(const lw_grade *grade, size_t at, lw_bytes *out) {
    const lw_graded_argument *wrong = grade->wrong;
    char index[48];
    if (wrong->rank == 1)
        snprintf(index, sizeof index, "[%zu]", at);
    else
        snprintf(index, sizeof index, "[%zu,%zu]", at / wrong->shape[1], at % wrong->shape[1]);
    lw_bytes_printf(out, "%9s", index);
    for (size_t i = 0; i < grade->argument_count; i++)
        if (is_alongside(&grade->arguments[i], wrong))
            put_cell(grade->arguments[i].type, grade->arguments[i].given, at, out);
    put_cell(wrong->type, wrong->wanted, at, out);
    put_cell(wrong->type, wrong->got, at, out);
    bool right = lw_puzzle_element(wrong->type, wrong->wanted, at) ==
                 lw_puzzle_element(wrong->type, wrong->got, at);
    lw_bytes_puts(out, right ? "\n" : "  <\n");
}

static void put_differences(const lw_grade *grade, lw_bytes *out) {
    const lw_graded_argument *wrong = grade->wrong;
    lw_bytes_printf(out, "`%s` %s in %zu of %zu elements\n%9s", wrong->name,
                    wrong->wanted == wrong->given ? "is an input, but has changed" : "differs",
                    grade->wrong_count, wrong->count, "");
    for (size_t i = 0; i < grade->argument_count; i++)
        if (is_alongside(&grade->arguments[i], wrong))
            lw_bytes_printf(out, " %11s", grade->arguments[i].name);
    lw_bytes_printf(out, " %11s %11s\n", "wanted", "got");
    size_t first = grade->first_wrong - LW_MIN(grade->first_wrong, ROWS_BEFORE);
    for (size_t at = first; at < LW_MIN(first + ROWS, wrong->count); at++)
        put_row(grade, at, out);
}

static void put_budgets(const lw_grade *grade, lw_bytes *out) {
    for (size_t i = 0; i < grade->budget_count; i++) {
        const lw_budget *budget = &grade->budgets[i];
        if (budget->used > budget->allowed)
            lw_bytes_printf(out, "%s: %" PRIu64 ", with a budget of %" PRIu64 "\n", budget->name,
                            budget->used, budget->allowed);
    }
}

void lw_grade_format(const lw_puzzle *puzzle, const lw_grade *grade, lw_bytes *out) {
    static const char *const verdicts[] = {
        [LW_VERDICT_REJECTED] = "not run, because of the errors above\n",
        [LW_VERDICT_FAULTY] = "the checker found an error",
        [LW_VERDICT_WRONG] = "wrong answer",
        [LW_VERDICT_OVER_BUDGET] = "right answer, but over budget",
        [LW_VERDICT_SOLVED] = "solved"};
    lw_bytes_printf(out, "%s: %s", puzzle->name, verdicts[grade->verdict]);
    if (grade->verdict == LW_VERDICT_SOLVED)
        lw_bytes_printf(out, " in %" PRIu64 " instructions; par is %" PRIu64 "\n",
                        grade->instructions, grade->par);
    else if (grade->verdict != LW_VERDICT_REJECTED)
        put_launch(grade, out);
    if (grade->verdict == LW_VERDICT_WRONG)
        put_differences(grade, out);
    if (grade->verdict == LW_VERDICT_OVER_BUDGET)
        put_budgets(grade, out);
}
