/* From names to places: which parameter each --arg fills, and which buffer each name means. */
#include <unistd.h>

#include "base/suggest.h"
#include "cli/launch/session.h"

enum { MOST_ARGUMENTS = 4096 };

#define NOWHERE SIZE_MAX

typedef struct binder {
    cli_session *session;
    cli_launch *launch;
    lw_report *report;
} binder;

/* N in `argN`, or NOWHERE. */
static size_t position_in_name(lw_span name) {
    uint64_t position = 0;
    bool positional = lw_span_starts_with(name, "arg") &&
                      cli_parse_unsigned((lw_span){name.start + 3, name.end}, &position);
    return positional && position < MOST_ARGUMENTS ? position : NOWHERE;
}

static size_t find_argument(const cli_launch *launch, lw_span name) {
    if (position_in_name(name) != NOWHERE)
        return position_in_name(name);
    for (size_t i = 0; i < launch->arguments.count; i++)
        if (launch->arguments.items[i].name && lw_span_is(name, launch->arguments.items[i].name))
            return i;
    return NOWHERE;
}

static cli_buffer *find_buffer_in(const cli_launch *launches, size_t count, lw_span name) {
    while (count--) {
        size_t position = find_argument(&launches[count], name);
        const cli_bindings *arguments = &launches[count].arguments;
        if (position < arguments->count && arguments->items[position].buffer)
            return arguments->items[position].buffer;
    }
    return NULL;
}

cli_buffer *cli_find_buffer(const cli_session *session, lw_span name) {
    return find_buffer_in(session->launches.items, session->launches.count, name);
}

static cli_buffer *find_earlier_buffer(const cli_session *session, const char *name) {
    return find_buffer_in(session->launches.items, session->launches.count - 1, lw_span_of(name));
}

static lw_status refuse_buffer_name(const binder *bind, lw_span name) {
    lw_report_fail(bind->report, LW_USAGE_ERROR, NULL, "there is no buffer named `%.*s`",
                   LW_SPAN_ARGS(name));
    lw_bytes names = {0};
    for (size_t i = 0; i < bind->session->buffers.count; i++)
        lw_bytes_printf(&names, "%s`%s`", i ? ", " : "", bind->session->buffers.items[i]->name);
    if (names.size)
        cli_fix(bind->report, "the buffers so far are %s", lw_bytes_text(&names));
    lw_bytes_free(&names);
    return LW_USAGE_ERROR;
}

static bool has_parameter_names(const lw_kernel_info *kernel) {
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].name)
            return true;
    return false;
}

static lw_status refuse_parameter_name(const binder *bind, lw_span name) {
    const lw_kernel_info *kernel = &bind->launch->kernel;
    lw_report_fail(bind->report, LW_USAGE_ERROR, NULL, "`%s` has no parameter named `%.*s`",
                   kernel->name, LW_SPAN_ARGS(name));
    cli_note_signature(kernel, bind->report);
    lw_suggestion suggestion = lw_suggest(name);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].name)
            lw_suggest_offer(&suggestion, kernel->parameters[i].name);
    if (suggestion.best)
        cli_fix(bind->report, "did you mean `%s`?", suggestion.best);
    return LW_USAGE_ERROR;
}

static bool same_origin(const cli_item *a, const cli_item *b) {
    return a && !a->place.file == !b->place.file;
}

static lw_status put_argument(const binder *bind, const cli_item *item, size_t position) {
    const lw_kernel_info *kernel = &bind->launch->kernel;
    cli_bindings *arguments = &bind->launch->arguments;
    if (kernel->parameters_known && position >= kernel->parameter_count) {
        lw_report_fail(bind->report, LW_USAGE_ERROR, NULL,
                       "`%s` takes %zu argument%s, so there is no place for `%s`", kernel->name,
                       kernel->parameter_count, kernel->parameter_count == 1 ? "" : "s",
                       item->text);
        cli_note_signature(kernel, bind->report);
        return LW_USAGE_ERROR;
    }
    while (arguments->count <= position)
        LW_PUSH(*arguments, (cli_binding){0});
    cli_binding *argument = &arguments->items[position];
    if (same_origin(argument->item, item))
        return lw_report_fail(bind->report, LW_USAGE_ERROR, NULL,
                              "`%s` and `%s` give the same argument", argument->item->text,
                              item->text);
    argument->item = item;
    lw_span label = cli_item_name(item);
    if (!lw_span_empty(label) && position_in_name(label) == NOWHERE)
        argument->name = lw_arena_text(&bind->session->arena, label.start, lw_span_length(label));
    return LW_OK;
}

