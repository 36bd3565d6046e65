#include "cli/cli.h"
#include "cli/lessons.h"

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
    cli_syntax syntax = {
        .command = "explain",
        .operand = "[WHAT]",
        .summary = "Teaches a kind of finding, or says which instructions do not run.",
        .epilogue =
            "WHAT is a finding's id: syntax, descriptor, missing-wait, race, uninitialized,\n"
            "out-of-bounds, hazard, barrier or step-limit.",
        .sets = {{options, &given}}};
    const char *what = NULL;
    lw_status status = cli_parse(&syntax, words, report, &what);
    if (status != LW_OK)
        return status;
    lw_bytes text = {0};
    if (what && !cli_teach_finding(what, &text))
        status =
            lw_report_fail(report, LW_UNSUPPORTED, NULL, "this version cannot explain `%s`", what);
    else if (!what && !given.coverage)
        status = lw_report_fail(report, LW_USAGE_ERROR, NULL, "there is nothing to explain");
    if (status != LW_OK)
        cli_fix(report, "give a finding's id, such as missing-wait; or `lanewise explain "
                        "--coverage` lists the instructions that do not run");
    else if (given.coverage)
        status = lw_explain_coverage(given.target, report, &text);
    fputs(lw_bytes_text(&text), stdout);
    lw_bytes_free(&text);
    return status;
}
