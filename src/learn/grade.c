#include "base/bits.h"
#include "base/report.h"
#include "learn/puzzle.h"

/* Far more than any puzzle needs, and few enough that an endless loop is reported at once. */
enum { MAX_STEPS = 200000 };

typedef struct grader {
    lw_grade grade; /* first, so that the public pointer leads here */
    const lw_puzzle_rules *rules;
    lw_program *program;
    const lw_kernel *kernel;
    lw_stats *stats;
    bool fast;
    lw_budget budgets[LW_MAX_PUZZLE_ITEMS];
    lw_arena arena; /* the arguments of the last launch */
} grader;

static bool has_signature(const grader *g) {
    lw_kernel_info info = lw_kernel_describe(g->kernel);
    bool same = info.parameter_count == g->rules->parameter_count;
    for (size_t i = 0; same && i < info.parameter_count; i++) {
        const lw_puzzle_parameter *wanted = &g->rules->parameters[i];
        const lw_parameter *got = &info.parameters[i];
        same = got->kind == (wanted->rank ? LW_ARGUMENT_BUFFER : LW_ARGUMENT_VALUE) &&
               (!got->name || strcmp(got->name, wanted->name) == 0);
    }
    return same;
}

/* An `allow:` comment would silence the checker, so the assembler never sees one. */
static void blank_allowances(char *source, size_t size) {
    bool in_comment = false;
    for (size_t i = 0; i < size; i++) {
        in_comment = source[i] != '\n' && (in_comment || strchr(";/#", source[i]));
        if (in_comment && strncmp(source + i, "allow:", strlen("allow:")) == 0)
            source[i + strlen("allow")] = ' ';
    }
}

static lw_status assemble(grader *g, const char *name, const char *source, size_t size,
                          lw_report *report) {
    const lw_puzzle *puzzle = &g->rules->puzzle;
    lw_assemble_options options = {.target = puzzle->target, .max_errors = 10};
    lw_bytes copy = {0};
    lw_bytes_append(&copy, source, size);
    blank_allowances((char *)copy.data, size);
    lw_status status = lw_assemble(name, lw_bytes_text(&copy), size, &options, report, &g->program);
    lw_bytes_free(&copy);
    if (status != LW_OK)
        return status;
    for (size_t i = 0; i < lw_program_kernel_count(g->program); i++) {
        g->kernel = lw_program_kernel(g->program, i);
        if (strcmp(lw_kernel_describe(g->kernel).name, puzzle->name) == 0 && has_signature(g))
            return LW_OK;
    }
    lw_bytes signature = {0};
    lw_puzzle_signature(g->rules, &signature);
    lw_report_fail(report, LW_KERNEL_ERROR, name,
                   "the puzzle's kernel is missing, or has other parameters");
    lw_report_fix(report, lw_report_last(report), "declare it as `%s`", lw_bytes_text(&signature));
    lw_bytes_free(&signature);
    return LW_KERNEL_ERROR;
}

static lw_status run(grader *g, lw_graded_argument *graded, lw_report *report) {
    const lw_grade *grade = &g->grade;
    lw_argument arguments[LW_MAX_PUZZLE_ITEMS] = {0};
    lw_device *device = NULL;
    lw_status status = lw_device_open(NULL, report, &device);
    for (size_t i = 0; status == LW_OK && i < grade->argument_count; i++) {
        size_t size = graded[i].count * lw_type_size(graded[i].type);
        if (!graded[i].rank) {
            arguments[i] = (lw_argument){LW_ARGUMENT_VALUE, graded[i].given, size, NULL};
            continue;
        }
        arguments[i].kind = LW_ARGUMENT_BUFFER;
        status = lw_buffer_create(device, graded[i].name, size, report, &arguments[i].buffer);
        if (status == LW_OK)
            memcpy(lw_buffer_data(arguments[i].buffer), graded[i].given, size);
    }
    lw_launch launch = {g->program,
                        g->kernel,
                        {grade->groups[0], grade->groups[1]},
                        {grade->threads[0], grade->threads[1]},
                        .arguments = arguments,
                        .argument_count = grade->argument_count,
                        .fast = g->fast,
                        .jobs = 1,
                        .max_steps = MAX_STEPS,
                        .stats = g->stats};
    if (status == LW_OK)
        status = lw_device_launch(device, &launch, report, NULL);
    for (size_t i = 0; i < grade->argument_count; i++) {
        lw_buffer *buffer = arguments[i].buffer;
        if (buffer)
            graded[i].got =
                lw_arena_copy(&g->arena, lw_buffer_data(buffer), lw_buffer_size(buffer));
    }
    if (device)
        lw_device_close(device);
    return status;
}

static void find_wrong(lw_grade *grade) {
    for (size_t i = 0; i < grade->argument_count && !grade->wrong; i++) {
        const lw_graded_argument *buffer = &grade->arguments[i];
        for (size_t at = 0; buffer->got && at < buffer->count; at++) {
            if (lw_puzzle_element(buffer->type, buffer->got, at) ==
                lw_puzzle_element(buffer->type, buffer->wanted, at))
                continue;
            if (!grade->wrong_count++)
                grade->first_wrong = at;
            grade->wrong = buffer;
        }
    }
}

/* An empty pattern matches every instruction. */
static bool matches(const char *text, const char *patterns) {
    for (;; patterns++) {
        size_t length = strcspn(patterns, "|");
        if (!length || memmem(text, strlen(text), patterns, length))
            return true;
        patterns += length;
        if (!*patterns)
            return false;
    }
}

