#include "cli/data/spec.h"

#include "base/suggest.h"
#include "cli/options.h"

typedef struct spec_parser {
    const char *text;
    lw_arena *arena;
    lw_report *report;
    cli_spec *spec;
} spec_parser;

/* `fix` may be NULL. */
static LW_PRINTF(3) lw_status
    refuse(const spec_parser *parser, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = lw_arena_vprintf(parser->arena, format, arguments);
    va_end(arguments);
    lw_report_fail(parser->report, LW_USAGE_ERROR, NULL, "in `%.60s%s`, %s", parser->text,
                   strlen(parser->text) > 60 ? "..." : "", reason);
    if (fix)
        cli_fix(parser->report, "%s", fix);
    return LW_USAGE_ERROR;
}

/* Takes the text up to the separator, and the separator. */
static lw_span take_item(lw_span *text, char separator) {
    const char *end = memchr(text->start, separator, lw_span_length(*text));
    lw_span item = {text->start, end ? end : text->end};
    text->start = end ? end + 1 : text->end;
    return lw_span_trim(item);
}

static size_t count_items(lw_span text, char separator) {
    size_t count = 1;
    for (const char *at = text.start; at < text.end; at++)
        count += *at == separator;
    return count;
}

static const char *meant(const spec_parser *parser, const lw_suggestion *suggestion,
                         const char *otherwise) {
    return suggestion->best ? lw_arena_printf(parser->arena, "did you mean `%s`?", suggestion->best)
                            : otherwise;
}

static lw_status parse_list(const spec_parser *parser, lw_span text) {
    cli_spec *spec = parser->spec;
    lw_type type = spec->layout.type;
    size_t size = lw_type_size(type);
    spec->contents = CLI_LISTED;
    spec->listed_count = count_items(text, ',');
    uint8_t *elements = lw_arena_allocate(parser->arena, spec->listed_count * size);
    spec->listed = elements;
    for (size_t i = 0; i < spec->listed_count; i++) {
        lw_span item = take_item(&text, ',');
        uint64_t element = 0;
        if (lw_span_empty(item))
            return refuse(parser, NULL, "a value is missing");
        const char *fault = cli_parse_element(type, item, &element);
        if (fault) {
            lw_suggestion word = lw_suggest(item);
            lw_suggest_offer(&word, "iota");
            lw_suggest_offer(&word, "random");
            return refuse(parser, spec->kind == CLI_SPEC_ARRAY ? meant(parser, &word, NULL) : NULL,
                          "`%.*s` %s (the type is %s)", LW_SPAN_ARGS(item), fault,
                          lw_type_name(type));
        }
        memcpy(elements + i * size, &element, size);
    }
    return LW_OK;
}

static lw_status parse_value(const spec_parser *parser, lw_span text) {
    if (lw_span_is(text, "iota") || lw_span_is(text, "random"))
        return refuse(parser, "give the buffer a shape, as in `f32[256]:iota`",
                      "`%s` fills a buffer, not a value", text.start);
    lw_status status = parse_list(parser, text);
    cli_add_dimension(&parser->spec->layout, parser->spec->listed_count);
    return status;
}

static lw_status parse_contents(const spec_parser *parser, lw_span text) {
    cli_spec *spec = parser->spec;
    lw_span rest = text;
    lw_span word = take_item(&rest, ':');
    if (lw_span_is(text, "iota")) {
        spec->contents = CLI_IOTA;
        return LW_OK;
    }
    if (lw_span_is(word, "random")) {
        spec->contents = CLI_RANDOM;
        spec->has_seed = word.end != text.end;
        if (spec->has_seed && !cli_parse_unsigned(rest, &spec->seed))
            return refuse(parser, NULL, "the seed is not a whole number");
        return LW_OK;
    }
    if (parse_list(parser, text) != LW_OK)
        return LW_USAGE_ERROR;
    if (spec->layout.count % spec->listed_count)
        return refuse(parser, "give one value, all of them, or a pattern that repeats to the end",
                      "%zu values do not fill %zu elements", spec->listed_count,
                      spec->layout.count);
    return LW_OK;
}

static lw_status parse_dimensions(const spec_parser *parser, lw_span text, char separator) {
    for (size_t left = count_items(text, separator); left; left--) {
        lw_span item = take_item(&text, separator);
        uint64_t length = 0;
        if (!cli_parse_unsigned(item, &length))
            return refuse(parser, "a shape looks like `f32[480,640]` or `f32x480x640`",
                          "`%.*s` is not a length", LW_SPAN_ARGS(item));
        if (!length)
            return refuse(parser, "`null` is a null pointer", "a length is 0");
        if (!cli_add_dimension(&parser->spec->layout, length))
            return refuse(parser, NULL, "the shape is too large");
    }
    return LW_OK;
}

/* `[2,3]` or `x2x3`. */
static lw_status parse_shape(const spec_parser *parser, lw_span text) {
    if (lw_scan_char(&text, 'x'))
        return parse_dimensions(parser, text, 'x');
    if (!lw_scan_char(&text, '[') || lw_span_empty(text) || text.end[-1] != ']')
        return refuse(parser, "a buffer looks like `f32[480,640]` or `f32[256]:iota`",
                      "the shape does not end with `]`");
    text.end--;
    return parse_dimensions(parser, text, ',');
}

