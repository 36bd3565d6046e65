/* Launching and moving, and the events that say where the kernel has stopped. */
#include <errno.h>
#include <unistd.h>

#include "cli/dap/adapter.h"
#include "cli/debug/commands.h"

static lw_status parse_launch(dap_adapter *adapter, const char *program, const json_t *options) {
    size_t count = json_array_size(options);
    char **words = (char **)lw_arena_allocate(&adapter->arena, (count + 3) * sizeof(char *));
    bool all_strings = !options || json_is_array(options);
    for (size_t i = 0; i < count; i++) {
        words[i] = lw_arena_string(&adapter->arena, json_string_value(json_array_get(options, i)));
        all_strings &= words[i] != NULL;
    }
    if (!all_strings)
        return DAP_REFUSE(adapter, "`args` must be an array of strings");
    words[count] = "--";
    words[count + 1] = lw_arena_string(&adapter->arena, program);
    size_t recording_bytes = adapter->debug->recording_bytes;
    cli_debug_close(adapter->debug, adapter->report);
    adapter->debug->recording_bytes = recording_bytes;
    return cli_debug_parse(adapter->debug, words, adapter->report);
}

static bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static lw_status open_session(dap_adapter *adapter) {
    const cli_session *session = &adapter->debug->session;
    if (!session->path)
        return DAP_REFUSE(adapter, "`launch` needs a `program`");
    if (is_standard_stream(session->path))
        return DAP_REFUSE(adapter, "standard input carries the protocol, so name a file");
    lw_status status = cli_debug_open(adapter->debug, adapter->report);
    if (status == LW_OK && cli_session_saves_to_stdout(session))
        return DAP_REFUSE(adapter, "standard output carries the protocol, so save to a file");
    return status;
}

static void announce_launch(dap_adapter *adapter) {
    dap_send_event(&adapter->wire, "initialized", NULL);
}

static void abandon_launch(dap_adapter *adapter) {
    cli_debug_close(adapter->debug, adapter->report);
}

lw_status dap_launch(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    const char *program = NULL, *folder = NULL;
    const json_t *options = json_object_get(arguments, "args");
    int on_entry = false, at_end = false;
    if (adapter->launched)
        return DAP_REFUSE(adapter, "a program has been launched already");
    if (dap_unpack(adapter, arguments, "{s?s s?s s?b s?b}", "program", &program, "cwd", &folder,
                   "stopOnEntry", &on_entry, "stopAtEnd", &at_end) != LW_OK)
        return LW_USAGE_ERROR;
    if (!program && json_array_size(options))
        return DAP_REFUSE(adapter, "`args` needs a `program`");
    if (folder && chdir(folder) != 0)
        return DAP_REFUSE(adapter, "cannot enter `%s`: %s", folder, strerror(errno));
    lw_status status = program ? parse_launch(adapter, program, options) : LW_OK;
    if (status == LW_OK)
        status = open_session(adapter);
    adapter->launched = status == LW_OK;
    adapter->stop_on_entry = on_entry;
    adapter->stop_at_end = at_end;
    adapter->then = adapter->launched ? announce_launch : abandon_launch;
    return status;
}

static void send_stop(dap_adapter *adapter, const char *reason) {
    cli_debug *debug = adapter->debug;
    lw_bytes text = {0};
    cli_debug_print_reason(debug, &text);
    json_t *body = json_pack("{ss so sI sb}", "reason", reason, "description",
                             cli_text_json(lw_bytes_text(&text)), "threadId",
                             dap_thread_id(debug, debug->wave), "allThreadsStopped", true);
    if (strstr(reason, "breakpoint"))
        dap_add(body, json_pack("{s[i]}", "hitBreakpointIds", (int)debug->halt.point));
    if (strcmp(reason, "exception") == 0 && lw_report_count(debug->news))
        json_object_set_new(body, "text", cli_text_json(lw_report_last(debug->news)->message));
    adapter->running = false;
    dap_forget_variables(adapter);
    dap_send_event(&adapter->wire, "stopped", body);
    lw_bytes_free(&text);
}

static const char *stop_reason(const dap_adapter *adapter) {
    switch (adapter->debug->halt.reason) {
    case LW_HALT_BREAKPOINT: return "breakpoint";
    case LW_HALT_WATCHPOINT: return "data breakpoint";
    case LW_HALT_FINDING:
    case LW_HALT_FAULT: return "exception";
    case LW_HALT_START: return "entry";
    case LW_HALT_END: return "end";
    case LW_HALT_INTERRUPTED: return "pause";
    default: return "step";
    }
}

static void send_exit(dap_adapter *adapter) {
    adapter->running = false;
    dap_send_event(&adapter->wire, "exited", json_pack("{si}", "exitCode", adapter->debug->status));
    dap_send_event(&adapter->wire, "terminated", NULL);
}

void dap_announce_command(dap_adapter *adapter) {
    send_stop(adapter, stop_reason(adapter));
}

