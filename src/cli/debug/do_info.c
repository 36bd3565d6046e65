/* The commands that list things: source, code, registers, waves and arguments. */
#include "cli/debug/console.h"

enum { LISTED_LINES = 10 };

static lw_status find_listed(cli_call *call, lw_place *first, uint32_t *last) {
    char *end = strchr(call->arguments, ',');
    bool goes_back = strcmp(call->arguments, "-") == 0;
    *first = call->console->listed;
    if (end)
        *end++ = 0;
    if (first->line && goes_back) {
        first->line -= LW_MIN(first->line - 1, 2 * LISTED_LINES);
    } else if (!first->line || *call->arguments) {
        if (cli_debug_find_line(call->debug, goes_back ? "" : call->arguments, call->report,
                                first) != LW_OK)
            return LW_USAGE_ERROR;
        if (!first->line) {
            cli_refuse(call->report, "this code has no source lines");
            cli_fix(call->report, "`disassemble` shows its instructions");
            return LW_USAGE_ERROR;
        }
        first->line -= end ? 0 : LW_MIN(first->line - 1, LISTED_LINES / 2);
    }
    uint64_t number = first->line + LISTED_LINES - 1;
    if (end && *end && cli_call_number(call, end, &number) != LW_OK)
        return LW_USAGE_ERROR;
    *last = (uint32_t)LW_MIN(number, INT32_MAX);
    return LW_OK;
}

lw_status cli_do_list(cli_call *call) {
    cli_debug *debug = call->debug;
    lw_place at;
    uint32_t last = 0;
    if (find_listed(call, &at, &last) != LW_OK)
        return LW_USAGE_ERROR;
    uint32_t count = lw_symbols_line_count(debug->symbols, at.file);
    if (!count)
        return cli_refuse(call->report, "cannot read %s", at.file);
    if (at.line > count)
        return cli_refuse(call->report, "%s has only %u lines", at.file, count);
    lw_wave_info wave;
    const char *current = cli_debug_focused(debug, &wave) && !wave.ended
                              ? lw_symbols_place(debug->symbols, wave.pc).text
                              : NULL;
    for (; at.line <= LW_MIN(last, count); at.line++) {
        const char *text = lw_symbols_line_text(debug->symbols, at.file, at.line);
        lw_bytes_printf(call->out, "%-4u %s ", at.line, text == current ? "=>" : "  ");
        cli_debug_put(debug, text == current ? CLI_BOLD : NULL, text, call->out);
        lw_bytes_putc(call->out, '\n');
    }
    call->console->listed = at;
    return LW_OK;
}

/* As in gdb, an address needs no star here. */
static lw_status find_start(cli_call *call, const char *where, uint64_t *address) {
    cli_value value;
    if (*where && cli_debug_evaluate(call->debug, where, NULL, &value) == LW_OK &&
        value.is_address) {
        *address = value.bits;
        return LW_OK;
    }
    cli_addresses addresses = {0};
    lw_status status = cli_debug_find_code(call->debug, where, call->report, &addresses);
    *address = addresses.count ? addresses.items[0] : 0;
    LW_LIST_FREE(addresses);
    return status;
}

static lw_status find_range(cli_call *call, uint64_t *from, uint64_t *to) {
    char *end = strchr(call->arguments, ',');
    lw_label function;
    if (end) {
        *end++ = 0;
        end += strspn(end, " ");
    }
    if (find_start(call, call->arguments, from) != LW_OK)
        return LW_USAGE_ERROR;
    if (!lw_symbols_function(call->debug->symbols, *from, &function))
        return cli_refuse(call->report, "there is no code at 0x%" PRIx64, *from);
    if (!end) {
        *from = function.address;
        *to = function.address + function.size;
        return LW_OK;
    }
    if (*end != '+')
        return find_start(call, end, to);
    lw_status status = cli_call_number(call, end, to);
    *to += *from;
    return status;
}

