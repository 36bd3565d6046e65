/* Judging an answer to a puzzle. */
#include "engine/engine.h"
#include "lanewise/learn.h"

static lw_status reply_grade(call self, const lw_puzzle *puzzle, const char *source,
                             uint32_t seed) {
    lw_grade *result = NULL;
    lw_status status =
        lw_puzzle_grade(puzzle, "kernel.s", source, strlen(source), seed, self.report, &result);
    lw_bytes text = {0};
    lw_grade_format(puzzle, result, &text);
    reply_text(self.json, "verdict", lw_bytes_text(&text));
    reply_number(self.json, "instructions", result->instructions);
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
