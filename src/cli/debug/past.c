/* `history` and `why`, over the launches of a session. */
#include "cli/debug/past.h"

#include "cli/debug/inside.h"
#include "cli/debug/tree.h"

enum { MOST_PARTS = 16 };

/* What is asked about, in parts that the engine takes. */
typedef struct subject {
    cli_value value;
    const cli_buffer *buffer;
    size_t part_count;
    uint32_t part_size;
} subject;

static lw_location part_of(const subject *asked, size_t index) {
    lw_location location = asked->value.location;
    location.address += index * asked->part_size;
    location.size = asked->part_size;
    return location;
}

static lw_status find_subject(cli_debug *debug, const char *expression, lw_report *report,
                              subject *asked) {
    if (cli_debug_locate(debug, expression, report, &asked->value) != LW_OK)
        return LW_USAGE_ERROR;
    const cli_layout *layout = &asked->value.layout;
    size_t size = cli_layout_size(layout);
    asked->buffer = cli_debug_buffer_at(debug, &asked->value.location);
    asked->part_count = size <= sizeof(uint64_t) ? 1 : layout->count;
    asked->part_size = (uint32_t)(size / asked->part_count);
    if (asked->part_count <= MOST_PARTS)
        return LW_OK;
    cli_refuse(report, "`%s` has %zu elements", expression, layout->count);
    cli_fix(report, "ask about one element or pixel, such as `%s[0]`", expression);
    return LW_USAGE_ERROR;
}

static bool parses_in(cli_debug *debug, size_t launch, const char *text) {
    cli_expression *expression = NULL;
    const lw_kernel *kernel = debug->session.launches.items[launch].launch.kernel;
    cli_expression_parse(debug, launch, lw_symbols_entry(debug->symbols, kernel), text, NULL,
                         &expression);
    cli_expression_free(expression);
    return expression != NULL;
}

/* A mistyped question runs nothing. Registers and shared memory belong to the first launch. */
static lw_status prepare_subject(cli_debug *debug, const char *expression, lw_report *report,
                                 subject *asked) {
    debug->interrupted = 0;
    if (debug->started)
        return find_subject(debug, expression, report, asked);
    size_t last = debug->session.launches.count - 1;
    if (!last || !parses_in(debug, last, expression)) {
        if (find_subject(debug, expression, report, asked) != LW_OK)
            return LW_USAGE_ERROR;
    }
    cli_value value;
    bool is_local = cli_debug_locate(debug, expression, NULL, &value) == LW_OK &&
                    value.location.storage != LW_IN_GLOBAL;
    lw_wave_id wave = debug->wave;
    uint32_t lane = debug->lane;
    cli_debug_run_through(debug, is_local ? 0 : last);
    if (debug->halt.reason == LW_HALT_INTERRUPTED)
        return lw_report_fail(report, LW_INTERRUPTED, NULL, "interrupted");
    /* A fault moves the focus, but the question was about the wave that had it. */
    lw_wave_id stopped_wave = debug->wave;
    uint32_t stopped_lane = debug->lane;
    debug->wave = wave;
    debug->lane = lane;
    lw_status status = find_subject(debug, expression, report, asked);
    debug->wave = stopped_wave;
    debug->lane = stopped_lane;
    return status;
}

typedef struct bookmark {
    size_t launch;
    uint64_t moment, furthest;
} bookmark;

static bookmark mark_place(const cli_debug *debug) {
    return (bookmark){debug->launch, lw_debug_moment(debug->engine), debug->furthest};
}

static void return_to(cli_debug *debug, bookmark mark) {
    lw_report *known = lw_report_create();
    debug->patient = true;
    if (debug->launch != mark.launch || debug->furthest < mark.furthest)
        cli_debug_travel(debug, mark.launch, mark.furthest, false, known);
    if (lw_debug_moment(debug->engine) != mark.moment)
        cli_debug_travel(debug, mark.launch, mark.moment, false, known);
    debug->patient = false;
    lw_report_destroy(known);
}

