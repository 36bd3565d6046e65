/* Places in the code: finding those that a user names, and saying where the kernel has stopped. */
#include "cli/debug/inside.h"

#include <limits.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/debug/past.h"

static lw_status find_address(cli_debug *debug, const char *expression, lw_report *report,
                              uint64_t *address) {
    cli_value value;
    lw_label function;
    if (cli_debug_evaluate(debug, expression, report, &value) != LW_OK)
        return LW_USAGE_ERROR;
    *address = value.bits;
    if (!lw_symbols_function(debug->symbols, *address, &function))
        return cli_refuse(report, "there is no code at 0x%" PRIx64, *address);
    uint64_t before = lw_symbols_back(debug->symbols, *address, 1);
    lw_decoded decoded;
    if (before != *address && lw_symbols_decode(debug->symbols, before, &decoded, NULL) &&
        before + decoded.size != *address)
        return cli_refuse(report, "0x%" PRIx64 " is inside the instruction at 0x%" PRIx64, *address,
                          before);
    return LW_OK;
}

static lw_status find_label(cli_debug *debug, const char *name, lw_report *report,
                            uint64_t *address) {
    lw_label label;
    if (lw_symbols_find_label(debug->symbols, name, cli_debug_pc(debug), &label)) {
        *address = label.address;
        return label.in_code ? LW_OK : cli_refuse(report, "`%s` is data, not code", name);
    }
    lw_suggestion suggestion = lw_suggest(lw_span_of(name));
    for (size_t i = 0; lw_symbols_label_at(debug->symbols, i, &label); i++)
        lw_suggest_offer(&suggestion, label.name);
    cli_refuse(report, "there is no label `%s`", name);
    if (suggestion.best)
        cli_fix(report, "did you mean `%s`?", suggestion.best);
    else
        cli_fix(report, "give a LINE, FILE:LINE, LABEL or *ADDRESS");
    return LW_USAGE_ERROR;
}

/* A wave may stand in an included file, but a bare line number means the kernel's own. */
static const char *kernel_file(const cli_debug *debug) {
    const char *main_file = lw_symbols_find_file(debug->symbols, debug->session.path);
    lw_place entry = lw_symbols_place(
        debug->symbols, lw_symbols_entry(debug->symbols, cli_debug_launch(debug)->launch.kernel));
    return entry.line ? (main_file && !entry.text ? main_file : entry.file) : main_file;
}

static lw_status find_numbered_line(cli_debug *debug, const char *where, const char *digits,
                                    uint64_t number, lw_report *report, lw_place *place) {
    *place = (lw_place){.file = kernel_file(debug)};
    if (digits != where && digits[-1] != ':') {
        lw_place now = lw_symbols_place(debug->symbols, cli_debug_pc(debug));
        place->file = now.line ? now.file : NULL;
        number = *where == '+' ? now.line + number : now.line - LW_MIN(number, now.line - 1);
    } else if (digits != where) {
        lw_bytes name = {0};
        lw_bytes_append(&name, where, (size_t)(digits - 1 - where));
        place->file = lw_symbols_find_file(debug->symbols, lw_bytes_text(&name));
        if (!place->file)
            cli_refuse(report, "no code comes from a file called `%s`", lw_bytes_text(&name));
        lw_bytes_free(&name);
        if (!place->file)
            return LW_USAGE_ERROR;
    }
    if (!place->file) {
        cli_refuse(report, "this code has no source lines");
        cli_fix(report, "give a LABEL or *ADDRESS, or build it with -g");
        return LW_USAGE_ERROR;
    }
    place->line = (uint32_t)LW_MIN(number, INT32_MAX);
    return number ? LW_OK : cli_refuse(report, "lines are counted from 1");
}

