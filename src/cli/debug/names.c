/* What the names in an expression stand for. */
#include "cli/debug/expression.h"

#include "base/suggest.h"

const char *const cli_position_names[CLI_POSITIONS] = {"lane",   "thread",  "wave",    "group",
                                                       "moment", "group_x", "group_y", "group_z"};

static bool names_argument(const cli_launch *launch, size_t position, lw_span name) {
    const char *own = launch->arguments.items[position].name;
    const lw_parameter *parameter = cli_parameter(launch, position);
    return (own && lw_span_is(name, own)) ||
           (parameter && parameter->name && lw_span_is(name, parameter->name)) ||
           lw_span_is(name, cli_short_printf("arg%zu", position).text);
}

static cli_value argument_value(const cli_spec *spec) {
    cli_value value = cli_integer_value(0);
    if (spec->kind != CLI_SPEC_VALUE)
        return value;
    size_t size = LW_MIN(cli_layout_size(&spec->layout), sizeof value.bits);
    memcpy(&value.bits, spec->listed, size);
    value.layout = spec->layout.count == 1 ? cli_scalar_layout(spec->layout.type) : spec->layout;
    return value;
}

/* Pointers to shared memory, and values of more than 8 bytes, are not offered. */
static bool find_argument(const cli_launch *launch, lw_span name, cli_term *term) {
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const cli_binding *argument = &launch->arguments.items[i];
        if (!names_argument(launch, i, name))
            continue;
        term->buffer = argument->buffer;
        term->kind = term->buffer ? CLI_TERM_BUFFER : CLI_TERM_CONSTANT;
        term->value = argument_value(&argument->spec);
        return term->buffer || argument->spec.kind == CLI_SPEC_NULL ||
               (argument->spec.kind == CLI_SPEC_VALUE && argument->spec.layout.type &&
                cli_layout_size(&argument->spec.layout) <= sizeof(uint64_t));
    }
    return false;
}

/* The nearest earlier launch's, or else a later one's. */
static bool find_other_buffer(const cli_session *session, size_t launch, lw_span name,
                              cli_term *term) {
    for (size_t i = 1; i < session->launches.count; i++)
        if (find_argument(&session->launches.items[i <= launch ? launch - i : i], name, term) &&
            term->buffer)
            return true;
    return false;
}

static bool is_place(lw_location location, cli_term *term) {
    term->kind = CLI_TERM_PLACE;
    term->value = cli_raw_value(&location);
    return true;
}

static bool find_shared_block(cli_debug *debug, const cli_launch *launch, lw_span name,
                              cli_term *term) {
    const lw_named_location *blocks = NULL;
    size_t count = lw_symbols_shared_blocks(debug->symbols, launch->launch.kernel, &blocks);
    for (size_t i = 0; i < count; i++)
        if (lw_span_is(name, blocks[i].name))
            return is_place(blocks[i].location, term);
    return false;
}

static uint32_t shared_bytes(const cli_launch *launch) {
    uint64_t size = (uint64_t)launch->kernel.shared_bytes + launch->launch.shared_bytes;
    for (size_t i = 0; i < launch->arguments.count; i++)
        if (launch->arguments.items[i].spec.kind == CLI_SPEC_SHARED)
            size += launch->arguments.items[i].spec.layout.count;
    return (uint32_t)size;
}

static bool find_whole_memory(const cli_launch *launch, lw_span name, cli_term *term) {
    if (lw_span_is(name, "shared"))
        return is_place((lw_location){LW_IN_SHARED, .size = shared_bytes(launch)}, term);
    return lw_span_is(name, "private") &&
           is_place((lw_location){LW_IN_PRIVATE, .size = launch->kernel.private_bytes}, term);
}

static bool find_position(lw_span name, cli_term *term) {
    for (int i = 0; i < CLI_POSITIONS; i++) {
        if (lw_span_is(name, cli_position_names[i])) {
            term->kind = CLI_TERM_POSITION;
            term->operation = i;
            return true;
        }
    }
    return false;
}

