#include "check/marks.h"

#include <regex.h>

static unsigned count_matches(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    unsigned count = 0;
    for (regmatch_t match; regexec(&compiled, text, 1, &match, 0) == 0; text += match.rm_eo)
        count++;
    regfree(&compiled);
    return count;
}

bool has_finding(const char *output, unsigned line, const char *severity, const char *id) {
    return count_matches(
        output, format_text("^[^ ]*\\.s:%u:([0-9]+:)? %s: .*\\[%s\\]", line, severity, id));
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static const char *mark_of(const char *line) {
    return strstr(format_text("%.*s", (int)strcspn(line, "\n"), line), "; <- ");
}

bool has_marked_error(const char *output, const char *source) {
    unsigned number = 1;
    for (const char *line = source; *line; line = next_line(line), number++) {
        const char *mark = mark_of(line);
        if (mark && has_finding(output, number, "error", strrchr(mark, ' ') + 1))
            return true;
    }
    return false;
}

const char *expect_marks(const char *command, const char *source) {
    write_text("marked.s", source);
    command_result result = run_command("lanewise %s marked.s", command);
    unsigned number = 1, marks = 0, errors = 0;
    for (const char *line = source; *line; line = next_line(line), number++) {
        const char *mark = mark_of(line);
        if (!mark)
            continue;
        bool warning = strstr(mark, "warning ");
        if (!has_finding(result.err, number, warning ? "warning" : "error", strrchr(mark, ' ') + 1))
            fail_msg("`%s` missed line %u of\n%s\nand said\n%s", command, number, source,
                     result.err);
        marks++;
        errors += !warning;
    }
    if (count_matches(result.err, "^[^ ]* (error|warning): ") != marks ||
        result.status != (errors ? 1 : 0))
        fail_msg("`%s` gave status %d for\n%s\nand said\n%s", command, result.status, source,
                 result.err);
    return result.err;
}

static const char *one_twin(const char *source, bool correct) {
    lw_bytes twin = {0};
    for (const char *line = source; *line; line = next_line(line)) {
        if (*line == (correct ? '-' : '+'))
            continue;
        const char *start = line + (*line == '-' || *line == '+');
        const char *end = line + strcspn(line, "\n"), *mark = strstr(start, "; <- ");
        lw_bytes_append(&twin, start,
                        (size_t)((correct && mark && mark < end ? mark : end) - start));
        lw_bytes_putc(&twin, '\n');
    }
    const char *text = format_text("%s", lw_bytes_text(&twin));
    lw_bytes_free(&twin);
    return text;
}

const char *expect_mistake(const char *command, const char *source) {
    const char *mistake = one_twin(source, false);
    assert_contains(mistake, "; <- ");
    expect_marks(command, one_twin(source, true));
    return expect_marks(command, mistake);
}

const char *run_and_check(const char *source) {
    expect_mistake("check", source);
    return expect_mistake("run", source);
}