static void send_news(dap_adapter *adapter, bool moved) {
    lw_bytes text = {0};
    if (moved) {
        dap_send_output(adapter, "console", lw_bytes_text(&adapter->debug->notices));
        cli_format_report(adapter->debug->news, &text);
    }
    cli_format_report(adapter->report, &text);
    lw_report_clear(adapter->report);
    dap_send_output(adapter, "stderr", lw_bytes_text(&text));
    lw_bytes_free(&text);
}

static bool has_ended(const cli_debug *debug) {
    return debug->halt.reason == LW_HALT_END && debug->launch + 1 == debug->session.launches.count;
}

void dap_run(dap_adapter *adapter) {
    cli_debug *debug = adapter->debug;
    if (has_ended(debug) && !adapter->backwards) {
        send_exit(adapter);
        return;
    }
    bool moved =
        cli_debug_move(debug, adapter->motion, adapter->backwards, 1, adapter->report) == LW_OK;
    send_news(adapter, moved);
    if (!moved)
        send_stop(adapter, "step");
    else if (has_ended(debug) && !adapter->stop_at_end)
        send_exit(adapter);
    else if (debug->halt.reason != LW_HALT_INTERRUPTED || !dap_is_continuing(adapter))
        send_stop(adapter, stop_reason(adapter));
}

static lw_status set_out(dap_adapter *adapter, cli_motion motion, bool backwards) {
    adapter->running = true;
    adapter->motion = motion;
    adapter->backwards = backwards;
    adapter->then = dap_run;
    return LW_OK;
}

static void begin(dap_adapter *adapter) {
    if (adapter->stop_on_entry) {
        send_stop(adapter, "entry");
        return;
    }
    set_out(adapter, CLI_MOVE_CONTINUE, false);
    dap_run(adapter);
}

static void run_commands_and_begin(dap_adapter *adapter) {
    for (size_t i = 0; i < adapter->commands->count; i++) {
        lw_bytes text = {0};
        cli_debug_command(adapter->debug, adapter->commands->items[i], adapter->report, &text);
        dap_send_output(adapter, "console", lw_bytes_text(&text));
        send_news(adapter, false);
        lw_bytes_free(&text);
    }
    if (adapter->debug->started)
        dap_announce_command(adapter);
    else
        begin(adapter);
}

lw_status dap_configuration_done(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    adapter->then = run_commands_and_begin;
    return LW_OK;
}

lw_status dap_restart(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    lw_status status = cli_debug_move(adapter->debug, CLI_MOVE_START, false, 1, adapter->report);
    adapter->then = status == LW_OK ? begin : NULL;
    return status;
}

static void announce_pause(dap_adapter *adapter) {
    send_stop(adapter, "pause");
}

lw_status dap_pause(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    adapter->then = adapter->running ? announce_pause : NULL;
    return LW_OK;
}

lw_status dap_continue(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments;
    json_object_set_new(body, "allThreadsContinued", json_true());
    return set_out(adapter, CLI_MOVE_CONTINUE, false);
}

lw_status dap_reverse_continue(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    return set_out(adapter, CLI_MOVE_CONTINUE, true);
}

static lw_status step(dap_adapter *adapter, json_t *arguments, cli_motion by_line,
                      cli_motion by_instruction, bool backwards) {
    const char *unit = "line";
    if (dap_unpack(adapter, arguments, "{s?s}", "granularity", &unit) != LW_OK ||
        dap_focus(adapter, arguments, "threadId") != LW_OK)
        return LW_USAGE_ERROR;
    return set_out(adapter, strcmp(unit, "instruction") == 0 ? by_instruction : by_line, backwards);
}

lw_status dap_next(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    return step(adapter, arguments, CLI_MOVE_OVER_LINE, CLI_MOVE_OVER_INSTRUCTION, false);
}

lw_status dap_step_in(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    return step(adapter, arguments, CLI_MOVE_LINE, CLI_MOVE_INSTRUCTION, false);
}

lw_status dap_step_out(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    return step(adapter, arguments, CLI_MOVE_OUT, CLI_MOVE_OUT, false);
}

lw_status dap_step_back(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    return step(adapter, arguments, CLI_MOVE_OVER_LINE, CLI_MOVE_INSTRUCTION, true);
}

lw_status dap_exception_info(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments;
    lw_report *news = adapter->debug->news;
    if (!lw_report_count(news))
        return DAP_REFUSE(adapter, "the kernel has not stopped at a finding");
    const lw_finding *finding = lw_report_last(news);
    lw_bytes text = {0};
    cli_format_report(news, &text);
    dap_add(body, json_pack("{ss so ss s{so}}", "exceptionId", finding->id ? finding->id : "error",
                            "description", cli_text_json(finding->message), "breakMode", "always",
                            "details", "stackTrace", cli_text_json(lw_bytes_text(&text))));
    lw_bytes_free(&text);
    return LW_OK;
}