lw_status cli_do_disassemble(cli_call *call) {
    cli_debug *debug = call->debug;
    const char *flags = call->flags.start, *shown = NULL;
    uint64_t at = 0, end = 0;
    if (flags[strspn(flags, "rsm/")])
        return cli_refuse_usage(call);
    if (find_range(call, &at, &end) != LW_OK)
        return LW_USAGE_ERROR;
    for (uint32_t size = 1; size && at < end; at += size) {
        const char *label = lw_symbols_name_address(debug->symbols, at);
        lw_place place = lw_symbols_place(debug->symbols, at);
        if (label)
            lw_bytes_printf(call->out, "%s:\n", label);
        if (strpbrk(flags, "sm") && place.text && place.text != shown)
            lw_bytes_printf(call->out, "%-7u %s\n", place.line, shown = place.text);
        size = cli_debug_print_instruction(debug, at, strchr(flags, 'r'), call->out);
    }
    return LW_OK;
}

static void print_scalar(cli_call *call, const char *title, const cli_value *value, char letter) {
    cli_debug *debug = call->debug;
    bool changed = cli_debug_changed(debug, &value->location);
    const lw_pending_load *load = cli_debug_pending(debug, &value->location);
    cli_short_text text = cli_value_text(value, value->bits, letter);
    cli_short_text line =
        cli_short_printf("%-15s 0x%0*" PRIx64 "%c %s", title, 2 * (int)value->location.size,
                         value->bits, " *"[changed], text.text[1] == 'x' ? "" : text.text);
    line.text[lw_span_length(lw_span_trim(lw_span_of(line.text)))] = 0;
    cli_debug_put(debug, changed ? CLI_CHANGED : NULL, line.text, call->out);
    if (load || value->location.storage == LW_IN_PC) {
        lw_bytes_puts(call->out, load ? "  pending load from " : "  ");
        cli_debug_print_place(debug, load ? load->pc : value->bits, call->out);
    }
    lw_bytes_putc(call->out, '\n');
}

static lw_status print_register(cli_call *call, const char *name, char letter, bool brief) {
    cli_debug *debug = call->debug;
    cli_value value;
    if (cli_debug_evaluate(debug, name, call->report, &value) != LW_OK)
        return LW_USAGE_ERROR;
    if (!value.has_location || value.location.storage > LW_IN_PC)
        return cli_refuse(call->report, "`%s` is not a register", name);
    lw_bytes title = {0};
    lw_named_location given;
    lw_symbols_print_register(debug->symbols, &value.location, &title);
    if (!value.per_lane && value.location.storage == LW_IN_VECTOR)
        lw_bytes_printf(&title, "[%u]", value.location.lane);
    if (lw_symbols_given_name(debug->symbols, cli_debug_pc(debug), &value.location, &given))
        lw_bytes_printf(&title, " (%s)", given.name);
    lw_status status = LW_OK;
    if (value.per_lane || value.layout.rank)
        status = cli_debug_print_titled(debug, name, lw_bytes_text(&title), letter, brief,
                                        call->report, call->out);
    else
        print_scalar(call, lw_bytes_text(&title), &value, letter);
    lw_bytes_free(&title);
    return status;
}

lw_status cli_do_info_registers(cli_call *call) {
    char letter = 0;
    lw_status status = cli_call_letter(call, &letter);
    const lw_named_location *used = NULL;
    size_t count = 0;
    if (status == LW_OK && !*call->arguments) {
        status = print_register(call, "$pc", letter, true);
        count = lw_symbols_registers(call->debug->symbols,
                                     cli_debug_launch(call->debug)->launch.kernel, &used);
    }
    for (size_t i = 0; status == LW_OK && i < count; i++)
        status = print_register(call, cli_short_printf("$%s", used[i].name).text, letter, true);
    while (status == LW_OK && *call->arguments)
        status = print_register(call, cli_take_word(call), letter, false);
    return status;
}

lw_status cli_do_info_pending(cli_call *call) {
    cli_debug *debug = call->debug;
    const lw_pending_load *loads = NULL;
    size_t count = lw_debug_pending_loads(debug->engine, debug->wave, &loads);
    for (size_t i = 0; i < count; i++) {
        lw_location to = loads[i].destination;
        to.lane = LW_ANY_LANE;
        lw_bytes_printf(call->out, "%s from ",
                        cli_debug_location_text(debug, loads[i].pc, &to).text);
        cli_debug_print_place(debug, loads[i].pc, call->out);
        lw_bytes_putc(call->out, '\n');
    }
    lw_bytes_puts(call->out, count ? "" : "No load is pending.\n");
    return LW_OK;
}

