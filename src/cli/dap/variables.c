/* The tree of variables, and expressions. Every variable is named by an expression. */
#include "cli/dap/adapter.h"
#include "cli/debug/commands.h"
#include "cli/debug/inventory.h"

enum { MAX_LANES = 64, LANES_IN_SUMMARY = 8, MAX_CHILDREN = 10000 };

/* An expression's value, in each lane if it has several. */
typedef struct reading {
    cli_value value;
    uint32_t lanes; /* 0 if it has not */
    uint64_t bits[MAX_LANES];
} reading;

void dap_forget_variables(dap_adapter *adapter) {
    LW_LIST_FREE(adapter->nodes);
    lw_arena_free(&adapter->node_texts);
    adapter->node_texts = (lw_arena){0};
}

static json_int_t add_node(dap_adapter *adapter, dap_node node) {
    node.wave = adapter->debug->wave;
    node.expression = lw_arena_string(&adapter->node_texts, node.expression);
    LW_PUSH(adapter->nodes, node);
    return (json_int_t)adapter->nodes.count;
}

/* Also moves the focus to its wave. */
static lw_status find_node(dap_adapter *adapter, json_t *arguments, dap_node *node) {
    json_int_t reference = 0;
    if (dap_unpack(adapter, arguments, "{sI}", "variablesReference", &reference) != LW_OK)
        return LW_USAGE_ERROR;
    if (reference < 1 || (size_t)reference > adapter->nodes.count)
        return DAP_REFUSE(adapter, "no variable has that `variablesReference` now");
    *node = adapter->nodes.items[reference - 1];
    json_t *frame = json_pack("{sI}", "frameId", dap_thread_id(adapter->debug, node->wave));
    lw_status status = dap_focus(adapter, frame, "frameId");
    json_decref(frame);
    return status;
}

static char format_in(const json_t *arguments) {
    return json_is_true(json_object_get(json_object_get(arguments, "format"), "hex")) ? 'x' : 0;
}

static lw_status read_expression(dap_adapter *adapter, const char *text, reading *out) {
    cli_debug *debug = adapter->debug;
    cli_expression *expression = NULL;
    *out = (reading){0};
    lw_status status = cli_debug_evaluate(debug, text, adapter->report, &out->value);
    out->bits[0] = out->value.bits;
    if (status != LW_OK || !out->value.per_lane)
        return status;
    status = cli_expression_parse(debug, debug->launch, cli_debug_pc(debug), text, adapter->report,
                                  &expression);
    for (; status == LW_OK && out->lanes < cli_debug_launch(debug)->kernel.wave_size;
         out->lanes++) {
        cli_value value = {0};
        status =
            cli_expression_evaluate(expression, debug->wave, out->lanes, adapter->report, &value);
        out->bits[out->lanes] = value.bits;
    }
    cli_expression_free(expression);
    return status;
}

static char format_for(const reading *read, const char *expression, char format) {
    if (format || !read->value.raw)
        return format;
    lw_named_location reg = {expression, {.size = (uint32_t)cli_layout_size(&read->value.layout)}};
    return cli_debug_register_format(&reg, read->bits, read->lanes ? read->lanes : 1);
}

static void summarize(const reading *read, char format, lw_bytes *out) {
    bool alike = true;
    for (uint32_t lane = 1; lane < read->lanes; lane++)
        alike &= read->bits[lane] == read->bits[0];
    for (uint32_t lane = 0; lane < (alike ? 1 : LANES_IN_SUMMARY); lane++)
        lw_bytes_printf(out, "%s%s", lane ? ", " : "",
                        cli_value_text(&read->value, read->bits[lane], format).text);
    lw_bytes_puts(out, !read->lanes ? "" : alike ? " in all lanes" : ", …");
}

static json_t *array_json(dap_adapter *adapter, const char *expression, const cli_layout *layout,
                          const lw_location *start) {
    dap_node node = {DAP_ELEMENTS, .expression = expression, .layout = *layout, .start = *start};
    return json_pack("{ss sI sI so*}", "value", cli_layout_text(layout).text, "variablesReference",
                     add_node(adapter, node), "indexedVariables", (json_int_t)layout->count,
                     "memoryReference", dap_memory_reference(start));
}

static lw_status describe(dap_adapter *adapter, const char *expression, char format, json_t *out) {
    reading read;
    if (read_expression(adapter, expression, &read) != LW_OK)
        return LW_USAGE_ERROR;
    const cli_value *value = &read.value;
    bool in_memory =
        value->location.storage == LW_IN_GLOBAL || value->location.storage == LW_IN_SHARED;
    if (value->layout.rank && value->has_location && in_memory)
        return dap_add(out, array_json(adapter, expression, &value->layout, &value->location));
    lw_bytes text = {0};
    summarize(&read, format_for(&read, expression, format), &text);
    if (value->has_location && cli_debug_pending(adapter->debug, &value->location))
        lw_bytes_puts(&text, " (load not waited for)");
    dap_node lanes = {DAP_LANES, .expression = expression};
    dap_add(out, json_pack("{ss sI}", "value", lw_bytes_text(&text), "variablesReference",
                           read.lanes ? add_node(adapter, lanes) : 0));
    lw_bytes_free(&text);
    return LW_OK;
}