/* Each wave may fetch each argument once for nothing. */
static uint64_t count_transactions(const grader *g) {
    const lw_grade *grade = &g->grade;
    uint32_t wave_size = lw_kernel_describe(g->kernel).wave_size;
    uint64_t waves = (uint64_t)grade->groups[0] * grade->groups[1] *
                     ((grade->threads[0] * grade->threads[1] + wave_size - 1) / wave_size);
    uint64_t scalar = 0;
    const lw_stats_line *line;
    for (size_t i = 0; (line = lw_stats_line_at(g->stats, i)); i++)
        scalar += line->counts.lanes ? 0 : line->counts.transactions;
    return lw_stats_total(g->stats).transactions - LW_MIN(scalar, waves * grade->argument_count);
}

static uint64_t count_used(const grader *g, const lw_puzzle_budget *budget) {
    if (!budget->patterns)
        return strcmp(budget->name, "transactions") == 0 ? count_transactions(g)
                                                         : lw_stats_total(g->stats).bank_conflicts;
    uint64_t used = 0;
    const lw_stats_line *line;
    for (size_t i = 0; (line = lw_stats_line_at(g->stats, i)); i++)
        if (matches(line->place.text, budget->patterns))
            used += line->counts.executions;
    return used;
}

static bool within_budgets(grader *g, const lw_scope *scope) {
    bool within = true;
    for (size_t i = 0; i < g->rules->budget_count; i++) {
        const lw_puzzle_budget *budget = &g->rules->budgets[i];
        g->budgets[i] =
            (lw_budget){budget->name, count_used(g, budget), lw_puzzle_allowance(budget, *scope)};
        within &= g->budgets[i].used <= g->budgets[i].allowed;
    }
    g->grade.budget_count = g->rules->budget_count;
    return within;
}

static lw_status grade_launch(grader *g, size_t index, uint64_t seed, lw_report *report) {
    lw_grade *grade = &g->grade;
    const lw_scope *scope = &g->rules->launches[index];
    for (size_t axis = 0; axis < 2; axis++) {
        grade->groups[axis] = (uint32_t)scope->bindings[LW_NAME_GROUPS + axis].number;
        grade->threads[axis] = (uint32_t)scope->bindings[LW_NAME_THREADS + axis].number;
    }
    lw_arena_free(&g->arena);
    lw_graded_argument *arguments = lw_puzzle_arguments(g->rules, index, seed, &g->arena);
    grade->arguments = arguments;
    grade->argument_count = g->rules->parameter_count;
    grade->budget_count = 0;

    lw_status status = run(g, arguments, report);
    find_wrong(grade);
    if (status != LW_OK) {
        grade->verdict = LW_VERDICT_FAULTY;
        return status;
    }
    bool within = within_budgets(g, scope);
    grade->verdict = grade->wrong ? LW_VERDICT_WRONG
                     : within     ? LW_VERDICT_SOLVED
                                  : LW_VERDICT_OVER_BUDGET;
    return grade->verdict == LW_VERDICT_SOLVED ? LW_OK : LW_KERNEL_ERROR;
}

/* Every launch would repeat the same warnings, so only the last one that has any keeps them. */
static lw_status grade_launches(grader *g, uint64_t seed, lw_report *report) {
    lw_grade *grade = &g->grade;
    size_t sizes = g->rules->launch_count;
    lw_report *findings = lw_report_create();
    lw_report *kept = lw_report_create();
    lw_status status = LW_OK;
    for (size_t i = 0; status == LW_OK && i < grade->launch_count; i++) {
        lw_report_clear(findings);
        status = grade_launch(g, i % sizes, i < sizes ? 0 : seed, findings);
        grade->launches_passed += status == LW_OK;
        if (i < sizes)
            grade->instructions += lw_stats_total(g->stats).executions;
        if (lw_report_count(findings)) {
            lw_report *earlier = kept;
            kept = findings;
            findings = earlier;
        }
    }
    for (size_t i = 0; i < lw_report_count(kept); i++)
        lw_report_copy(report, lw_report_finding(kept, i));
    lw_report_destroy(findings);
    lw_report_destroy(kept);
    return status;
}

static grader *create_grader(const lw_puzzle *puzzle, size_t rounds) {
    grader *g = lw_allocate(1, sizeof *g);
    g->rules = (const lw_puzzle_rules *)puzzle;
    g->stats = lw_stats_create_by_instruction();
    g->grade.budgets = g->budgets;
    g->grade.launch_count = rounds * g->rules->launch_count;
    return g;
}

static uint64_t par_of(const lw_puzzle *puzzle, lw_report *report) {
    grader *g = create_grader(puzzle, 1);
    g->fast = true;
    if (assemble(g, "solution.s", puzzle->solution, strlen(puzzle->solution), report) == LW_OK)
        grade_launches(g, 0, report);
    uint64_t par = g->grade.instructions;
    lw_grade_destroy(&g->grade);
    return par;
}

lw_status lw_puzzle_grade(const lw_puzzle *puzzle, const char *name, const char *source,
                          size_t size, uint64_t seed, lw_report *report, lw_grade **grade) {
    grader *g = create_grader(puzzle, 2);
    *grade = &g->grade;
    lw_status status = assemble(g, name, source, size, report);
    if (status == LW_OK)
        status = grade_launches(g, seed, report);
    if (status == LW_OK)
        g->grade.par = par_of(puzzle, report);
    else
        g->grade.instructions = 0;
    return status;
}

void lw_grade_destroy(lw_grade *grade) {
    grader *g = (grader *)grade;
    if (!g)
        return;
    if (g->program)
        lw_program_destroy(g->program);
    lw_stats_destroy(g->stats);
    lw_arena_free(&g->arena);
    free(g);
}