/* Gives a line, or else an address. */
static lw_status find_place(cli_debug *debug, const char *where, lw_report *report, lw_place *line,
                            uint64_t *address) {
    *line = (lw_place){0};
    *address = cli_debug_pc(debug);
    if (!*where)
        return LW_OK;
    if (*where == '*')
        return find_address(debug, where + 1, report, address);
    const char *colon = strrchr(where, ':');
    const char *digits = colon ? colon + 1 : where + (*where == '+' || *where == '-');
    uint64_t number = 0;
    if (strncmp(where, "0x", 2) != 0 && cli_parse_unsigned(lw_span_of(digits), &number))
        return find_numbered_line(debug, where, digits, number, report, line);
    if (!colon && (lw_is_digit(*where) || strchr(where, '+')))
        return find_address(debug, where, report, address);
    return find_label(debug, colon ? digits : where, report, address);
}

lw_status cli_debug_find_line(cli_debug *debug, const char *where, lw_report *report,
                              lw_place *place) {
    uint64_t address = 0;
    lw_status status = find_place(debug, where, report, place, &address);
    if (status == LW_OK && !place->line)
        *place = lw_symbols_place(debug->symbols, address);
    return status;
}

lw_status cli_debug_find_code(cli_debug *debug, const char *where, lw_report *report,
                              cli_addresses *addresses) {
    lw_place place;
    uint64_t address = 0;
    if (find_place(debug, where, report, &place, &address) != LW_OK)
        return LW_USAGE_ERROR;
    const uint64_t *found = &address;
    size_t count =
        place.line ? lw_symbols_line_addresses(debug->symbols, place.file, &place.line, &found) : 1;
    for (size_t i = 0; i < count; i++)
        LW_PUSH(*addresses, found[i]);
    return count ? LW_OK
                 : cli_refuse(report, "there is no code at or after line %u of %s", place.line,
                              place.file);
}

void cli_debug_put(const cli_debug *debug, const char *style, const char *text, lw_bytes *out) {
    if (debug->colour && style)
        lw_bytes_printf(out, "%s%s\033[0m", style, text);
    else
        lw_bytes_puts(out, text);
}

bool cli_line_says_it_all(const lw_decoded *decoded, const lw_place *place) {
    return decoded->is_line && place->text && place->text[strcspn(place->text, "\\;")] != '\\';
}