static lw_status parse_shared(const spec_parser *parser, lw_span size) {
    parser->spec->kind = CLI_SPEC_SHARED;
    if (lw_span_empty(size))
        return refuse(parser, "write `shared[BYTES]`", "the size is missing");
    return lw_scan_char(&size, ':') ? parse_dimensions(parser, size, ',')
                                    : parse_shape(parser, size);
}

static lw_status parse_bytes(const spec_parser *parser, const char *hex) {
    size_t count = strlen(hex) / 2;
    if (!count || hex[2 * count] || hex[strspn(hex, "0123456789abcdefABCDEF")])
        return refuse(parser, "give them in memory order: `bytes:01000000` is u32:1",
                      "each byte needs two hexadecimal digits");
    uint8_t *bytes = lw_arena_allocate(parser->arena, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    parser->spec->contents = CLI_LISTED;
    parser->spec->listed = bytes;
    parser->spec->listed_count = count;
    cli_add_dimension(&parser->spec->layout, count);
    return LW_OK;
}

static lw_status refuse_type(const spec_parser *parser, lw_span name) {
    static const char *const elsewhere[][2] = {
        {"float", "f32"}, {"float32", "f32"}, {"double", "f64"}, {"float64", "f64"},
        {"half", "f16"},  {"float16", "f16"}, {"int", "i32"},    {"int32", "i32"},
        {"uint", "u32"},  {"uint32", "u32"},  {"uint8", "u8"},   {"local", "shared"},
    };
    if (strpbrk(parser->text, "./") && !strpbrk(parser->text, ":["))
        return refuse(parser, lw_arena_printf(parser->arena, "write `@%s`", parser->text),
                      "a file's name needs `@` before it");
    lw_suggestion suggestion = lw_suggest(name);
    for (int type = LW_TYPE_F64; type >= LW_TYPE_UNKNOWN; type--)
        lw_suggest_offer(&suggestion, lw_type_name((lw_type)type));
    lw_suggest_offer(&suggestion, "shared");
    lw_suggest_offer(&suggestion, "null");
    for (size_t i = 0; i < LW_COUNT(elsewhere); i++)
        if (lw_span_is(name, elsewhere[i][0]))
            suggestion.best = elsewhere[i][1];
    return refuse(
        parser,
        meant(parser, &suggestion, "the types are u8 to u64, i8 to i64, f16, bf16, f32 and f64"),
        "`%.*s` is not a type", LW_SPAN_ARGS(name));
}

static lw_status parse_typed(const spec_parser *parser) {
    const char *text = parser->text;
    lw_span name = {text, text + strcspn(text, "[:x")};
    const char *colon = strchrnul(text, ':');
    if (lw_span_is(name, "shared"))
        return parse_shared(parser, lw_span_of(name.end));
    if (lw_span_is(name, "bytes") && *name.end == ':')
        return parse_bytes(parser, colon + 1);
    cli_spec *spec = parser->spec;
    spec->layout.type = lw_type_from_name(name.start, lw_span_length(name));
    if (!spec->layout.type)
        return refuse_type(parser, name);
    if (!*name.end)
        return refuse(parser, "a value looks like `f32:1.5`, and a buffer like `f32[256]`",
                      "a value or a shape must follow the type");
    if (name.end == colon)
        return parse_value(parser, lw_span_of(colon + 1));
    spec->kind = CLI_SPEC_ARRAY;
    lw_status status = parse_shape(parser, (lw_span){name.end, colon});
    return status == LW_OK && *colon ? parse_contents(parser, lw_span_of(colon + 1)) : status;
}

static bool starts_like_number(const char *text) {
    lw_span first = {text, strchrnul(text, ',')};
    return lw_is_digit(*text) || *text == '-' || *text == '+' ||
           (*text == '.' && lw_is_digit(text[1])) || lw_span_is(first, "inf") ||
           lw_span_is(first, "nan");
}

lw_status cli_parse_spec(const char *text, lw_type implied, lw_arena *arena, lw_report *report,
                         cli_spec *spec) {
    *spec = (cli_spec){.layout = cli_scalar_layout(LW_TYPE_UNKNOWN)};
    spec_parser parser = {text, arena, report, spec};
    if (!*text)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "nothing follows `=`");
    if (*text == '@' || *text == '%') {
        spec->kind = *text == '@' ? CLI_SPEC_FILE : CLI_SPEC_EARLIER;
        spec->name = text + 1;
        return text[1] ? LW_OK : refuse(&parser, NULL, "the name is missing");
    }
    if (strcmp(text, "null") == 0) {
        spec->kind = CLI_SPEC_NULL;
        return LW_OK;
    }
    if (!starts_like_number(text))
        return parse_typed(&parser);
    spec->layout.type = implied;
    if (!implied)
        return refuse(&parser, "write a type first, as in `u32:5`, `f32:1.5` or `f32[256]`",
                      "the type is missing");
    return parse_value(&parser, lw_span_of(text));
}
