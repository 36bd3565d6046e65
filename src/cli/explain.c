#include "lanewise/explain.h"
#include "base/bytes.h"
#include "cli/cli.h"
#include "cli/lessons.h"

typedef struct settings {
    bool coverage, wave64;
    const char *target;
} settings;

static const cli_option options[] = {
    {"--coverage", NULL, NULL, cli_set_flag, offsetof(settings, coverage),
     "list the instructions that do not run"},
    {"--target", NULL, "T", cli_set_text, offsetof(settings, target),
     "the chip; gfx1100 by default"},
    {"--wave64", NULL, NULL, cli_set_flag, offsetof(settings, wave64), "for waves of 64 lanes"},
    {0},
};

/* A line or its bytes may come unquoted, as several words. Returns the rest, up to a NULL. */
static cli_texts join_operands(char *const *words, lw_bytes *what) {
    cli_texts rest = {0};
    for (; *words; words++) {
        bool is_value = rest.count && strcmp(LW_LAST(rest), "--target") == 0;
        if (is_value || strncmp(*words, "--", 2) == 0 || strcmp(*words, "-h") == 0)
            LW_PUSH(rest, *words);
        else
            lw_bytes_printf(what, "%s%s", what->size ? " " : "", *words);
    }
    LW_PUSH(rest, NULL);
    return rest;
}

static lw_status explain(const settings *given, const char *what, lw_report *report,
                         lw_bytes *text) {
    if (given->coverage)
        return lw_explain_coverage(given->target, report, text);
    if (!*what) {
        lw_report_fail(report, LW_USAGE_ERROR, NULL, "there is nothing to explain");
        cli_fix(report, "name an instruction, such as v_fmac_f32, or a finding, such as race");
        return LW_USAGE_ERROR;
    }
    if (cli_teach_finding(what, text))
        return LW_OK;
    lw_status status = lw_explain(what, given->target, given->wave64, report, text);
    /* No kernel is at fault when a word is unknown. */
    return status == LW_KERNEL_ERROR && !strpbrk(what, " \t") ? LW_USAGE_ERROR : status;
}

lw_status cli_explain(char *const *words, lw_report *report) {
    settings given = {.target = "gfx1100"};
    cli_syntax syntax = {
        .command = "explain",
        .operand = "[WHAT]",
        .summary = "Explains an instruction, machine code or a kind of finding.",
        .epilogue =
            "WHAT is a mnemonic, a line of assembly, bytes in hex, or a finding's id:\n"
            "syntax, descriptor, missing-wait, race, uninitialized, out-of-bounds, hazard,\n"
            "barrier or step-limit.",
        .sets = {{options, &given}}};
    lw_bytes what = {0};
    lw_bytes text = {0};
    cli_texts rest = join_operands(words, &what);
    const char *unused = NULL;
    lw_status status = cli_parse(&syntax, (char *const *)rest.items, report, &unused);
    if (status == LW_OK)
        status = explain(&given, lw_bytes_text(&what), report, &text);
    fputs(lw_bytes_text(&text), stdout);
    LW_LIST_FREE(rest);
    lw_bytes_free(&what);
    lw_bytes_free(&text);
    return status;
}
