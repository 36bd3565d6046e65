/* Finds the puzzles among the course's files:
 *
 *   puzzles/NN-NAME/puzzle.txt
 *   puzzles/NN-NAME/TARGET/{target.txt,starter.s,solution.s} */
#include <inttypes.h>
#include <stdio.h>

#include "base/report.h"
#include "base/suggest.h"
#include "isa/isa.h"
#include "learn/puzzle.h"

struct lw_course {
    const lw_course_file *files;
    LW_LIST(const lw_puzzle *) puzzles;
    lw_arena arena;
};

/* Floats count up. Integers often have a range that matters, so they repeat a few real inputs. */
static void put_sample(const lw_puzzle_parameter *parameter, const lw_graded_argument *argument,
                       lw_bytes *out) {
    enum { MOST_SAMPLES = 8 };
    lw_bytes_printf(out, " --arg %s=%s", argument->name, lw_type_name(argument->type));
    for (size_t axis = 0; axis < argument->rank; axis++)
        lw_bytes_printf(out, "%c%zu", axis ? ',' : '[', argument->shape[axis]);
    if (argument->rank)
        lw_bytes_putc(out, ']');
    if (argument->rank && parameter->wanted)
        return;
    if (argument->rank && (argument->type == LW_TYPE_F32 || argument->type == LW_TYPE_F16)) {
        lw_bytes_puts(out, ":iota");
        return;
    }
    size_t samples = MOST_SAMPLES;
    while (argument->count % samples)
        samples--;
    for (size_t i = 0; i < samples; i++)
        lw_bytes_printf(out, "%c%.10g", i ? ',' : ':',
                        lw_puzzle_element(argument->type, argument->given, i));
}

static void put_run_line(const lw_puzzle_rules *rules, lw_bytes *out) {
    const lw_named_value *launch = rules->launches[0].bindings;
    lw_bytes_puts(out, "; run:");
    for (size_t name = LW_NAME_GROUPS; name <= LW_NAME_THREADS; name += 2) {
        lw_bytes_printf(out, " --%.*s %.0f", LW_SPAN_ARGS(rules->names.items[name]),
                        launch[name].number);
        if (launch[name + 1].number > 1)
            lw_bytes_printf(out, ",%.0f", launch[name + 1].number);
    }
    lw_arena scratch = {0};
    lw_puzzle_rules inputs_only = *rules;
    for (size_t i = 0; i < rules->parameter_count; i++)
        inputs_only.parameters[i].wanted = NULL;
    const lw_graded_argument *arguments = lw_puzzle_arguments(&inputs_only, 0, 0, &scratch);
    for (size_t i = 0; i < rules->parameter_count; i++)
        put_sample(&rules->parameters[i], &arguments[i], out);
    lw_arena_free(&scratch);
    lw_bytes_putc(out, '\n');
}

static void put_budgets(const lw_puzzle_rules *rules, lw_bytes *out) {
    for (size_t i = 0; i < rules->budget_count; i++) {
        const lw_puzzle_budget *budget = &rules->budgets[i];
        lw_bytes_printf(out, "%s%s <= %" PRIu64,
                        i ? ", " : "; Budget for the run below: ", budget->name,
                        lw_puzzle_allowance(budget, rules->launches[0]));
    }
    lw_bytes_puts(out, rules->budget_count ? ".\n" : "");
}

static void put_heading(const lw_puzzle_rules *rules, lw_bytes *out) {
    lw_bytes_printf(out, "; %s\n;\n", rules->puzzle.title);
    for (const char *line = rules->puzzle.task; *line; line = strchr(line, '\n') + 1)
        lw_bytes_printf(out, ";%s%.*s\n", *line == '\n' ? "" : " ", (int)strcspn(line, "\n"), line);
    lw_bytes_puts(out, ";\n");
    put_budgets(rules, out);
    put_run_line(rules, out);
}

static const lw_course_file *find_file(const lw_course *course, const char *path,
                                       lw_report *report) {
    for (const lw_course_file *file = course->files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "the course has no file `%s`", path);
    return NULL;
}

