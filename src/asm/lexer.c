/* Numbers, characters, strings and names, as llvm-mc spells them. */
#include <locale.h>

#include "asm/assembler.h"

static char char_at(const char *at, const char *end) {
    return (char)(at < end ? *at : 0);
}

/* 99 for what is no digit in any base. */
static unsigned digit_value(char c) {
    if (lw_is_digit(c))
        return (unsigned)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 99;
}

static lw_span whole_word(const char *start, const char *end) {
    const char *at = start;
    while (at < end && lw_continues_name(*at))
        at++;
    return (lw_span){start, at};
}

/* In the C locale, whichever one the host program has set. */
static bool read_real(lw_span *text, size_t size, uint64_t *bits) {
    char copy[512] = {0};
    memcpy(copy, text->start, LW_MIN(lw_span_length(*text), sizeof copy - 1));
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        abort();
    char *end = NULL;
    *bits = 0;
    if (size == sizeof(float))
        memcpy(bits, &(float){strtof_l(copy, &end, locale)}, size);
    else
        memcpy(bits, &(double){strtod_l(copy, &end, locale)}, size);
    freelocale(locale);
    text->start += end - copy;
    return end != copy;
}

static bool end_number(lw_assembler *as, lw_span *text, const char *start) {
    if (!lw_continues_name(char_at(text->start, text->end)))
        return true;
    lw_span word = {start, whole_word(text->start, text->end).end};
    lw_asm_error(as, word, "`%.*s` is not a number", LW_SPAN_ARGS(word));
    if (*start == '0' && lw_is_digit(*text->start) && lw_is_digit(start[1]))
        lw_asm_fix(as, "a leading zero makes it octal; remove the zero");
    return false;
}

static unsigned take_base(lw_span *text) {
    if (*text->start != '0' || lw_span_length(*text) < 2)
        return 10;
    char marker = (char)(text->start[1] | 0x20);
    unsigned base = marker == 'x' ? 16 : 2;
    if ((marker == 'x' || marker == 'b') &&
        digit_value(char_at(text->start + 2, text->end)) < base) {
        text->start += 2;
        return base;
    }
    return lw_is_digit(text->start[1]) ? 8 : 10;
}

/* C's U, L and LL mean nothing here. */
static void skip_suffix(lw_span *text) {
    text->start += (char_at(text->start, text->end) | 0x20) == 'u';
    for (int i = 0; i < 2; i++)
        text->start += (char_at(text->start, text->end) | 0x20) == 'l';
}

bool lw_asm_number(lw_assembler *as, lw_span *text, lw_number *out) {
    const char *start = text->start;
    unsigned base = take_base(text);
    const char *at = text->start;
    uint64_t value = 0;
    bool overflow = false;
    for (unsigned digit; at < text->end && (digit = digit_value(*at)) < base; at++) {
        overflow |= __builtin_mul_overflow(value, base, &value);
        overflow |= __builtin_add_overflow(value, digit, &value);
    }
    *out = (lw_number){.integer = value};
    text->start = at;
    char next = char_at(at, text->end);
    if (!overflow && !lw_continues_name(next))
        return true;
    if ((base == 10 && (next == '.' || (next | 0x20) == 'e')) ||
        (base == 16 && (next == '.' || (next | 0x20) == 'p'))) {
        text->start = start;
        out->kind = LW_NUMBER_REAL;
        read_real(text, sizeof(double), &out->integer);
        memcpy(&out->real, &out->integer, sizeof out->real);
    } else if (overflow) {
        return lw_asm_error(as, (lw_span){start, at}, "this number needs more than 64 bits");
    } else if (base == 10 && (next == 'b' || next == 'f')) {
        out->kind = next == 'b' ? LW_NUMBER_BACKWARD : LW_NUMBER_FORWARD;
        text->start++;
    } else {
        skip_suffix(text);
    }
    return end_number(as, text, start);
}

