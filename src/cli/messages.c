/* The part of output.h that writes no files. */
#include <unistd.h>

#include "base/bytes.h"
#include "cli/output.h"

void cli_fix(lw_report *report, const char *format, ...) {
    lw_bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    lw_bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    lw_report_fix(report, lw_report_last(report), "%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
}

bool cli_is_terminal(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && terminal && strcmp(terminal, "dumb") != 0;
}

bool cli_use_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && cli_is_terminal(stream);
}

void cli_format_report(const lw_report *report, lw_bytes *out) {
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), false, out);
}

void cli_print_report(lw_report *report) {
    bool colour = lw_report_count(report) && cli_use_colour(stderr);
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), colour, &text);
    fputs(lw_bytes_text(&text), stderr);
    lw_bytes_free(&text);
    lw_report_clear(report);
}