static void add_variable(json_t *list, const char *name, const char *expression, json_t *members) {
    dap_add(members, json_pack("{so so*}", "name", cli_text_json(name), "evaluateName",
                               expression ? cli_text_json(expression) : NULL));
    json_array_append_new(list, members);
}

static lw_status list_registers(dap_adapter *adapter, bool vectors, char format, json_t *list) {
    cli_debug *debug = adapter->debug;
    const lw_named_location *all = NULL;
    const lw_kernel *kernel = cli_debug_launch(debug)->launch.kernel;
    lw_status status = LW_OK;
    for (size_t i = 0; status == LW_OK && i < lw_symbols_registers(debug->symbols, kernel, &all);
         i++) {
        lw_named_location reg = all[i];
        if ((reg.location.storage == LW_IN_VECTOR) != vectors)
            continue;
        const char *name = cli_debug_register_name(debug, &reg);
        json_t *members = json_pack("{ss}", "type", reg.name);
        status = describe(adapter, reg.name, format, members);
        add_variable(list, name, name, members);
    }
    return status;
}

/* NULL for a lane of anything but a register, since no expression names that. */
static const char *child_expression(dap_adapter *adapter, const dap_node *node, const char *name) {
    lw_span rest = lw_span_of(node->expression ? node->expression : "");
    lw_scan_name(&rest);
    if (node->kind == DAP_LANES && !lw_span_empty(rest))
        return NULL;
    return lw_arena_printf(&adapter->node_texts, lw_span_empty(rest) ? "%s%s" : "(%s)%s",
                           node->expression ? node->expression : "", name);
}

static void add_child(dap_adapter *adapter, const dap_node *node, const char *name,
                      cli_short_text value, const char *remark, json_t *list) {
    add_variable(list, name, child_expression(adapter, node, name),
                 json_pack("{ss+ si}", "value", value.text, remark, "variablesReference", 0));
}

static lw_status list_lanes(dap_adapter *adapter, const dap_node *node, char format, json_t *list) {
    reading read;
    lw_wave_info wave = {0};
    if (read_expression(adapter, node->expression, &read) != LW_OK)
        return LW_USAGE_ERROR;
    cli_debug_focused(adapter->debug, &wave);
    format = format_for(&read, node->expression, format);
    for (uint32_t lane = 0; lane < read.lanes; lane++) {
        char name[16];
        snprintf(name, sizeof name, "[%u]", lane);
        add_child(adapter, node, name, cli_value_text(&read.value, read.bits[lane], format),
                  wave.active_lanes >> lane & 1 ? "" : " (inactive)", list);
    }
    return LW_OK;
}

static lw_status list_elements(dap_adapter *adapter, const dap_node *node, json_t *arguments,
                               json_t *list) {
    json_int_t first = 0, count = 0;
    const char *filter = "";
    if (dap_unpack(adapter, arguments, "{s?I s?I s?s}", "start", &first, "count", &count, "filter",
                   &filter) != LW_OK)
        return LW_USAGE_ERROR;
    if (strcmp(filter, "named") == 0)
        return LW_OK;
    size_t wanted = count > 0 && count < MAX_CHILDREN ? (size_t)count : MAX_CHILDREN;
    cli_region region = {.layout = node->layout, .start = node->start};
    for (size_t i = (size_t)first; i < node->layout.count && wanted--; i++) {
        lw_location location = cli_region_element(&region, i);
        cli_value value = cli_debug_value_at(adapter->debug, &location);
        uint64_t bits = 0;
        if (lw_debug_read(adapter->debug->engine, &location, &bits))
            add_child(adapter, node, cli_index_text(&node->layout, i).text,
                      cli_value_text(&value, bits, format_in(arguments)), "", list);
    }
    return LW_OK;
}

lw_status dap_variables(dap_adapter *adapter, json_t *arguments, json_t *body) {
    dap_node node = {0};
    if (find_node(adapter, arguments, &node) != LW_OK)
        return LW_USAGE_ERROR;
    json_t *list = json_array();
    json_object_set_new(body, "variables", list);
    if (node.kind == DAP_LANES)
        return list_lanes(adapter, &node, format_in(arguments), list);
    if (node.kind == DAP_ELEMENTS)
        return list_elements(adapter, &node, arguments, list);
    if (node.kind != DAP_REGIONS)
        return list_registers(adapter, node.kind == DAP_VECTORS, format_in(arguments), list);
    cli_region region;
    for (size_t i = 0; cli_debug_region_at(adapter->debug, i, &region); i++)
        add_variable(list, region.name, region.name,
                     array_json(adapter, region.name, &region.layout, &region.start));
    return LW_OK;
}