static lw_status add_puzzle(lw_course *course, const lw_course_file *target_file,
                            const char *number, const char *name, const char *target,
                            lw_report *report) {
    lw_arena *arena = &course->arena;
    const char *folder = lw_arena_printf(arena, "puzzles/%s-%s", number, name);
    const lw_course_file *common =
        find_file(course, lw_arena_printf(arena, "%s/puzzle.txt", folder), report);
    const lw_course_file *starter =
        find_file(course, lw_arena_printf(arena, "%s/%s/starter.s", folder, target), report);
    const lw_course_file *solution =
        find_file(course, lw_arena_printf(arena, "%s/%s/solution.s", folder, target), report);
    lw_puzzle_rules *rules = lw_arena_allocate(arena, sizeof *rules);
    lw_puzzle *puzzle = &rules->puzzle;
    if (!common || !starter || !solution || lw_puzzle_read(rules, common, arena, report) != LW_OK ||
        lw_puzzle_read(rules, target_file, arena, report) != LW_OK)
        return LW_USAGE_ERROR;
    if (!puzzle->title || !puzzle->chapter || !puzzle->task || !rules->launch_count)
        return lw_report_fail(report, LW_USAGE_ERROR, common->path,
                              "a puzzle needs a title, a chapter, a task and a launch");
    puzzle->name = lw_arena_string(arena, name);
    puzzle->target = lw_arena_string(arena, target);
    puzzle->hints = rules->hints;

    lw_bytes heading = {0};
    put_heading(rules, &heading);
    puzzle->starter = lw_arena_printf(arena, "%s%s", lw_bytes_text(&heading), starter->text);
    puzzle->solution = lw_arena_printf(arena, "%s%s", lw_bytes_text(&heading), solution->text);
    lw_bytes_free(&heading);
    LW_PUSH(course->puzzles, puzzle);
    return LW_OK;
}

static lw_status add_puzzles_for(lw_course *course, const lw_chip *chip, lw_report *report) {
    for (const lw_course_file *file = course->files; file->path; file++) {
        char number[8], name[64], target[32], leaf[16];
        if (sscanf(file->path, "puzzles/%7[0-9]-%63[^/]/%31[^/]/%15s", number, name, target,
                   leaf) == 4 &&
            strcmp(leaf, "target.txt") == 0 && strcmp(target, chip->name) == 0 &&
            add_puzzle(course, file, number, name, target, report) != LW_OK)
            return LW_USAGE_ERROR;
    }
    return LW_OK;
}

/* Puzzles go in the order of the chips, so the first chip's are the default. */
lw_status lw_course_open(const lw_course_file *files, lw_report *report, lw_course **course) {
    *course = lw_allocate(1, sizeof **course);
    (*course)->files = files;
    lw_status status = LW_OK;
    for (size_t i = 0; lw_isa_at(i); i++)
        for (size_t k = 0; status == LW_OK && k < lw_isa_at(i)->chip_count; k++)
            status = add_puzzles_for(*course, &lw_isa_at(i)->chips[k], report);
    if (status != LW_OK) {
        lw_course_close(*course);
        *course = NULL;
    }
    return status;
}

void lw_course_close(lw_course *course) {
    if (!course)
        return;
    LW_LIST_FREE(course->puzzles);
    lw_arena_free(&course->arena);
    free(course);
}

const lw_puzzle *lw_course_puzzle(const lw_course *course, size_t index) {
    return index < course->puzzles.count ? course->puzzles.items[index] : NULL;
}

lw_status lw_course_find(const lw_course *course, const char *name, const char *target,
                         lw_report *report, const lw_puzzle **puzzle) {
    lw_suggestion suggestion = lw_suggest(lw_span_of(name));
    bool name_known = false;
    for (size_t i = 0; (*puzzle = lw_course_puzzle(course, i)); i++) {
        lw_suggest_offer(&suggestion, (*puzzle)->name);
        if (strcmp((*puzzle)->name, name) != 0)
            continue;
        if (!target || strcmp((*puzzle)->target, target) == 0)
            return LW_OK;
        name_known = true;
    }
    if (name_known)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL, "the puzzle `%s` has no version for %s",
                              name, target);
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "there is no puzzle called `%s`", name);
    if (suggestion.best)
        lw_report_fix(report, lw_report_last(report), "did you mean `%s`?", suggestion.best);
    return LW_USAGE_ERROR;
}
