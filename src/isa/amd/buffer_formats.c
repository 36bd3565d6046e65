/* The formats of typed buffers. They are numbered from 1: each layout in turn, with each kind of
 * number that it allows. */
#include "isa/amd/text.h"

static const char *const numbers[] = {"UNORM", "SNORM", "USCALED", "SSCALED",
                                      "UINT",  "SINT",  "FLOAT"};

enum { NORM = 0x03, SCALED = 0x0c, INT = 0x30, FLOAT = 0x40, FIXED = NORM | SCALED | INT };

static const struct layout {
    const char *name;
    uint8_t numbers;
} layouts[] = {
    {"8", FIXED},
    {"16", FIXED | FLOAT},
    {"8_8", FIXED},
    {"32", INT | FLOAT},
    {"16_16", FIXED | FLOAT},
    {"10_11_11", FLOAT},
    {"11_11_10", FLOAT},
    {"10_10_10_2", NORM | INT},
    {"2_10_10_10", FIXED},
    {"8_8_8_8", FIXED},
    {"32_32", INT | FLOAT},
    {"16_16_16_16", FIXED | FLOAT},
    {"32_32_32", INT | FLOAT},
    {"32_32_32_32", INT | FLOAT},
};

/* False if the format has no name. */
static bool split_format(uint32_t format, const char **layout, const char **number) {
    for (size_t i = 0; i < LW_COUNT(layouts); i++) {
        for (unsigned left = layouts[i].numbers; left; left &= left - 1) {
            *layout = layouts[i].name;
            *number = numbers[lw_first_bit(left)];
            if (format-- == 1)
                return true;
        }
    }
    return false;
}

char *lw_amd_put_buffer_format(char *out, uint32_t format) {
    const char *layout;
    const char *number;
    if (!format)
        return lw_amd_put(out, "[BUF_FMT_INVALID]");
    if (!split_format(format, &layout, &number))
        return lw_amd_put_decimal(out, (int32_t)format);
    out = lw_amd_put(lw_amd_put(out, "[BUF_FMT_"), layout);
    return lw_amd_put(lw_amd_put(lw_amd_put(out, "_"), number), "]");
}

/* 0 if there is no such format. */
static uint32_t join_format(lw_span layout, lw_span number) {
    uint32_t format = 1;
    for (size_t i = 0; i < LW_COUNT(layouts); i++) {
        bool matches = lw_span_is(layout, layouts[i].name);
        for (unsigned left = layouts[i].numbers; left; left &= left - 1, format++)
            if (matches && lw_span_is(number, numbers[lw_first_bit(left)]))
                return format;
    }
    return 0;
}

static bool strip(lw_span *name, const char *prefix) {
    if (!lw_span_starts_with(*name, prefix))
        return false;
    name->start += strlen(prefix);
    return true;
}

/* Older chips name the layout and the kind of number apart, in either order. */
static uint32_t scan_split_format(lw_amd_parser *parser, lw_span name) {
    lw_span layout = {0};
    lw_span number = {0};
    for (;; name = lw_amd_scan_word(parser)) {
        if (!layout.start && strip(&name, "BUF_DATA_FORMAT_"))
            layout = name;
        else if (!number.start && strip(&name, "BUF_NUM_FORMAT_"))
            number = name;
        else
            return 0;
        if (!lw_scan_char(&parser->text, ','))
            return join_format(layout.start ? layout : lw_span_of(layouts[0].name),
                               number.start ? number : lw_span_of(numbers[0]));
    }
}

bool lw_amd_parse_buffer_format(lw_amd_parser *parser, int64_t *out) {
    lw_span name = lw_amd_scan_word(parser);
    const char *start = name.start;
    bool invalid = lw_span_is(name, "BUF_FMT_INVALID");
    if (strip(&name, "BUF_FMT_")) {
        const char *last = memrchr(name.start, '_', lw_span_length(name));
        *out = last ? join_format((lw_span){name.start, last}, (lw_span){last + 1, name.end}) : 0;
    } else {
        *out = scan_split_format(parser, name);
    }
    if (!*out && !invalid)
        return lw_amd_fail_fix(parser, (lw_span){start, parser->text.start},
                               "one is `BUF_FMT_32_32_FLOAT`", "%s has no such buffer format",
                               parser->host->target.chip->name);
    return lw_amd_expect(parser, ']');
}
