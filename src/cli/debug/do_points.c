/* The commands for breakpoints and watchpoints. */
#include "cli/debug/console.h"

/* Cuts `if CONDITION` off the arguments. NULL if there is none. */
static const char *take_condition(cli_call *call) {
    char *start = call->arguments;
    for (char *at = start; (at = strstr(at, "if")); at++) {
        if ((at > start && !lw_is_space(at[-1])) || lw_continues_name(at[2]))
            continue;
        const char *condition = at + 2 + strspn(at + 2, " \t");
        start[lw_span_length(lw_span_trim((lw_span){start, at}))] = 0;
        return condition;
    }
    return NULL;
}

static void print_point(const cli_point *point, lw_bytes *out) {
    const cli_debug *debug = point->debug;
    if (point->watched) {
        lw_bytes_printf(out, "Watchpoint %u: %s", point->number, point->watched);
        if (point->location.storage != LW_IN_GLOBAL)
            lw_bytes_printf(out, " of %s", cli_debug_wave_text(debug, point->location.wave).text);
    } else {
        lw_bytes_printf(out, "%s %u at ", point->temporary ? "Temporary breakpoint" : "Breakpoint",
                        point->number);
        cli_debug_print_place(debug, point->addresses.items[0], out);
    }
    if (point->addresses.count > 1)
        lw_bytes_printf(out, " (%zu places)", point->addresses.count);
    if (point->condition)
        lw_bytes_printf(out, " if %s", point->condition);
    if (!point->enabled)
        lw_bytes_puts(out, ", disabled");
    if (point->hits)
        lw_bytes_printf(out, ", hit %" PRIu64 " time%s", point->hits, point->hits > 1 ? "s" : "");
    if (point->to_ignore)
        lw_bytes_printf(out, ", ignores the next %" PRIu64, point->to_ignore);
    lw_bytes_putc(out, '\n');
}

static lw_status add_point(cli_call *call, bool watches) {
    const char *condition = take_condition(call);
    cli_point *point = NULL;
    if (condition && !*condition)
        return cli_refuse_usage(call);
    if ((watches ? cli_debug_watch : cli_debug_break)(call->debug, call->arguments, condition,
                                                      call->report, &point) != LW_OK)
        return LW_USAGE_ERROR;
    point->temporary = call->variant;
    print_point(point, call->out);
    return LW_OK;
}

lw_status cli_do_break(cli_call *call) {
    return add_point(call, false);
}

lw_status cli_do_watch(cli_call *call) {
    return add_point(call, true);
}

static cli_point *take_point(cli_call *call) {
    const char *word = cli_take_word(call);
    uint64_t number = 0;
    cli_point *point = cli_parse_unsigned(lw_span_of(word), &number)
                           ? cli_debug_find_point(call->debug, number)
                           : NULL;
    if (!point)
        cli_refuse(call->report, "there is no breakpoint `%s`", word);
    return point;
}

/* All the numbers are checked before any point is touched. */
lw_status cli_do_change_points(cli_call *call) {
    cli_debug *debug = call->debug;
    LW_LIST(unsigned) chosen = {0};
    for (size_t i = 0; !*call->arguments && i < debug->points.count; i++)
        LW_PUSH(chosen, debug->points.items[i]->number);
    bool known = true;
    while (known && *call->arguments) {
        const cli_point *point = take_point(call);
        known = point;
        if (point)
            LW_PUSH(chosen, point->number);
    }
    for (size_t i = 0; known && i < chosen.count; i++) {
        cli_point *point = cli_debug_find_point(debug, chosen.items[i]);
        if (point && call->variant == CLI_DELETE)
            cli_debug_delete(point);
        else if (point)
            cli_debug_enable(point, call->variant == CLI_ENABLE);
    }
    LW_LIST_FREE(chosen);
    return known ? LW_OK : LW_USAGE_ERROR;
}

lw_status cli_do_clear(cli_call *call) {
    cli_addresses addresses = {0};
    if (cli_debug_find_code(call->debug, call->arguments, call->report, &addresses) != LW_OK)
        return LW_USAGE_ERROR;
    bool found = false;
    for (size_t i = 0; i < addresses.count; i++) {
        for (cli_point *point; (point = cli_debug_point_at(call->debug, addresses.items[i]));) {
            lw_bytes_printf(call->out, "Deleted breakpoint %u\n", point->number);
            cli_debug_delete(point);
            found = true;
        }
    }
    LW_LIST_FREE(addresses);
    return found ? LW_OK : cli_refuse(call->report, "there is no breakpoint there");
}

lw_status cli_do_condition(cli_call *call) {
    cli_point *point = take_point(call);
    if (!point || cli_debug_set_condition(point, call->arguments, call->report) != LW_OK)
        return LW_USAGE_ERROR;
    print_point(point, call->out);
    return LW_OK;
}

lw_status cli_do_ignore(cli_call *call) {
    cli_point *point = take_point(call);
    uint64_t count = 0;
    if (!point || cli_call_number(call, call->arguments, &count) != LW_OK)
        return LW_USAGE_ERROR;
    point->to_ignore = count;
    print_point(point, call->out);
    return LW_OK;
}

lw_status cli_do_info_points(cli_call *call) {
    for (size_t i = 0; i < call->debug->points.count; i++)
        print_point(call->debug->points.items[i], call->out);
    if (!call->debug->points.count)
        lw_bytes_puts(call->out, "No breakpoints or watchpoints.\n");
    return LW_OK;
}
