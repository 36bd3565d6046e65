/* The commands that move the kernel or the focus. */
#include "cli/debug/console.h"

static lw_status show_displays(cli_call *call) {
    lw_wave_info wave;
    call->outcome.moved = true;
    call->console->listed.line = 0;
    return cli_debug_focused(call->debug, &wave) ? cli_do_info_display(call) : LW_OK;
}

lw_status cli_show_halt(cli_call *call) {
    cli_debug_print_halt(call->debug, call->out);
    return show_displays(call);
}

static lw_status show_if_moved(cli_call *call, lw_status status) {
    return status == LW_OK ? cli_show_halt(call) : status;
}

lw_status cli_do_move(cli_call *call) {
    uint64_t count = 1;
    if (*call->arguments && cli_call_number(call, call->arguments, &count) != LW_OK)
        return LW_USAGE_ERROR;
    if (!count)
        return cli_do_where(call);
    return show_if_moved(call,
                         cli_debug_move(call->debug, (cli_motion)(call->variant & ~CLI_BACKWARDS),
                                        call->variant & CLI_BACKWARDS, count, call->report));
}

lw_status cli_do_advance(cli_call *call) {
    cli_addresses addresses = {0};
    lw_status status = cli_debug_find_code(call->debug, *call->arguments ? call->arguments : "+1",
                                           call->report, &addresses);
    if (status == LW_OK)
        status = cli_debug_advance(call->debug, addresses.items, addresses.count, call->report);
    LW_LIST_FREE(addresses);
    return show_if_moved(call, status);
}

lw_status cli_do_goto(cli_call *call) {
    cli_debug *debug = call->debug;
    const cli_writes *numbered = &call->console->numbered;
    const char *word = cli_take_word(call);
    bool is_moment = strcmp(word, "moment") == 0;
    uint64_t number = 0;
    if (!is_moment && *call->arguments)
        return cli_refuse_usage(call);
    if (cli_call_number(call, is_moment ? call->arguments : word + (*word == '#'), &number) !=
        LW_OK)
        return LW_USAGE_ERROR;
    if (is_moment)
        return show_if_moved(call, cli_debug_go_to(debug, debug->launch, number, call->report));
    if (number - 1 >= numbered->count)
        return cli_refuse(call->report, "the last `history` or `why` listed no #%" PRIu64, number);
    return show_if_moved(call,
                         cli_debug_go_to_write(debug, &numbered->items[number - 1], call->report));
}

lw_status cli_do_launch(cli_call *call) {
    uint64_t number = 0;
    if (!*call->arguments)
        return cli_do_info_launches(call);
    if (cli_call_number(call, call->arguments, &number) != LW_OK)
        return LW_USAGE_ERROR;
    if (!number)
        return cli_refuse(call->report, "launches are counted from 1");
    return show_if_moved(call, cli_debug_go_to(call->debug, number - 1, 0, call->report));
}

lw_status cli_do_where(cli_call *call) {
    cli_debug *debug = call->debug;
    lw_wave_info wave;
    if (!cli_debug_focused(debug, &wave) || wave.ended) {
        cli_debug_print_reason(debug, call->out);
        lw_bytes_putc(call->out, '\n');
        return LW_OK;
    }
    const char *function = lw_symbols_place(debug->symbols, wave.pc).symbol;
    lw_bytes_printf(call->out, "%s, lane %u%s, in %s at ", cli_debug_wave_text(debug, wave.id).text,
                    debug->lane, wave.active_lanes >> debug->lane & 1 ? "" : " (inactive)",
                    function ? function : "no code");
    cli_debug_print_place(debug, wave.pc, call->out);
    lw_bytes_putc(call->out, '\n');
    cli_debug_print_line(debug, wave.pc, call->out);
    return LW_OK;
}

static lw_status focus_on(cli_call *call, lw_wave_id wave) {
    lw_wave_info info;
    bool running = lw_debug_find_wave(call->debug->engine, wave, &info);
    if (cli_debug_focus_wave(call->debug, wave, call->report) != LW_OK)
        return LW_USAGE_ERROR;
    if (!running)
        return cli_show_halt(call);
    cli_do_where(call);
    return show_displays(call);
}

static lw_status call_id(cli_call *call, const char *text, uint32_t *id) {
    uint64_t number = 0;
    lw_status status = cli_call_number(call, text, &number);
    *id = (uint32_t)LW_MIN(number, UINT32_MAX);
    return status;
}

lw_status cli_do_wave(cli_call *call) {
    lw_wave_id wave = call->debug->wave;
    if (!*call->arguments)
        return cli_do_where(call);
    return call_id(call, call->arguments, &wave.wave) == LW_OK ? focus_on(call, wave)
                                                               : LW_USAGE_ERROR;
}

/* One number counts through the whole grid, as `group` does in an expression. */
lw_status cli_do_group(cli_call *call) {
    const uint32_t *shape = cli_debug_launch(call->debug)->launch.groups;
    lw_wave_id wave = {0};
    size_t axes = 0;
    if (!*call->arguments)
        return cli_do_where(call);
    for (char *rest = call->arguments; rest; axes++) {
        if (axes == LW_COUNT(wave.group))
            return cli_refuse_usage(call);
        if (call_id(call, strsep(&rest, ","), &wave.group[axes]) != LW_OK)
            return LW_USAGE_ERROR;
    }
    uint32_t number = wave.group[0];
    if (axes == 1 && number / shape[0] / shape[1] < shape[2])
        wave = (lw_wave_id){
            {number % shape[0], number / shape[0] % shape[1], number / shape[0] / shape[1]}, 0};
    return focus_on(call, wave);
}

lw_status cli_do_lane(cli_call *call) {
    uint64_t lane = 0;
    if (*call->arguments && (cli_call_number(call, call->arguments, &lane) != LW_OK ||
                             cli_debug_focus_lane(call->debug, lane, call->report) != LW_OK))
        return LW_USAGE_ERROR;
    call->outcome.moved = *call->arguments;
    return cli_do_where(call);
}
