/* The small steps of parsing, and reporting what goes wrong. */
#include <inttypes.h>
#include <stdio.h>

#include "base/suggest.h"
#include "isa/amd/text.h"

static void report(lw_amd_parser *parser, lw_span at, const char *fix, const char *format,
                   va_list arguments) {
    char message[320];
    if (parser->quiet)
        return;
    vsnprintf(message, sizeof message, format, arguments);
    parser->host->report(parser->host, LW_ERROR, at, message, fix);
}

bool lw_amd_fail(lw_amd_parser *parser, lw_span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(parser, at, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool lw_amd_fail_fix(lw_amd_parser *parser, lw_span at, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(parser, at, fix, format, arguments);
    va_end(arguments);
    return false;
}

lw_span lw_amd_scan_word(lw_amd_parser *parser) {
    lw_span *text = &parser->text;
    lw_scan_blanks(text);
    const char *start = text->start;
    const char *end = start;
    while (end < text->end && lw_continues_name(*end))
        end++;
    text->start = end;
    return (lw_span){start, end};
}

bool lw_amd_expected(lw_amd_parser *parser, const char *what) {
    lw_span next = lw_amd_scan_word(parser);
    if (lw_span_empty(next) && next.end < parser->text.end)
        next.end++;
    return lw_amd_fail(parser, next, "expected %s", what);
}

bool lw_amd_expect(lw_amd_parser *parser, char wanted) {
    return lw_scan_char(&parser->text, wanted) ||
           lw_amd_expected(parser, (char[]){'`', wanted, '`', 0});
}

bool lw_amd_scan_call(lw_amd_parser *parser, const char *name) {
    lw_span rest = parser->text;
    if (lw_scan_peek(&rest) != *name || !lw_span_is(lw_scan_name(&rest), name) ||
        !lw_scan_char(&rest, '('))
        return false;
    parser->text = rest;
    return true;
}

static unsigned digit_value(char c) {
    if (lw_is_digit(c))
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

/* Most numbers are a few digits on their own, which need no expression parser. */
static bool scan_plain_integer(lw_span *text, lw_expression *out) {
    const char *at = text->start;
    bool negative = at < text->end && *at == '-';
    at += negative;
    unsigned base = text->end - at > 2 && at[0] == '0' && at[1] == 'x' ? 16 : 10;
    const char *digits = at += base == 16 ? 2 : 0;
    int64_t value = 0;
    for (; at < text->end && at - digits < 10 && digit_value(*at) < base; at++)
        value = value * base + digit_value(*at);
    bool octal = base == 10 && at - digits > 1 && *digits == '0';
    if (at == digits || octal || (at < text->end && lw_continues_name(*at)))
        return false;
    lw_span rest = {at, text->end};
    char next = lw_scan_peek(&rest);
    if (next && next != ',' && next != ']' && next != ')' && next != ':' && !lw_starts_name(next))
        return false;
    *out = (lw_expression){.integer = negative ? -value : value, .text = {text->start, at}};
    text->start = at;
    return true;
}

bool lw_amd_parse_number(lw_amd_parser *parser, bool stop_at_bar, lw_expression *out) {
    lw_scan_blanks(&parser->text);
    return scan_plain_integer(&parser->text, out) ||
           parser->host->expression(parser->host, &parser->text, stop_at_bar, out);
}

bool lw_amd_parse_integer(lw_amd_parser *parser, const char *what, int64_t least, int64_t most,
                          int64_t *out) {
    lw_expression number;
    if (!lw_amd_parse_number(parser, false, &number))
        return false;
    if (number.kind != LW_INTEGER)
        return lw_amd_fail(parser, number.text, "%s must be an integer that is known by this line",
                           what);
    if (number.integer < least || number.integer > most)
        return lw_amd_fail(parser, number.text,
                           "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64, what, least,
                           most, number.integer);
    *out = number.integer;
    return true;
}

int lw_amd_find_name(lw_span name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count && !lw_span_empty(name); i++)
        if (names[i] && *names[i] == *name.start && lw_span_is(name, names[i]))
            return (int)i;
    return -1;
}

bool lw_amd_parse_name(lw_amd_parser *parser, const char *what, const char *const *names,
                       size_t count, int64_t *out) {
    lw_span name = lw_amd_scan_word(parser);
    *out = lw_amd_find_name(name, names, count);
    if (*out >= 0)
        return true;
    lw_suggestion suggestion = lw_suggest(name);
    const char *example = NULL;
    for (size_t i = count; i--;) {
        if (names[i])
            lw_suggest_offer(&suggestion, example = names[i]);
    }
    char fix[96];
    snprintf(fix, sizeof fix, suggestion.best ? "did you mean `%s`?" : "one is `%s`",
             suggestion.best ? suggestion.best : example);
    return lw_amd_fail_fix(parser, name, fix, "expected %s", what);
}