lw_status cli_do_info_waves(cli_call *call) {
    cli_debug *debug = call->debug;
    lw_wave_info wave;
    size_t count = 0;
    for (; lw_debug_wave_at(debug->engine, count, &wave); count++) {
        lw_bytes_printf(call->out, "%c %s  ", cli_same_wave(wave.id, debug->wave) ? '*' : ' ',
                        cli_debug_wave_text(debug, wave.id).text);
        if (wave.ended) {
            lw_bytes_puts(call->out, "ended\n");
            continue;
        }
        cli_debug_print_place(debug, wave.pc, call->out);
        lw_bytes_printf(call->out, "  lanes 0x%0*" PRIx64, (int)wave.lanes / 4, wave.active_lanes);
        if (!cli_debug_on_card(debug))
            lw_bytes_printf(call->out, "  %" PRIu64 " steps", wave.steps);
        lw_bytes_printf(call->out, "%s\n",
                        wave.at_barrier  ? ", at a barrier"
                        : wave.runs_next ? ", runs next"
                                         : "");
    }
    lw_bytes_puts(call->out, count ? "" : "No wave is running.\n");
    return LW_OK;
}

lw_status cli_do_info_arguments(cli_call *call) {
    cli_debug *debug = call->debug;
    const cli_launch *launch = cli_debug_launch(debug);
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const cli_binding *argument = &launch->arguments.items[i];
        cli_short_text position = cli_short_printf("arg%zu", i);
        const char *name = argument->name ? argument->name : position.text;
        if (argument->buffer)
            lw_bytes_printf(call->out, "%s = %s at 0x%" PRIx64 "\n", name,
                            cli_layout_text(&argument->buffer->layout).text,
                            lw_buffer_address(argument->buffer->memory));
        else if (cli_debug_print(debug, name, 0, NULL, call->out) != LW_OK)
            lw_bytes_printf(call->out, "%s = %zu bytes%s\n", name, launch->launch.arguments[i].size,
                            argument->spec.kind == CLI_SPEC_SHARED ? " of shared memory" : "");
    }
    const lw_named_location *blocks = NULL;
    size_t count = lw_symbols_shared_blocks(debug->symbols, launch->launch.kernel, &blocks);
    for (size_t i = 0; i < count; i++)
        lw_bytes_printf(call->out, "%s = %u bytes of shared memory at %" PRIu64 "\n",
                        blocks[i].name, blocks[i].location.size, blocks[i].location.address);
    return LW_OK;
}

lw_status cli_do_info_launches(cli_call *call) {
    const cli_debug *debug = call->debug;
    for (size_t i = 0; i < debug->session.launches.count; i++) {
        const cli_launch *launch = &debug->session.launches.items[i];
        const uint32_t *groups = launch->options->groups;
        lw_bytes_printf(call->out, "%c %zu  %s, %u,%u,%u groups", i == debug->launch ? '*' : ' ',
                        i + 1, launch->kernel.name, LW_MAX(groups[0], 1), LW_MAX(groups[1], 1),
                        LW_MAX(groups[2], 1));
        if (i == debug->launch)
            lw_bytes_printf(call->out, ", at moment %" PRIu64 " of %" PRIu64 " reached",
                            lw_debug_moment(debug->engine), debug->furthest);
        lw_bytes_putc(call->out, '\n');
    }
    return LW_OK;
}

lw_status cli_do_info_line(cli_call *call) {
    cli_addresses addresses = {0};
    lw_status status = cli_debug_find_code(call->debug, call->arguments, call->report, &addresses);
    for (size_t i = 0; i < addresses.count; i++) {
        cli_debug_print_place(call->debug, addresses.items[i], call->out);
        lw_bytes_putc(call->out, ' ');
        cli_debug_print_instruction(call->debug, addresses.items[i], false, call->out);
    }
    LW_LIST_FREE(addresses);
    return status;
}
