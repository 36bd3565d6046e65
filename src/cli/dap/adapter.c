#include "cli/dap/adapter.h"

lw_status dap_unpack(dap_adapter *adapter, json_t *arguments, const char *format, ...) {
    json_error_t error;
    va_list targets;
    va_start(targets, format);
    int failed = json_vunpack_ex(arguments, &error, 0, format, targets);
    va_end(targets);
    return failed ? DAP_REFUSE(adapter, "bad arguments: %s", error.text) : LW_OK;
}

lw_status dap_add(json_t *object, json_t *members) {
    json_object_update_new(object, members);
    return LW_OK;
}

void dap_take_errors(dap_adapter *adapter, lw_bytes *out) {
    const lw_finding *first =
        lw_report_count(adapter->report) == 1 ? lw_report_last(adapter->report) : NULL;
    /* An editor shows a short message beside the request, where a prefix would be noise. */
    if (first && !first->place.file && !first->note_count)
        lw_bytes_printf(out, "%s%s%s", first->message, first->fix ? "; " : "",
                        first->fix ? first->fix : "");
    else
        cli_format_report(adapter->report, out);
    lw_report_clear(adapter->report);
    if (out->size && out->data[out->size - 1] == '\n')
        lw_bytes_truncate(out, out->size - 1);
}

void dap_send_output(dap_adapter *adapter, const char *category, const char *text) {
    if (*text)
        dap_send_event(&adapter->wire, "output",
                       json_pack("{ss so}", "category", category, "output", cli_text_json(text)));
}

static lw_status initialize(dap_adapter *adapter, json_t *arguments, json_t *body) {
    static const char *const supported[] = {"supportsConfigurationDoneRequest",
                                            "supportsFunctionBreakpoints",
                                            "supportsConditionalBreakpoints",
                                            "supportsHitConditionalBreakpoints",
                                            "supportsInstructionBreakpoints",
                                            "supportsDataBreakpoints",
                                            "supportsEvaluateForHovers",
                                            "supportsCompletionsRequest",
                                            "supportsSetVariable",
                                            "supportsSetExpression",
                                            "supportsValueFormattingOptions",
                                            "supportsStepBack",
                                            "supportsSteppingGranularity",
                                            "supportsRestartRequest",
                                            "supportsExceptionInfoRequest",
                                            "supportsDisassembleRequest",
                                            "supportsReadMemoryRequest",
                                            "supportsWriteMemoryRequest"};
    const char *paths = "path";
    if (dap_unpack(adapter, arguments, "{s?b s?b s?s}", "linesStartAt1", &adapter->first_line,
                   "columnsStartAt1", &adapter->first_column, "pathFormat", &paths) != LW_OK)
        return LW_USAGE_ERROR;
    if (strcmp(paths, "path") != 0)
        return DAP_REFUSE(adapter, "the only `pathFormat` is \"path\"");
    for (size_t i = 0; i < LW_COUNT(supported); i++)
        json_object_set_new(body, supported[i], json_true());
    return LW_OK;
}

static lw_status disconnect(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    adapter->quit = true;
    return LW_OK;
}

/* Clients send this even though no filters are offered. */
static lw_status set_exception_breakpoints(dap_adapter *adapter, json_t *arguments, json_t *body) {
    (void)body;
    if (json_array_size(json_object_get(arguments, "filters")))
        return DAP_REFUSE(adapter, "there are no filters: every finding stops the kernel");
    return LW_OK;
}

