/* The commands that show, change and explain values. */
#include "cli/debug/console.h"

enum { MOST_EXAMINED = 1 << 16 };

lw_status cli_call_letter(cli_call *call, char *letter) {
    *letter = *call->flags.start;
    if (lw_span_length(call->flags) <= 1 && strchr(CLI_FORMATS, *letter))
        return LW_OK;
    cli_refuse(call->report, "`/%.*s` is no format", LW_SPAN_ARGS(call->flags));
    cli_fix(call->report, "use /x, /d, /u, /f, /h, /t, /o, /c or /a");
    return LW_USAGE_ERROR;
}

lw_status cli_do_print(cli_call *call) {
    char letter = 0;
    if (cli_call_letter(call, &letter) != LW_OK)
        return LW_USAGE_ERROR;
    return cli_debug_print(call->debug, call->arguments, letter, call->report, call->out);
}

static lw_status parse_format(cli_call *call, cli_format *format) {
    static const char sizes[] = "bhwg";
    char *rest = NULL;
    bool counted = lw_is_digit(*call->flags.start);
    format->count = strtoull(call->flags.start, &rest, 10);
    if (format->count > MOST_EXAMINED || (counted && !format->count))
        return cli_refuse(call->report, "give a count from 1 to %d", MOST_EXAMINED);
    for (; *rest; rest++) {
        if (strchr(sizes, *rest))
            format->size = 1U << (strchr(sizes, *rest) - sizes);
        else if (strchr(CLI_FORMATS "i", *rest))
            format->letter = *rest;
        else
            return cli_refuse(call->report, "`%c` is neither a format nor a size; see `help x`",
                              *rest);
    }
    return LW_OK;
}

static lw_status examine_code(cli_call *call, uint64_t count, uint64_t *address) {
    for (uint64_t i = 0; i < count; i++) {
        uint32_t size = cli_debug_print_instruction(call->debug, *address, false, call->out);
        if (!size)
            return cli_refuse(call->report, "there is no code at 0x%" PRIx64, *address);
        *address += size;
    }
    return LW_OK;
}

static lw_status examine_memory(cli_call *call, const cli_format *format, lw_location *at) {
    cli_debug *debug = call->debug;
    uint64_t across = format->size == 8 ? 2 : format->size == 4 ? 4 : 8;
    for (uint64_t i = 0; i < format->count; i++, at->address += at->size) {
        cli_value value = cli_debug_value_at(debug, at);
        if (format->letter || value.layout.rank) {
            lw_location as_register = {.size = at->size};
            value.layout = cli_raw_value(&as_register).layout;
            value.raw = true;
        }
        if (cli_value_load(debug, &value, call->report) != LW_OK || value.missing) {
            lw_bytes_puts(call->out, i % across ? "\n" : "");
            return value.missing ? cli_refuse_missing(debug, call->report) : LW_USAGE_ERROR;
        }
        cli_short_text name = cli_debug_location_text(debug, 0, at);
        if (i % across == 0)
            lw_bytes_printf(call->out, *name.text == '*' ? "0x%" PRIx64 ":" : "0x%" PRIx64 " <%s>:",
                            at->address, name.text);
        if (format->letter == 'x')
            lw_bytes_printf(call->out, "  0x%0*" PRIx64, 2 * (int)at->size, value.bits);
        else
            lw_bytes_printf(call->out, "  %*s", 2 * (int)at->size + 2,
                            cli_value_text(&value, value.bits, format->letter).text);
        if (i % across == across - 1 || i + 1 == format->count)
            lw_bytes_putc(call->out, '\n');
    }
    return LW_OK;
}

/* Something in memory stands for its own address. */
static lw_status find_examined(cli_call *call, lw_location *at) {
    cli_value value;
    if (cli_debug_evaluate(call->debug, call->arguments, call->report, &value) != LW_OK)
        return LW_USAGE_ERROR;
    bool in_memory =
        (value.has_location || value.is_address) && value.location.storage >= LW_IN_GLOBAL;
    *at = in_memory ? value.location : (lw_location){.storage = LW_IN_GLOBAL};
    if (!in_memory || !value.has_location)
        at->address = value.bits;
    at->size = 1;
    const cli_buffer *buffer = cli_debug_buffer_at(call->debug, at);
    at->size = buffer ? (uint32_t)lw_type_size(buffer->layout.type) : 4;
    return LW_OK;
}