static lw_status place_by_name(const binder *bind, const cli_item *item) {
    lw_span name = cli_item_name(item);
    size_t position = find_argument(bind->launch, name);
    if (position != NOWHERE)
        return put_argument(bind, item, position);
    bool is_label = lw_span_empty(name) || !has_parameter_names(&bind->launch->kernel);
    return is_label ? LW_OK : refuse_parameter_name(bind, name);
}

static lw_status place_in_order(const binder *bind, const cli_item *item) {
    const cli_bindings *arguments = &bind->launch->arguments;
    for (size_t i = 0; i < arguments->count; i++)
        if (arguments->items[i].item == item)
            return LW_OK;
    size_t position = find_argument(bind->launch, cli_item_name(item));
    if (position == NOWHERE)
        position = 0;
    else if (same_origin(arguments->items[position].item, item))
        return put_argument(bind, item, position);
    while (position < arguments->count && same_origin(arguments->items[position].item, item))
        position++;
    return put_argument(bind, item, position);
}

/* Named arguments take their places first, and the others fill the gaps in order. */
static lw_status place_arguments(const binder *bind, bool from_file) {
    lw_status (*const passes[])(const binder *, const cli_item *) = {place_by_name, place_in_order};
    const cli_items *items = &bind->launch->options->arguments;
    for (size_t pass = 0; pass < LW_COUNT(passes); pass++) {
        for (size_t i = 0; i < items->count; i++) {
            const cli_item *item = &items->items[i];
            if ((item->place.file != NULL) == from_file && passes[pass](bind, item) != LW_OK)
                return cli_blame(LW_USAGE_ERROR, &item->place, bind->report);
        }
    }
    return LW_OK;
}

/* A file that a source file names is looked for beside it first. */
static lw_status parse_spec(const binder *bind, cli_binding *binding, lw_type implied) {
    lw_arena *arena = &bind->session->arena;
    cli_spec *spec = &binding->spec;
    if (cli_parse_spec(cli_item_value(binding->item), implied, arena, bind->report, spec) != LW_OK)
        return LW_USAGE_ERROR;
    const char *source = binding->item->place.file;
    const char *slash = source ? strrchr(source, '/') : NULL;
    if (spec->kind == CLI_SPEC_FILE && slash && spec->name[0] != '/') {
        const char *beside =
            lw_arena_printf(arena, "%.*s/%s", (int)(slash - source), source, spec->name);
        spec->name = access(beside, F_OK) == 0 ? beside : spec->name;
    }
    return LW_OK;
}

static lw_status carry_over(const binder *bind, cli_binding *argument,
                            const lw_parameter *parameter) {
    if (parameter && parameter->name && parameter->kind == LW_ARGUMENT_BUFFER)
        argument->buffer = find_earlier_buffer(bind->session, parameter->name);
    argument->spec.kind = CLI_SPEC_EARLIER;
    if (argument->buffer)
        return LW_OK;
    lw_report_fail(bind->report, LW_USAGE_ERROR, NULL, "`%s` needs an argument for `%s`",
                   bind->launch->kernel.name, argument->name);
    cli_note_signature(&bind->launch->kernel, bind->report);
    cli_fix(bind->report, "add `--arg %s=%s`", argument->name,
            parameter ? cli_example_spec(parameter).text : "SPEC");
    return LW_USAGE_ERROR;
}

static lw_status bind_argument(const binder *bind, size_t position) {
    cli_session *session = bind->session;
    cli_binding *argument = &bind->launch->arguments.items[position];
    const lw_parameter *parameter = cli_parameter(bind->launch, position);
    if (!argument->name)
        argument->name = lw_arena_printf(&session->arena, "arg%zu", position);
    if (!argument->item)
        return carry_over(bind, argument, parameter);
    if (parse_spec(bind, argument, parameter ? parameter->type : LW_TYPE_UNKNOWN) != LW_OK ||
        cli_check_argument(argument, parameter, bind->report) != LW_OK)
        return LW_USAGE_ERROR;
    if (argument->spec.kind == CLI_SPEC_ARRAY || argument->spec.kind == CLI_SPEC_FILE) {
        argument->buffer = lw_arena_allocate(&session->arena, sizeof *argument->buffer);
        *argument->buffer = (cli_buffer){
            .name = argument->name, .spec = argument->spec, .seed = session->buffers.count};
        LW_PUSH(session->buffers, argument->buffer);
    }
    return LW_OK;
}

