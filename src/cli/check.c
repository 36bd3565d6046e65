#include "cli/cli.h"
#include "cli/launch/json.h"

typedef struct check_settings {
    const char *kernel;
    bool json;
} check_settings;

static const cli_option check_options[] = {
    {"--kernel", NULL, "K", cli_set_text, offsetof(check_settings, kernel), "only this kernel"},
    {"--json", NULL, NULL, cli_set_flag, offsetof(check_settings, json),
     "print the findings as JSON"},
    {0},
};

static const cli_option compiler_options[] = {
    {"-D", NULL, "NAME[=VALUE]", cli_add_text, offsetof(cli_plan, macros),
     "define a macro for OpenCL C"},
    {"--clang", NULL, "OPTION", cli_add_text, offsetof(cli_plan, clang_options),
     "pass an option to clang, such as -O0"},
    {"--raw", NULL, NULL, cli_set_flag, offsetof(cli_plan, raw),
     "FILE is bare machine code; needs --target"},
    {0},
};

static lw_status check(const cli_session *session, const check_settings *settings,
                       lw_report *report) {
    const cli_texts *allowed = &session->plan.source.allowed;
    lw_check_options options = {.allowed = allowed->items, .allowed_count = allowed->count};
    if (settings->kernel || !lw_program_kernel_count(session->program)) {
        lw_status status =
            lw_program_find_kernel(session->program, settings->kernel, report, &options.kernel);
        if (status != LW_OK)
            return status;
    }
    return lw_program_check(session->program, &options, report);
}

lw_status cli_check(char *const *words, lw_report *report) {
    check_settings settings = {0};
    cli_session session = {0};
    const cli_syntax syntax = {
        .command = "check",
        .operand = "FILE",
        .summary = "Finds the mistakes that a kernel shows on any path, without running it.",
        .epilogue = "`lanewise run` finds more, such as races. `lanewise explain ID` teaches a "
                    "finding.",
        .sets = {{check_options, &settings},
                 {cli_finding_options, &session.plan.source},
                 {cli_target_options, &session.plan.source},
                 {cli_source_options, &session.plan.source},
                 {compiler_options, &session.plan}},
    };
    lw_status status = cli_parse(&syntax, words, report, &session.path);
    cli_plan_end_launch(&session.plan);
    if (status == LW_OK)
        status = cli_session_load(&session, report);
    if (status == LW_OK)
        status = check(&session, &settings, report);
    cli_output output;
    if (settings.json && cli_output_open("-", report, &output) == LW_OK) {
        cli_print_json(&output, &session, status, report, false);
        status = cli_output_close(&output, status, report);
    }
    cli_session_close(&session, report);
    return status;
}
