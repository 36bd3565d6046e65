/* Judging an answer to a puzzle. */
#include "engine/engine.h"
#include "lanewise/learn.h"

enum { LONGEST_RUN_LINE = 64 << 10 };

static void put_argument(const lw_graded_argument *argument, lw_bytes *line) {
    lw_type type = argument->type;
    cli_layout layout = cli_scalar_layout(type);
    for (size_t axis = 0; axis < argument->rank; axis++)
        cli_add_dimension(&layout, argument->shape[axis]);
    lw_bytes_printf(line, " --arg %s=%s", argument->name,
                    argument->rank ? cli_layout_text(&layout).text : lw_type_name(type));
    /* A list repeats to fill its buffer. */
    size_t size = lw_type_size(type);
    const uint8_t *given = argument->given;
    size_t count = memcmp(given, given + size, (layout.count - 1) * size) == 0 ? 1 : layout.count;
    for (size_t i = 0; i < count; i++)
        lw_bytes_printf(line, "%c%s", i ? ',' : ':',
                        cli_element_text(type, cli_element(type, given, i)).text);
}

/* Adds a `run:` line that repeats the launch that failed, if an editor can hold it. */
static void reply_run_line(lw_bytes *json, const lw_grade *result) {
    if (result->verdict == LW_VERDICT_SOLVED || result->verdict == LW_VERDICT_REJECTED)
        return;
    lw_bytes line = {0};
    lw_bytes_printf(&line, "; run: --groups %u,%u --threads %u,%u", result->groups[0],
                    result->groups[1], result->threads[0], result->threads[1]);
    for (size_t i = 0; i < result->argument_count; i++)
        put_argument(&result->arguments[i], &line);
    if (line.size <= LONGEST_RUN_LINE)
        reply_text(json, "runLine", lw_bytes_text(&line));
    lw_bytes_free(&line);
}

static lw_status reply_grade(call self, const lw_puzzle *puzzle, const char *source,
                             uint32_t seed) {
    lw_grade *result = NULL;
    lw_status status =
        lw_puzzle_grade(puzzle, "kernel.s", source, strlen(source), seed, self.report, &result);
    lw_bytes text = {0};
    lw_grade_format(puzzle, result, &text);
    reply_text(self.json, "verdict", lw_bytes_text(&text));
    reply_number(self.json, "instructions", result->instructions);
    reply_run_line(self.json, result);
    lw_bytes_free(&text);
    lw_grade_destroy(result);
    return status;
}

const char *EXPORT(grade)(const char *name, const char *target, const char *source, uint32_t seed) {
    call self = call_begin();
    lw_course *course = NULL;
    const lw_puzzle *puzzle = NULL;
    lw_status status = lw_course_open(lw_course_files(), self.report, &course);
    if (status == LW_OK)
        status = lw_course_find(course, name, target, self.report, &puzzle);
    if (status == LW_OK)
        status = reply_grade(self, puzzle, source, seed);
    lw_course_close(course);
    return call_end(self, status);
}
