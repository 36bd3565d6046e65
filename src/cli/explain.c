#include "cli/cli.h"

typedef struct settings {
    bool coverage;
    const char *target;
} settings;

static const cli_option options[] = {
    {"--coverage", NULL, NULL, cli_set_flag, offsetof(settings, coverage),
     "list the instructions that do not run"},
    {"--target", NULL, "T", cli_set_text, offsetof(settings, target),
     "the chip; gfx1100 by default"},
    {0},
};

lw_status cli_explain(char *const *words, lw_report *report) {
    settings given = {.target = "gfx1100"};
    cli_syntax syntax = {.command = "explain",
                         .operand = "[WHAT]",
                         .summary = "Says which instructions do not run, and why.",
                         .sets = {{options, &given}}};
    const char *what = NULL;
    lw_status status = cli_parse(&syntax, words, report, &what);
    if (status != LW_OK)
        return status;
    if (what || !given.coverage) {
        status = what ? lw_report_fail(report, LW_UNSUPPORTED, NULL,
                                       "this version cannot explain `%s`", what)
                      : lw_report_fail(report, LW_USAGE_ERROR, NULL, "there is nothing to explain");
        cli_fix(report, "`lanewise explain --coverage` lists the instructions that do not run");
        return status;
    }
    lw_bytes text = {0};
    status = lw_explain_coverage(given.target, report, &text);
    fputs(lw_bytes_text(&text), stdout);
    lw_bytes_free(&text);
    return status;
}