lw_status cli_do_examine(cli_call *call) {
    cli_console *console = call->console;
    lw_location at = console->examined;
    cli_format format = *call->arguments ? (cli_format){0} : console->examined_as;
    if (!*call->arguments && !at.size)
        return cli_refuse(call->report, "`x` needs an address, as in `x/4xw &y[0]`");
    if ((!lw_span_empty(call->flags) && parse_format(call, &format) != LW_OK) ||
        (*call->arguments && find_examined(call, &at) != LW_OK))
        return LW_USAGE_ERROR;
    format.count = LW_MAX(format.count, 1);
    at.size = format.size = format.size ? format.size : at.size;
    lw_status status = format.letter == 'i' ? examine_code(call, format.count, &at.address)
                                            : examine_memory(call, &format, &at);
    if (status == LW_OK) {
        console->examined = at;
        console->examined_as = format;
    }
    return status;
}

static char *find_assignment(char *text) {
    for (char *at = text; (at = strchr(at, '=')); at += 1 + (at[1] == '='))
        if (at > text && at[1] != '=' && !strchr("!<>", at[-1]))
            return at;
    return NULL;
}

lw_status cli_do_set(cli_call *call) {
    char *equals = find_assignment(call->arguments);
    if (!equals)
        return cli_refuse_usage(call);
    call->arguments[lw_span_length(lw_span_trim((lw_span){call->arguments, equals}))] = 0;
    if (strncmp(call->arguments, "var ", 4) == 0 || strncmp(call->arguments, "variable ", 9) == 0)
        cli_take_word(call);
    lw_status status = cli_debug_assign(call->debug, call->arguments, equals + 1, call->report);
    call->outcome.moved = status == LW_OK;
    return status;
}

static lw_status show_display(cli_call *call, const cli_display *display, lw_report *report) {
    const char *text = lw_bytes_text(&display->expression);
    size_t start = call->out->size;
    lw_bytes_printf(call->out, "%u: ", display->number);
    cli_value value;
    bool is_code = display->letter == 'i';
    lw_status status = is_code
                           ? cli_debug_evaluate(call->debug, text, report, &value)
                           : cli_debug_print(call->debug, text, display->letter, report, call->out);
    if (is_code && status == LW_OK &&
        !cli_debug_print_instruction(call->debug, value.bits, false, call->out))
        status = cli_refuse(report, "there is no code at 0x%" PRIx64, value.bits);
    if (status != LW_OK)
        lw_bytes_truncate(call->out, start);
    return status;
}

lw_status cli_do_info_display(cli_call *call) {
    for (size_t i = 0; i < call->console->displays.count; i++) {
        const cli_display *display = &call->console->displays.items[i];
        if (show_display(call, display, NULL) != LW_OK)
            lw_bytes_printf(call->out, "%u: %s has no value here\n", display->number,
                            lw_bytes_text(&display->expression));
    }
    return LW_OK;
}

lw_status cli_do_display(cli_call *call) {
    cli_display display = {.number = call->console->displays_made + 1, .letter = 'i'};
    if (!*call->arguments)
        return cli_do_info_display(call);
    if (!lw_span_is(call->flags, "i") && cli_call_letter(call, &display.letter) != LW_OK)
        return LW_USAGE_ERROR;
    lw_bytes_puts(&display.expression, call->arguments);
    if (show_display(call, &display, call->report) != LW_OK) {
        lw_bytes_free(&display.expression);
        return LW_USAGE_ERROR;
    }
    call->console->displays_made++;
    LW_PUSH(call->console->displays, display);
    return LW_OK;
}

lw_status cli_do_undisplay(cli_call *call) {
    cli_console *console = call->console;
    uint64_t number = 0;
    size_t kept = 0;
    if (*call->arguments && cli_call_number(call, call->arguments, &number) != LW_OK)
        return LW_USAGE_ERROR;
    for (size_t i = 0; i < console->displays.count; i++) {
        if (*call->arguments && console->displays.items[i].number != number)
            console->displays.items[kept++] = console->displays.items[i];
        else
            lw_bytes_free(&console->displays.items[i].expression);
    }
    bool found = kept < console->displays.count || !*call->arguments;
    console->displays.count = kept;
    return found ? LW_OK : cli_refuse(call->report, "there is no display %" PRIu64, number);
}