lw_status dap_scopes(dap_adapter *adapter, json_t *arguments, json_t *body) {
    static const char *const names[] = {[DAP_VECTORS] = "Vector registers",
                                        [DAP_SCALARS] = "Scalar registers",
                                        [DAP_REGIONS] = "Memory"};
    if (dap_focus(adapter, arguments, "frameId") != LW_OK)
        return LW_USAGE_ERROR;
    json_t *scopes = json_array();
    lw_wave_info wave;
    bool has_registers = cli_debug_focused(adapter->debug, &wave);
    for (dap_node_kind kind = has_registers ? DAP_VECTORS : DAP_REGIONS; kind <= DAP_REGIONS;
         kind++)
        json_array_append_new(
            scopes, json_pack("{ss sI sb}", "name", names[kind], "variablesReference",
                              add_node(adapter, (dap_node){.kind = kind}), "expensive", false));
    return dap_add(body, json_pack("{so}", "scopes", scopes));
}

lw_status dap_find_child(dap_adapter *adapter, json_t *arguments, const char **expression) {
    dap_node node = {0};
    lw_status status = dap_unpack(adapter, arguments, "{ss}", "name", expression);
    if (status == LW_OK)
        status = json_integer_value(json_object_get(arguments, "variablesReference"))
                     ? find_node(adapter, arguments, &node)
                     : dap_focus(adapter, arguments, "frameId");
    if (status != LW_OK)
        return status;
    *expression = child_expression(adapter, &node, *expression);
    return *expression ? LW_OK : DAP_REFUSE(adapter, "that is a lane of no register");
}

static lw_status assign(dap_adapter *adapter, const char *target, json_t *arguments, json_t *body) {
    const char *source = NULL;
    if (dap_unpack(adapter, arguments, "{ss}", "value", &source) != LW_OK ||
        cli_debug_assign(adapter->debug, target, source, adapter->report) != LW_OK)
        return LW_USAGE_ERROR;
    return describe(adapter, target, format_in(arguments), body);
}

lw_status dap_set_variable(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *target = NULL;
    lw_status status = dap_find_child(adapter, arguments, &target);
    return status == LW_OK ? assign(adapter, target, arguments, body) : status;
}

lw_status dap_set_expression(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *target = NULL;
    if (dap_unpack(adapter, arguments, "{ss}", "expression", &target) != LW_OK ||
        dap_focus(adapter, arguments, "frameId") != LW_OK)
        return LW_USAGE_ERROR;
    return assign(adapter, target, arguments, body);
}

static void announce_quit(dap_adapter *adapter) {
    dap_send_event(&adapter->wire, "terminated", NULL);
}

static lw_status run_command(dap_adapter *adapter, const char *line, json_t *body) {
    lw_bytes text = {0};
    bool was_running = adapter->running, was_started = adapter->debug->started;
    adapter->running = false;
    cli_outcome outcome = cli_debug_command(adapter->debug, line, adapter->report, &text);
    adapter->running = was_running;
    if (outcome.quit)
        adapter->then = announce_quit;
    else if (outcome.moved || adapter->debug->started != was_started)
        adapter->then = dap_announce_command;
    lw_bytes_truncate(&text, text.size - (text.size > 0));
    dap_add(body, json_pack("{so si}", "result", cli_text_json(lw_bytes_text(&text)),
                            "variablesReference", 0));
    lw_bytes_free(&text);
    return outcome.status;
}

lw_status dap_evaluate(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *expression = NULL, *context = "";
    if (dap_unpack(adapter, arguments, "{ss s?s}", "expression", &expression, "context",
                   &context) != LW_OK ||
        dap_focus(adapter, arguments, "frameId") != LW_OK)
        return LW_USAGE_ERROR;
    if (strcmp(context, "repl") == 0)
        return run_command(adapter, expression, body);
    lw_status status = describe(adapter, expression, format_in(arguments), body);
    json_object_set(body, "result", json_object_get(body, "value"));
    json_object_del(body, "value");
    return status;
}

lw_status dap_completions(dap_adapter *adapter, json_t *arguments, json_t *body) {
    const char *text = NULL;
    int column = 0;
    if (dap_unpack(adapter, arguments, "{ss si}", "text", &text, "column", &column) != LW_OK)
        return LW_USAGE_ERROR;
    lw_bytes line = {0}, words = {0};
    lw_bytes_append(&line, text, strnlen(text, (size_t)column - (size_t)adapter->first_column));
    size_t typed = line.size - cli_debug_complete(adapter->debug, lw_bytes_text(&line), &words);
    json_t *targets = json_array();
    for (const char *word = lw_bytes_text(&words); *word; word += strcspn(word, "\n") + 1)
        json_array_append_new(targets, json_pack("{ss% sI}", "label", word, strcspn(word, "\n"),
                                                 "length", (json_int_t)typed));
    lw_bytes_free(&line);
    lw_bytes_free(&words);
    return dap_add(body, json_pack("{so}", "targets", targets));
}
