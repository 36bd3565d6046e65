/* A stretch of text that belongs to someone else, and the steps to scan one. */
#ifndef LW_BASE_SPAN_H
#define LW_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct lw_span {
    const char *start, *end;
} lw_span;

/* The arguments for printf's "%.*s". */
#define LW_SPAN_ARGS(span) (int)lw_span_length(span), (span).start

static inline lw_span lw_span_of_bytes(const void *bytes, size_t size) {
    return (lw_span){bytes, (const char *)bytes + size};
}

static inline lw_span lw_span_of(const char *string) {
    return (lw_span){string, string + strlen(string)};
}

static inline size_t lw_span_length(lw_span span) {
    return (size_t)(span.end - span.start);
}

static inline bool lw_span_empty(lw_span span) {
    return span.start == span.end;
}

static inline bool lw_span_starts_with(lw_span span, const char *prefix) {
    size_t length = strlen(prefix);
    return lw_span_length(span) >= length && (!length || memcmp(span.start, prefix, length) == 0);
}

static inline bool lw_span_is(lw_span span, const char *string) {
    return lw_span_length(span) == strlen(string) && lw_span_starts_with(span, string);
}

static inline bool lw_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

static inline bool lw_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool lw_starts_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' || c == '$';
}

static inline bool lw_continues_name(char c) {
    static const bool in_names[256] = {['a' ... 'z'] = true, ['A' ... 'Z'] = true,
                                       ['0' ... '9'] = true, ['_'] = true,
                                       ['.'] = true,         ['$'] = true};
    return in_names[(unsigned char)c];
}

/* Each lw_scan_ function first skips blanks, and takes what it matches off the front of `text`. */
static inline void lw_scan_blanks(lw_span *text) {
    while (text->start < text->end && lw_is_space(*text->start))
        text->start++;
}

/* The next character, which stays; 0 at the end. */
static inline char lw_scan_peek(lw_span *text) {
    lw_scan_blanks(text);
    return (char)(text->start < text->end ? *text->start : 0);
}

static inline bool lw_scan_char(lw_span *text, char wanted) {
    if (lw_scan_peek(text) != wanted)
        return false;
    text->start++;
    return true;
}

/* Empty if no name is next. */
static inline lw_span lw_scan_name(lw_span *text) {
    bool found = lw_starts_name(lw_scan_peek(text));
    const char *start = text->start;
    const char *end = start;
    while (found && end < text->end && lw_continues_name(*end))
        end++;
    text->start = end;
    return (lw_span){start, end};
}

static inline lw_span lw_span_trim(lw_span span) {
    lw_scan_blanks(&span);
    while (span.end > span.start && lw_is_space(span.end[-1]))
        span.end--;
    return span;
}

#endif