/* In `in=%out out=f32[1]`, `%out` is the earlier launch's. Failing that, it is this one's. */
static lw_status bind_reference(const binder *bind, size_t position) {
    cli_binding *argument = &bind->launch->arguments.items[position];
    if (argument->spec.kind != CLI_SPEC_EARLIER || argument->buffer)
        return LW_OK;
    lw_span name = lw_span_of(argument->spec.name);
    argument->buffer = find_earlier_buffer(bind->session, name.start);
    if (!argument->buffer)
        argument->buffer = cli_find_buffer(bind->session, name);
    return argument->buffer ? LW_OK : refuse_buffer_name(bind, name);
}

static lw_status bind_arguments(const binder *bind) {
    cli_launch *launch = bind->launch;
    for (size_t i = 0; i < launch->kernel.parameter_count; i++)
        LW_PUSH(launch->arguments, (cli_binding){.name = launch->kernel.parameters[i].name});
    if (place_arguments(bind, true) != LW_OK || place_arguments(bind, false) != LW_OK)
        return LW_USAGE_ERROR;
    lw_status (*const passes[])(const binder *, size_t) = {bind_argument, bind_reference};
    for (size_t pass = 0; pass < LW_COUNT(passes); pass++) {
        for (size_t i = 0; i < launch->arguments.count; i++) {
            const cli_item *item = launch->arguments.items[i].item;
            if (passes[pass](bind, i) != LW_OK)
                return cli_blame(LW_USAGE_ERROR, item ? &item->place : &launch->options->place,
                                 bind->report);
        }
    }
    return LW_OK;
}

static lw_status bind_expected(const binder *bind, cli_binding *expectation) {
    /* Bare numbers take the buffer's type, which a file does not give until it is read. */
    lw_type type = expectation->buffer->spec.layout.type;
    const cli_spec *spec = &expectation->spec;
    if (parse_spec(bind, expectation, type) != LW_OK)
        return LW_USAGE_ERROR;
    if (spec->kind == CLI_SPEC_NULL || spec->kind == CLI_SPEC_SHARED)
        return lw_report_fail(bind->report, LW_USAGE_ERROR, NULL, "`%s` has no values to expect",
                              cli_item_value(expectation->item));
    if (spec->kind != CLI_SPEC_EARLIER)
        return LW_OK;
    expectation->other = cli_find_buffer(bind->session, lw_span_of(spec->name));
    return expectation->other ? LW_OK : refuse_buffer_name(bind, lw_span_of(spec->name));
}

static lw_status bind_results(const binder *bind, const cli_items *items, cli_bindings *results) {
    for (size_t i = 0; i < items->count; i++) {
        lw_span name = cli_item_name(&items->items[i]);
        cli_binding result = {
            .item = &items->items[i],
            .name = lw_arena_text(&bind->session->arena, name.start, lw_span_length(name)),
            .buffer = cli_find_buffer(bind->session, name),
        };
        lw_status status = result.buffer ? LW_OK : refuse_buffer_name(bind, name);
        if (result.buffer && results == &bind->launch->expectations)
            status = bind_expected(bind, &result);
        if (status != LW_OK)
            return cli_blame(status, &result.item->place, bind->report);
        LW_PUSH(*results, result);
    }
    return LW_OK;
}

lw_status cli_bind_launch(cli_session *session, const cli_launch_options *options,
                          lw_report *report) {
    const lw_kernel *kernel = NULL;
    lw_status status = lw_program_find_kernel(session->program, options->kernel, report, &kernel);
    if (status != LW_OK)
        return status;
    LW_PUSH(session->launches,
            (cli_launch){.options = options,
                         .kernel = lw_kernel_describe(kernel),
                         .launch = {.program = session->program, .kernel = kernel}});
    binder bind = {session, &LW_LAST(session->launches), report};
    status = bind_arguments(&bind);
    if (status == LW_OK)
        status = bind_results(&bind, &options->saves, &bind.launch->saves);
    if (status == LW_OK)
        status = bind_results(&bind, &options->expectations, &bind.launch->expectations);
    return status;
}