bool lw_asm_real(lw_assembler *as, lw_span *text, size_t size, uint64_t *bits) {
    bool negative = lw_scan_char(text, '-');
    if (!negative)
        lw_scan_char(text, '+');
    char first = lw_scan_peek(text);
    const char *start = text->start;
    if (!lw_continues_name(first) || !read_real(text, size, bits))
        return lw_asm_expected(as, *text, "a real number");
    if ((first | 0x20) == 'n') /* llvm-mc's NaN has every bit of the fraction set */
        *bits = lw_low_bits((unsigned)size * 8 - 1);
    *bits |= (uint64_t)negative << (size * 8 - 1);
    return end_number(as, text, start);
}

const char *lw_skip_quoted(const char *at, const char *end) {
    if (*at == '\'') {
        const char *close = at + (char_at(at + 1, end) == '\\' ? 3 : 2);
        bool closed = close < end && *close == '\'' && close[-1] != '\n';
        return closed ? close + 1 : at + 1;
    }
    for (const char *c = at + 1; c < end && *c != '\n'; c++) {
        if (*c == '"')
            return c + 1;
        c += *c == '\\' && char_at(c + 1, end) != '\n' && c + 1 < end;
    }
    return at + 1;
}

static char simple_escape(char letter) {
    static const char letters[] = "bfnrt";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return (char)(found ? "\b\f\n\r\t"[found - letters] : letter);
}

bool lw_asm_character(lw_assembler *as, lw_span *text, int64_t *out) {
    const char *end = lw_skip_quoted(text->start, text->end);
    if (end == text->start + 1)
        return lw_asm_expected(as, *text, "one character between single quotes");
    *out = (uint8_t)(text->start[1] == '\\' ? simple_escape(text->start[2]) : text->start[1]);
    text->start = end;
    return true;
}

/* Gives what is between the quotes. */
static bool take_quoted(lw_assembler *as, lw_span *text, lw_span *out) {
    if (lw_scan_peek(text) != '"')
        return lw_asm_expected(as, *text, "a string in double quotes");
    const char *end = lw_skip_quoted(text->start, text->end);
    if (end == text->start + 1)
        return lw_asm_error(as, *text, "this string has no closing quote");
    *out = (lw_span){text->start + 1, end - 1};
    text->start = end;
    return true;
}

/* `text` starts just past the backslash. */
static bool take_escape(lw_assembler *as, lw_span *text, lw_bytes *out) {
    const char *start = text->start - 1;
    char letter = *text->start;
    bool hex = (letter | 0x20) == 'x';
    unsigned base = hex ? 16 : 8;
    unsigned value = 0;
    size_t digits = 0;
    text->start += hex;
    for (; (hex || digits < 3) && digit_value(char_at(text->start, text->end)) < base; digits++)
        value = value * base + digit_value(*text->start++);
    if (!digits && !hex) {
        text->start++;
        value = (uint8_t)simple_escape(letter);
        digits = value != (uint8_t)letter || letter == '"' || letter == '\\';
    }
    if (!digits || (!hex && value > UINT8_MAX))
        return lw_asm_error(as, (lw_span){start, text->start}, "unknown escape in a string");
    lw_bytes_putc(out, (char)value);
    return true;
}

bool lw_asm_string(lw_assembler *as, lw_span *text, lw_bytes *out) {
    lw_span inside = {0};
    if (!take_quoted(as, text, &inside))
        return false;
    while (!lw_span_empty(inside)) {
        char c = *inside.start++;
        if (c != '\\')
            lw_bytes_putc(out, c);
        else if (!take_escape(as, &inside, out))
            return false;
    }
    return true;
}

bool lw_asm_name(lw_assembler *as, lw_span *text, lw_span *out) {
    lw_span before = *text;
    *out = lw_scan_name(text);
    if (lw_span_empty(*out) && lw_scan_peek(text) == '"' && !take_quoted(as, text, out))
        return false;
    return !lw_span_empty(*out) || lw_asm_expected(as, before, "a name");
}

bool lw_asm_comma(lw_assembler *as, lw_span *text) {
    return lw_scan_char(text, ',') || lw_asm_expected(as, *text, "a comma");
}

bool lw_asm_nothing_more(lw_assembler *as, lw_span text) {
    text = lw_span_trim(text);
    if (lw_span_empty(text))
        return true;
    lw_asm_error(as, text, "expected the end of the line");
    return *text.start == '#' && lw_asm_fix(as, "start a comment with `;` or `//`");
}