/* A compiler records whole paths. */
static const char *from_here(const char *path) {
    char here[PATH_MAX];
    size_t length = *path == '/' && getcwd(here, sizeof here) ? strlen(here) : 0;
    return length && strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

void cli_debug_print_place(const cli_debug *debug, uint64_t address, lw_bytes *out) {
    lw_place place = lw_symbols_place(debug->symbols, address);
    lw_bytes text = {0};
    if (place.line)
        lw_bytes_printf(&text, "%s:%u", from_here(place.file), place.line);
    else if (place.symbol)
        lw_bytes_printf(&text, "%s+0x%" PRIx64, place.symbol, place.offset);
    else
        lw_bytes_printf(&text, "0x%" PRIx64, address);
    cli_debug_put(debug, CLI_PLACE, lw_bytes_text(&text), out);
    lw_bytes_free(&text);
}

uint32_t cli_debug_print_instruction(cli_debug *debug, uint64_t address, bool with_bytes,
                                     lw_bytes *out) {
    lw_decoded decoded = {0};
    lw_bytes text = {0};
    lw_wave_info wave;
    if (!lw_symbols_decode(debug->symbols, address, &decoded, &text))
        return 0;
    bool here = cli_debug_focused(debug, &wave) && !wave.ended && wave.pc == address;
    lw_bytes_printf(
        out, "%s 0x%" PRIx64 " %-8s ", here ? "=>" : "  ", address,
        cli_short_printf("<+%" PRIu64 ">:", lw_symbols_place(debug->symbols, address).offset).text);
    for (uint32_t i = 0; with_bytes && i < LW_MAX(decoded.size, 12); i++)
        lw_bytes_puts(out,
                      i < decoded.size ? cli_short_printf("%02x ", decoded.bytes[i]).text : "   ");
    lw_bytes_printf(out, "%s\n", lw_bytes_text(&text));
    lw_bytes_free(&text);
    return decoded.size;
}

void cli_debug_print_line(cli_debug *debug, uint64_t pc, lw_bytes *out) {
    lw_place place = lw_symbols_place(debug->symbols, pc);
    lw_decoded decoded;
    if (place.text)
        lw_bytes_printf(out, "%-7u %s\n", place.line, place.text);
    if (lw_symbols_decode(debug->symbols, pc, &decoded, NULL) &&
        !cli_line_says_it_all(&decoded, &place))
        cli_debug_print_instruction(debug, pc, false, out);
}

static void print_cause_of_halt(const cli_debug *debug, lw_bytes *out) {
    const lw_halt *halt = &debug->halt;
    const cli_point *point = cli_debug_find_point(debug, halt->point);
    switch (halt->reason) {
    case LW_HALT_BREAKPOINT:
        lw_bytes_printf(out, "%s %u, ",
                        debug->halt_was_temporary ? "Temporary breakpoint" : "Breakpoint",
                        halt->point);
        break;
    case LW_HALT_WATCHPOINT:
        lw_bytes_printf(out, "Watchpoint %u (%s), ", halt->point, point ? point->watched : "gone");
        break;
    case LW_HALT_FINDING: lw_bytes_puts(out, "Stopped by a finding, "); break;
    case LW_HALT_FAULT: lw_bytes_puts(out, "Cannot go on, "); break;
    case LW_HALT_INTERRUPTED: lw_bytes_puts(out, "Interrupted, "); break;
    case LW_HALT_WAVE_ENDED:
        lw_bytes_puts(out, cli_same_wave(halt->wave, debug->wave) ? "" : "The wave ended; now in ");
        break;
    case LW_HALT_START:
        if (debug->session.launches.count > 1)
            lw_bytes_printf(out, "Start of launch %zu, ", debug->launch + 1);
        else
            lw_bytes_puts(out, "Start of the launch, ");
        break;
    default: break;
    }
}

void cli_debug_print_reason(cli_debug *debug, lw_bytes *out) {
    lw_wave_info wave;
    if (!cli_debug_focused(debug, &wave)) {
        const char *name = cli_debug_launch(debug)->kernel.name;
        if (debug->session.launches.count > 1)
            lw_bytes_printf(out, "Launch %zu (%s) ended", debug->launch + 1, name);
        else
            lw_bytes_printf(out, "%s ended", name);
        if (!cli_debug_on_card(debug))
            lw_bytes_printf(out, " after %" PRIu64 " wave instructions",
                            lw_debug_moment(debug->engine));
        lw_bytes_putc(out, '.');
        return;
    }
    /* Once the focus has moved on, the halt's reason would mislead. */
    bool concerned =
        cli_same_wave(debug->halt.wave, debug->wave) || debug->halt.reason == LW_HALT_WAVE_ENDED;
    if (concerned)
        print_cause_of_halt(debug, out);
    lw_bytes_puts(out, cli_debug_wave_text(debug, debug->wave).text);
    if (concerned && debug->halt_has_lane)
        lw_bytes_printf(out, ", lane %u", debug->lane);
    lw_bytes_puts(out, wave.ended ? ", has ended" : wave.at_barrier ? ", waiting at " : ", at ");
    if (!wave.ended)
        cli_debug_print_place(debug, wave.pc, out);
}

void cli_debug_print_halt(cli_debug *debug, lw_bytes *out) {
    lw_bytes_puts(out, lw_bytes_text(&debug->notices));
    for (size_t i = 0; i < lw_report_count(debug->news); i++)
        lw_finding_format(lw_report_finding(debug->news, i), debug->colour, out);
    cli_debug_print_reason(debug, out);
    lw_bytes_putc(out, '\n');
    const cli_point *point = cli_debug_find_point(debug, debug->halt.point);
    if (debug->halt.reason == LW_HALT_WATCHPOINT && point) {
        cli_write write = {debug->halt.write, debug->launch, point->location};
        lw_bytes_puts(out, "Written at ");
        cli_debug_print_write(debug, &write, 0, out);
        lw_bytes_putc(out, '\n');
    }
    lw_wave_info wave;
    if (cli_debug_focused(debug, &wave) && !wave.ended)
        cli_debug_print_line(debug, wave.pc, out);
}