/* A question before the first move runs the kernel, and how that went comes before the answer. */
static lw_status keep_answer(cli_call *call, bool had_started, lw_status status,
                             cli_writes *numbered) {
    if (!had_started && call->debug->started)
        cli_show_halt(call);
    if (status != LW_OK) {
        LW_LIST_FREE(*numbered);
        return status;
    }
    LW_LIST_FREE(call->console->numbered);
    call->console->numbered = *numbered;
    return LW_OK;
}

static void print_writes(cli_call *call, const cli_writes *writes, char letter) {
    cli_debug *debug = call->debug;
    int width = (int)strlen(cli_short_printf("%zu", writes->count).text);
    uint64_t now = lw_debug_moment(debug->engine);
    bool has_parts = false;
    for (size_t i = 0; i < writes->count; i++)
        has_parts |= writes->items[i].location.address != writes->items->location.address;
    for (size_t i = 0; i < writes->count; i++) {
        const cli_write *write = &writes->items[i];
        lw_bytes_printf(call->out, "#%-*zu ", width, i + 1);
        if (has_parts)
            lw_bytes_printf(call->out, "%s  ",
                            cli_debug_location_text(debug, write->write.pc, &write->location).text);
        cli_debug_print_write(debug, write, letter, call->out);
        bool ahead = write->launch == debug->launch && write->write.moment >= now;
        lw_bytes_puts(call->out, ahead ? "  (still to come)\n" : "\n");
    }
}

lw_status cli_do_history(cli_call *call) {
    cli_debug *debug = call->debug;
    bool had_started = debug->started;
    cli_writes writes = {0};
    char letter = 0;
    lw_status status = cli_call_letter(call, &letter);
    if (status == LW_OK)
        status = cli_debug_history(debug, call->arguments, call->report, &writes);
    if (keep_answer(call, had_started, status, &writes) != LW_OK)
        return status;
    print_writes(call, &writes, letter);
    if (!writes.count)
        lw_bytes_printf(call->out, "No instruction has written %s%s.\n", call->arguments,
                        debug->halt.reason == LW_HALT_END ? "" : " so far");
    if (debug->edited && debug->launch)
        lw_bytes_puts(call->out, "Earlier launches are left out, since `set` has been used.\n");
    return LW_OK;
}

static lw_status take_limits(cli_call *call, lw_why_limits *limits) {
    enum { DEEPEST = 1000, MOST_NODES = 20000 };
    while (*call->arguments == '-') {
        const char *option = cli_take_word(call);
        bool is_depth = strcmp(option, "-depth") == 0;
        uint64_t number = 0;
        if (strcmp(option, "-values") == 0)
            limits->skip_addresses = true;
        else if (!is_depth && strcmp(option, "-nodes") != 0)
            return cli_refuse(call->report, "`why` takes -values, -depth N and -nodes N, not `%s`",
                              option);
        else if (cli_call_number(call, cli_take_word(call), &number) != LW_OK)
            return LW_USAGE_ERROR;
        else if (!number || number > (is_depth ? DEEPEST : MOST_NODES))
            return cli_refuse(call->report, "`%s` goes from 1 to %d", option,
                              is_depth ? DEEPEST : MOST_NODES);
        else if (is_depth)
            limits->depth = (unsigned)number;
        else
            limits->nodes = (size_t)number;
    }
    return *call->arguments ? LW_OK : cli_refuse_usage(call);
}

lw_status cli_do_why(cli_call *call) {
    bool had_started = call->debug->started;
    lw_why_limits limits = {0};
    cli_writes steps = {0};
    lw_bytes tree = {0};
    char letter = 0;
    lw_status status = cli_call_letter(call, &letter);
    if (status == LW_OK)
        status = take_limits(call, &limits);
    if (status == LW_OK)
        status = cli_debug_why(call->debug, call->arguments, &limits, letter, call->report, &steps,
                               &tree);
    if (keep_answer(call, had_started, status, &steps) == LW_OK)
        lw_bytes_puts(call->out, lw_bytes_text(&tree));
    lw_bytes_free(&tree);
    return status;
}