static const struct request {
    const char *command;
    dap_handler *handle;
    bool before_launch; /* it may come then */
} requests[] = {
    {"initialize", initialize, true},
    {"launch", dap_launch, true},
    {"disconnect", disconnect, true},
    {"threads", dap_threads, true},
    {"setExceptionBreakpoints", set_exception_breakpoints, true},
    {"configurationDone", dap_configuration_done, false},
    {"restart", dap_restart, false},
    {"pause", dap_pause, false},
    {"continue", dap_continue, false},
    {"reverseContinue", dap_reverse_continue, false},
    {"next", dap_next, false},
    {"stepIn", dap_step_in, false},
    {"stepOut", dap_step_out, false},
    {"stepBack", dap_step_back, false},
    {"stackTrace", dap_stack_trace, false},
    {"exceptionInfo", dap_exception_info, false},
    {"setBreakpoints", dap_set_breakpoints, false},
    {"setFunctionBreakpoints", dap_set_function_breakpoints, false},
    {"setInstructionBreakpoints", dap_set_instruction_breakpoints, false},
    {"dataBreakpointInfo", dap_data_breakpoint_info, false},
    {"setDataBreakpoints", dap_set_data_breakpoints, false},
    {"scopes", dap_scopes, false},
    {"variables", dap_variables, false},
    {"evaluate", dap_evaluate, false},
    {"setVariable", dap_set_variable, false},
    {"setExpression", dap_set_expression, false},
    {"completions", dap_completions, false},
    {"disassemble", dap_disassemble, false},
    {"readMemory", dap_read_memory, false},
    {"writeMemory", dap_write_memory, false},
};

static lw_status dispatch(dap_adapter *adapter, const char *command, json_t *arguments,
                          json_t *body) {
    for (size_t i = 0; i < LW_COUNT(requests); i++) {
        if (strcmp(command, requests[i].command) != 0)
            continue;
        if (!adapter->launched && !requests[i].before_launch)
            return DAP_REFUSE(adapter, "`%s` needs a `launch` first", command);
        return requests[i].handle(adapter, arguments, body);
    }
    return DAP_REFUSE(adapter, "the request `%s` is not supported", command);
}

static void serve(dap_adapter *adapter, json_t *request) {
    if (!json_is_object(json_object_get(request, "arguments")))
        json_object_set_new(request, "arguments", json_object());
    json_t *body = json_object();
    lw_bytes text = {0};
    adapter->then = NULL;
    if (dispatch(adapter, dap_command_of(request), json_object_get(request, "arguments"), body) ==
        LW_OK) {
        dap_send_response(&adapter->wire, request, json_incref(body));
        cli_format_report(adapter->report, &text);
        lw_report_clear(adapter->report);
        dap_send_output(adapter, "stderr", lw_bytes_text(&text));
    } else {
        dap_take_errors(adapter, &text);
        dap_send_error(&adapter->wire, request, lw_bytes_text(&text));
    }
    lw_bytes_free(&text);
    json_decref(body);
    if (adapter->then)
        adapter->then(adapter);
}

/* A forward `continue` can be taken up again, so it gives way to any request. */
static bool keeps_running(void *context, const lw_progress *progress) {
    (void)progress;
    dap_adapter *adapter = context;
    dap_receive(&adapter->wire, false);
    size_t count = json_array_size(adapter->wire.requests);
    for (size_t i = 0; i < count; i++) {
        const char *command = dap_command_of(json_array_get(adapter->wire.requests, i));
        if (dap_is_continuing(adapter) || strcmp(command, "pause") == 0 ||
            strcmp(command, "disconnect") == 0)
            return false;
    }
    return count || !adapter->wire.closed;
}

lw_status cli_debug_dap(cli_debug *debug, const cli_texts *commands, lw_report *report) {
    dap_adapter adapter = {debug, commands, report, .first_line = 1, .first_column = 1};
    while (!adapter.quit) {
        debug->poll = keeps_running;
        debug->poll_context = &adapter;
        dap_receive(&adapter.wire, !adapter.running);
        json_t *request = dap_take_request(&adapter.wire);
        if (request)
            serve(&adapter, request);
        else if (adapter.wire.closed)
            break;
        else
            dap_run(&adapter);
        json_decref(request);
    }
    /* The session may point into the arena. */
    cli_debug_close(debug, report);
    dap_forget_variables(&adapter);
    LW_LIST_FREE(adapter.points);
    lw_arena_free(&adapter.arena);
    dap_wire_free(&adapter.wire);
    return LW_OK;
}