static bool find_label(cli_debug *debug, uint64_t pc, lw_span name, cli_term *term) {
    lw_bytes text = {0};
    lw_bytes_append(&text, name.start, lw_span_length(name));
    lw_label label;
    bool found = lw_symbols_find_label(debug->symbols, lw_bytes_text(&text), pc, &label);
    lw_bytes_free(&text);
    if (!found)
        return false;
    lw_location location = {LW_IN_GLOBAL, .address = label.address, .size = (uint32_t)label.size};
    if (!label.in_code && label.size)
        return is_place(location, term);
    term->kind = CLI_TERM_CONSTANT;
    term->value = cli_integer_value(label.address);
    term->value.is_address = true;
    term->value.location = location;
    return true;
}

static void offer_each(const lw_named_location *list, size_t count,
                       void (*offer)(void *, const char *), void *context) {
    for (size_t i = 0; i < count; i++)
        offer(context, list[i].name);
}

void cli_each_name(cli_debug *debug, size_t launch, uint64_t pc,
                   void (*offer)(void *context, const char *name), void *context) {
    const cli_launch *own = &debug->session.launches.items[launch];
    for (size_t i = 0; i < own->arguments.count; i++)
        if (own->arguments.items[i].name)
            offer(context, own->arguments.items[i].name);
    const lw_named_location *list = NULL;
    size_t count = lw_symbols_register_names(debug->symbols, pc, &list);
    offer_each(list, count, offer, context);
    count = lw_symbols_shared_blocks(debug->symbols, own->launch.kernel, &list);
    offer_each(list, count, offer, context);
    count = lw_symbols_registers(debug->symbols, own->launch.kernel, &list);
    offer_each(list, count, offer, context);
    for (int i = 0; i < CLI_POSITIONS; i++)
        offer(context, cli_position_names[i]);
    lw_label label;
    for (size_t i = 0; lw_symbols_label_at(debug->symbols, i, &label); i++)
        offer(context, label.name);
}

static void offer_suggestion(void *context, const char *name) {
    lw_suggest_offer(context, name);
}

static lw_status refuse_name(cli_debug *debug, size_t launch, uint64_t pc, lw_span name,
                             lw_report *report) {
    if (!report)
        return LW_USAGE_ERROR;
    lw_suggestion suggestion = lw_suggest(name);
    cli_each_name(debug, launch, pc, offer_suggestion, &suggestion);
    if (suggestion.best && lw_span_is(name, suggestion.best))
        return cli_refuse(report,
                          "the argument `%s` cannot be shown; see the register that it is "
                          "loaded into",
                          suggestion.best);
    cli_refuse(report, "no register, parameter, buffer or label is called `%.*s`",
               LW_SPAN_ARGS(name));
    if (suggestion.best)
        cli_fix(report, "did you mean `%s`?", suggestion.best);
    return LW_USAGE_ERROR;
}

lw_status cli_resolve_name(cli_debug *debug, size_t launch, uint64_t pc, lw_span *text,
                           lw_report *report, cli_term *term) {
    const cli_launch *own = &debug->session.launches.items[launch];
    bool dollar = lw_scan_char(text, '$');
    const char *end = text->start;
    lw_location reg;
    bool is_register = lw_symbols_parse_register(debug->symbols, pc, &end, &reg);
    lw_span name = lw_scan_name(text);
    /* A buffer may be called `s` or `v`, but takes no range. */
    bool is_range = is_register && memchr(name.start, ':', (size_t)(end - name.start));
    if (dollar ? find_position(name, term)
               : !is_range &&
                     (find_argument(own, name, term) || find_shared_block(debug, own, name, term)))
        return LW_OK;
    if (is_register) {
        text->start = end;
        is_place(reg, term);
        return LW_OK;
    }
    if (find_position(name, term) || find_other_buffer(&debug->session, launch, name, term) ||
        find_label(debug, pc, name, term) || find_whole_memory(own, name, term))
        return LW_OK;
    return refuse_name(debug, launch, pc, name, report);
}
