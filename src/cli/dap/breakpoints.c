/* The four kinds of breakpoint. One that cannot be set is answered as unverified, with why. */
#include <inttypes.h>

#include "cli/dap/adapter.h"

/* Appends where a breakpoint goes, or what it watches. `set` is the set's name. */
typedef lw_status describer(dap_adapter *adapter, const char *set, json_t *wanted, lw_bytes *out);

static lw_status describe_line(dap_adapter *adapter, const char *path, json_t *wanted,
                               lw_bytes *out) {
    int line = 0;
    if (dap_unpack(adapter, wanted, "{si}", "line", &line) != LW_OK)
        return LW_USAGE_ERROR;
    const char *file = lw_symbols_find_file(adapter->debug->symbols, path);
    if (!file)
        return DAP_REFUSE(adapter, "the program has no code from `%s`", path);
    lw_bytes_printf(out, "%s:%" PRId64, file, (int64_t)line + 1 - adapter->first_line);
    return LW_OK;
}

/* These sets are named after the one member that says it all. */
static lw_status describe_member(dap_adapter *adapter, const char *member, json_t *wanted,
                                 lw_bytes *out) {
    const char *text = "";
    lw_status status = dap_unpack(adapter, wanted, "{ss}", member, &text);
    lw_bytes_puts(out, text);
    return status;
}

static lw_status describe_address(dap_adapter *adapter, const char *set, json_t *wanted,
                                  lw_bytes *out) {
    uint64_t address = 0;
    lw_status status = dap_code_address(adapter, wanted, set, &address);
    lw_bytes_printf(out, "*0x%" PRIx64, address);
    return status;
}

static const char watchpoints[] = "dataId";

static lw_status add_point(dap_adapter *adapter, const char *set, json_t *wanted, const char *where,
                           json_t *answer) {
    const char *condition = "", *hits = "";
    uint64_t first_hit = 1;
    if (dap_unpack(adapter, wanted, "{s?s s?s}", "condition", &condition, "hitCondition", &hits) !=
        LW_OK)
        return LW_USAGE_ERROR;
    if (*hits && (!cli_parse_unsigned(lw_span_trim(lw_span_of(hits)), &first_hit) || !first_hit))
        return DAP_REFUSE(adapter, "a hit condition is the number of the first hit to stop at");
    cli_point *point = NULL;
    lw_status status = (set == watchpoints ? cli_debug_watch : cli_debug_break)(
        adapter->debug, where, *condition ? condition : NULL, adapter->report, &point);
    if (status != LW_OK)
        return status;
    point->to_ignore = first_hit - 1;
    LW_PUSH(adapter->points, (dap_point){lw_arena_string(&adapter->arena, set), point->number});
    json_object_set_new(answer, "id", json_integer(point->number));
    if (point->addresses.count) {
        dap_add_place(adapter, answer, "source", point->addresses.items[0]);
        json_object_set_new(answer, "instructionReference",
                            dap_address_json(point->addresses.items[0]));
    }
    return LW_OK;
}

static void clear_set(dap_adapter *adapter, const char *set) {
    size_t kept = 0;
    for (size_t i = 0; i < adapter->points.count; i++) {
        dap_point known = adapter->points.items[i];
        cli_point *point = cli_debug_find_point(adapter->debug, known.number);
        if (strcmp(known.set, set) != 0)
            adapter->points.items[kept++] = known;
        else if (point)
            cli_debug_delete(point);
    }
    adapter->points.count = kept;
}

static lw_status replace_set(dap_adapter *adapter, const char *set, describer *describe,
                             json_t *arguments, json_t *body) {
    json_t *list = json_object_get(arguments, "breakpoints");
    if (list && !json_is_array(list))
        return DAP_REFUSE(adapter, "`breakpoints` must be an array");
    clear_set(adapter, set);
    json_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *wanted = json_array_get(list, i), *answer = json_object();
        lw_bytes where = {0}, error = {0};
        bool verified = describe(adapter, set, wanted, &where) == LW_OK &&
                        add_point(adapter, set, wanted, lw_bytes_text(&where), answer) == LW_OK;
        dap_take_errors(adapter, &error);
        dap_add(answer, json_pack("{sb so*}", "verified", verified, "message",
                                  error.size ? cli_text_json(lw_bytes_text(&error)) : NULL));
        json_array_append_new(answers, answer);
        lw_bytes_free(&where);
        lw_bytes_free(&error);
    }
    return dap_add(body, json_pack("{so}", "breakpoints", answers));
}

lw_status dap_set_breakpoints(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *path = NULL;
    if (dap_unpack(adapter, arguments, "{s{ss}}", "source", "path", &path) != LW_OK)
        return LW_USAGE_ERROR;
    return replace_set(adapter, path, describe_line, arguments, body);
}

lw_status dap_set_function_breakpoints(dap_adapter *adapter, json_t *arguments, json_t *body) {
    return replace_set(adapter, "name", describe_member, arguments, body);
}

lw_status dap_set_instruction_breakpoints(dap_adapter *adapter, json_t *arguments, json_t *body) {
    return replace_set(adapter, "instructionReference", describe_address, arguments, body);
}

lw_status dap_set_data_breakpoints(dap_adapter *adapter, json_t *arguments, json_t *body) {
    return replace_set(adapter, watchpoints, describe_member, arguments, body);
}

/* A data breakpoint's id is the expression to watch. */
lw_status dap_data_breakpoint_info(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *expression = NULL;
    cli_value value;
    lw_status status = dap_find_child(adapter, arguments, &expression);
    if (status == LW_OK)
        status = cli_debug_locate(adapter->debug, expression, adapter->report, &value);
    if (status == LW_OK && value.location.size > sizeof value.bits)
        status = DAP_REFUSE(adapter, "`%s` is too large to watch; choose an element", expression);
    if (status == LW_OK)
        return dap_add(body, json_pack("{ss ss s[s]}", "dataId", expression, "description",
                                       expression, "accessTypes", "write"));
    lw_bytes error = {0};
    dap_take_errors(adapter, &error);
    dap_add(body,
            json_pack("{sn so}", "dataId", "description", cli_text_json(lw_bytes_text(&error))));
    lw_bytes_free(&error);
    return LW_OK;
}