static lw_status visit(cli_debug *debug, size_t launch, uint64_t moment, lw_report *report) {
    lw_halt halt = cli_debug_travel(debug, launch, moment, false, report);
    if (halt.reason == LW_HALT_INTERRUPTED)
        return lw_report_fail(report, LW_INTERRUPTED, NULL, "interrupted");
    return halt.status;
}

/* Running it again would lose edits. */
static bool can_revisit(const cli_debug *debug, size_t launch, const subject *asked) {
    return !debug->edited &&
           cli_launch_binds(&debug->session.launches.items[launch], asked->buffer);
}

static lw_status collect_writes(cli_debug *debug, const subject *asked, lw_report *report,
                                cli_writes *all) {
    for (size_t part = 0; part < asked->part_count; part++) {
        lw_location location = part_of(asked, part);
        const lw_write *writes = NULL;
        size_t count = 0;
        lw_status status = lw_debug_history(debug->engine, &location, report, &writes, &count);
        if (status != LW_OK)
            return status;
        for (size_t i = 0; i < count; i++)
            LW_PUSH(*all, (cli_write){writes[i], debug->launch, location});
    }
    return LW_OK;
}

static int compare_writes(const void *first, const void *second) {
    const cli_write *a = first, *b = second;
    const uint64_t keys[][2] = {{a->launch, b->launch},
                                {a->write.moment, b->write.moment},
                                {a->write.lane, b->write.lane},
                                {a->location.address, b->location.address}};
    for (size_t i = 0; i < LW_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

lw_status cli_debug_history(cli_debug *debug, const char *expression, lw_report *report,
                            cli_writes *writes) {
    if (cli_debug_need_emulator(debug, "`history`", report) != LW_OK)
        return LW_USAGE_ERROR;
    subject asked;
    lw_status status = prepare_subject(debug, expression, report, &asked);
    if (status != LW_OK)
        return status;
    size_t first = writes->count;
    bookmark mark = mark_place(debug);
    status = collect_writes(debug, &asked, report, writes);
    for (size_t launch = 0; status == LW_OK && launch < mark.launch; launch++) {
        if (!can_revisit(debug, launch, &asked))
            continue;
        status = visit(debug, launch, CLI_LAUNCH_END, report);
        if (status == LW_OK)
            status = collect_writes(debug, &asked, report, writes);
    }
    return_to(debug, mark);
    if (writes->count > first && (mark.launch || asked.part_count > 1))
        qsort(writes->items + first, writes->count - first, sizeof *writes->items, compare_writes);
    return status;
}

void cli_debug_print_write(cli_debug *debug, const cli_write *write, char format, lw_bytes *out) {
    cli_value value = cli_debug_value_at(debug, &write->location);
    lw_decoded decoded;
    if (!format && value.raw && lw_symbols_decode(debug->symbols, write->write.pc, &decoded, NULL))
        cli_value_take_type(&value, decoded.computes);
    cli_debug_print_place(debug, write->write.pc, out);
    lw_bytes_puts(out, "  ");
    if (debug->session.launches.count > 1)
        lw_bytes_printf(out, "launch %zu, ", write->launch + 1);
    lw_bytes_puts(out, cli_debug_wave_text(debug, write->write.wave).text);
    if (write->location.storage != LW_IN_SCALAR)
        lw_bytes_printf(out, ", lane %u", write->write.lane);
    lw_bytes_printf(out, "  %s -> %s", cli_value_text(&value, write->write.old_value, format).text,
                    cli_value_text(&value, write->write.new_value, format).text);
}

lw_status cli_debug_go_to_write(cli_debug *debug, const cli_write *write, lw_report *report) {
    lw_status status = cli_debug_go_to(debug, write->launch, write->write.moment, report);
    debug->halt_has_lane = status == LW_OK && debug->halt.reason == LW_HALT_ARRIVED &&
                           write->location.storage != LW_IN_SCALAR;
    if (debug->halt_has_lane)
        debug->lane = write->write.lane;
    return status;
}

/* When the last write to a location happened, or UINT64_MAX if none has. */
static lw_status find_last_write(cli_debug *debug, const lw_location *location, lw_report *report,
                                 uint64_t *moment) {
    const lw_cause *causes = NULL;
    size_t count = 0;
    lw_status status = lw_debug_why(debug->engine, location, &(lw_why_limits){.nodes = 1}, report,
                                    &causes, &count);
    *moment = status == LW_OK && causes->kind == LW_CAUSE_INSTRUCTION ? causes->moment : UINT64_MAX;
    return status;
}

/* Goes to where the answer lies, if that is in a group or a launch that has ended. */
static lw_status go_to_answer(cli_debug *debug, const subject *asked, lw_report *report) {
    lw_status status = LW_OK;
    if (asked->value.missing) {
        cli_writes writes = {0};
        uint64_t after = 0;
        status = collect_writes(debug, asked, report, &writes);
        for (size_t i = 0; i < writes.count; i++)
            after = LW_MAX(after, writes.items[i].write.moment + 1);
        LW_LIST_FREE(writes);
        if (status == LW_OK && !after)
            return cli_refuse(report, "no instruction wrote that, and its group has ended");
        return status == LW_OK ? visit(debug, debug->launch, after, report) : status;
    }
    lw_location first = part_of(asked, 0);
    uint64_t moment = 0;
    for (size_t launch = debug->launch; status == LW_OK && launch-- > 0;) {
        if (!can_revisit(debug, launch, asked))
            continue;
        status = find_last_write(debug, &first, report, &moment);
        if (status != LW_OK || moment != UINT64_MAX)
            break;
        status = visit(debug, launch, CLI_LAUNCH_END, report);
    }
    return status;
}

static lw_status explain(cli_tree *tree, const lw_location *location, const lw_why_limits *limits,
                         lw_report *report) {
    lw_status status =
        lw_debug_why(tree->debug->engine, location, limits, report, &tree->causes, &tree->count);
    if (status == LW_OK)
        cli_print_tree(tree);
    return status;
}

/* A pixel whose channels were stored one by one has a tree for each store. */
static lw_status explain_elements(cli_tree *tree, const subject *asked, const lw_why_limits *limits,
                                  lw_report *report) {
    const cli_layout *layout = &asked->value.layout;
    lw_location next = asked->value.location;
    next.size = (uint32_t)lw_type_size(layout->type);
    lw_location together = next;
    uint64_t moment = 0, earlier = 0;
    lw_status status = LW_OK;
    for (size_t i = 0; status == LW_OK && layout->count > 1 && i < layout->count; i++) {
        status = find_last_write(tree->debug, &next, report, &moment);
        if (i && moment == earlier && together.size + next.size <= sizeof(uint32_t)) {
            together.size += next.size;
        } else if (i && status == LW_OK) {
            status = explain(tree, &together, limits, report);
            together = next;
        }
        earlier = moment;
        next.address += next.size;
    }
    return status == LW_OK ? explain(tree, &together, limits, report) : status;
}

lw_status cli_debug_why(cli_debug *debug, const char *expression, const lw_why_limits *limits,
                        char format, lw_report *report, cli_writes *steps, lw_bytes *out) {
    if (cli_debug_need_emulator(debug, "`why`", report) != LW_OK)
        return LW_USAGE_ERROR;
    subject asked;
    lw_status status = prepare_subject(debug, expression, report, &asked);
    if (status != LW_OK)
        return status;
    cli_writes unwanted = {0};
    cli_tree tree = {debug, format, steps ? steps : &unwanted, out, NULL, 0};
    bookmark mark = mark_place(debug);
    status = go_to_answer(debug, &asked, report);
    if (status == LW_OK)
        status = explain_elements(&tree, &asked, limits, report);
    return_to(debug, mark);
    LW_LIST_FREE(unwanted);
    return status;
}
