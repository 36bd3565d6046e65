#include "cli/cli.h"
#include "cli/debug/prompt.h"

typedef struct debug_settings {
    cli_texts commands, scripts;
    bool batch, tui, dap;
    uint64_t recording_megabytes;
} debug_settings;

static const cli_option debug_options[] = {
    {"--eval-command", "-ex", "COMMAND", cli_add_text, offsetof(debug_settings, commands),
     "run this command first; may be repeated"},
    {"--command", "-x", "FILE", cli_add_text, offsetof(debug_settings, scripts),
     "run the commands in this file, before those of -ex"},
    {"--batch", "-batch", NULL, cli_set_flag, offsetof(debug_settings, batch),
     "exit after those commands, or after those on standard input"},
    {"--tui", "-tui", NULL, cli_set_flag, offsetof(debug_settings, tui),
     "show source, lanes, waves and memory side by side"},
    {"--dap", NULL, NULL, cli_set_flag, offsetof(debug_settings, dap),
     "speak the Debug Adapter Protocol on standard input and output"},
    {"--recording", NULL, "MB", cli_set_number, offsetof(debug_settings, recording_megabytes),
     "memory for going backwards (256)"},
    {0},
};

static const char summary[] =
    "Steps through a kernel, forwards and backwards, with gdb's commands. `history` lists the\n"
    "writes to a value, and `why` shows the instructions that made it. Launches are given as\n"
    "for `lanewise run`.";

static const char epilogue[] =
    "A batch exits with 2 if its last command was refused, and else as `run` would for the\n"
    "findings and expectations that it met.";

static lw_status read_script(const char *path, lw_arena *arena, lw_report *report,
                             cli_texts *commands) {
    cli_input input;
    lw_status status = cli_read_input(path, report, &input);
    lw_span text = lw_span_of(lw_bytes_text(&input.bytes));
    while (status == LW_OK && !lw_span_empty(text)) {
        lw_span line = lw_span_trim(cli_take_line(&text));
        if (!lw_span_empty(line) && *line.start != '#')
            LW_PUSH(*commands, lw_arena_text(arena, line.start, lw_span_length(line)));
    }
    lw_bytes_free(&input.bytes);
    return status;
}

static lw_status check_settings(const debug_settings *settings, const char *path,
                                lw_report *report) {
    if (settings->batch + settings->tui + settings->dap > 1)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "give only one of `--batch`, `--tui` and `--dap`");
    if (settings->recording_megabytes > SIZE_MAX >> 21)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`--recording` is too large");
    if (path || settings->dap)
        return LW_OK;
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "`debug` needs a FILE");
    cli_fix(report, "`lanewise debug --help` says more");
    return LW_USAGE_ERROR;
}

static lw_status start_front(cli_debug *debug, const debug_settings *settings,
                             const cli_texts *commands, lw_report *report) {
    debug->recording_bytes = (size_t)settings->recording_megabytes << 20;
    if (settings->dap)
        return cli_debug_dap(debug, commands, report);
    lw_status status = cli_debug_open(debug, report);
    if (status != LW_OK)
        return status;
    return settings->tui ? cli_debug_tui(debug, commands, report)
                         : cli_debug_prompt(debug, commands, settings->batch, report);
}

lw_status cli_debug_main(char *const *words, lw_report *report) {
    debug_settings settings = {0};
    cli_debug debug = {0};
    cli_syntax syntax = {"debug", "[FILE]", summary, epilogue,
                         .sets[CLI_SESSION_OPTION_SETS] = {debug_options, &settings}};
    cli_texts commands = {0};
    lw_arena scripts = {0};
    lw_status status = cli_session_parse(&debug.session, &syntax, words, report);
    if (status == LW_OK)
        status = check_settings(&settings, debug.session.path, report);
    for (size_t i = 0; status == LW_OK && i < settings.scripts.count; i++)
        status = read_script(settings.scripts.items[i], &scripts, report, &commands);
    for (size_t i = 0; i < settings.commands.count; i++)
        LW_PUSH(commands, settings.commands.items[i]);
    if (status == LW_OK)
        status = start_front(&debug, &settings, &commands, report);
    cli_debug_close(&debug, report);
    LW_LIST_FREE(commands);
    LW_LIST_FREE(settings.commands);
    LW_LIST_FREE(settings.scripts);
    lw_arena_free(&scripts);
    return status;
}
