#include "cli/launch/session.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bits.h"
#include "cli/data/compare.h"
#include "cli/launch/opencl.h"
#include "cli/launch/spirv.h"

lw_status cli_session_parse(cli_session *session, cli_syntax *syntax, char *const *words,
                            lw_report *report) {
    cli_plan_add_options(&session->plan, syntax);
    syntax->sets[CLI_PLAN_OPTION_SETS] =
        (cli_option_set){cli_command_line_option_table, &session->plan};
    lw_status status = cli_parse(syntax, words, report, &session->path);
    cli_plan_end_launch(&session->plan);
    return status;
}

static lw_status load_object(cli_session *session, const char *name, const lw_bytes *object,
                             lw_report *report) {
    lw_load_options options = cli_load_options(&session->plan.source, session->plan.raw);
    return lw_program_load(name, object->data, object->size, &options, report, &session->program);
}

static lw_status build_source(cli_session *session, const cli_input *input, lw_report *report) {
    const cli_plan *plan = &session->plan;
    if (cli_has_ending(input->name, ".cl")) {
        lw_bytes object = {0};
        lw_status status = cli_compile_opencl(input, plan, report, &object);
        if (status == LW_OK)
            status = load_object(session, input->name, &object, report);
        lw_bytes_free(&object);
        if (status == LW_OK && !lw_program_kernel_count(session->program))
            return lw_report_fail(report, LW_USAGE_ERROR, input->name,
                                  "no function is marked `kernel`");
        return status;
    }
    if (plan->macros.count || plan->clang_options.count) {
        lw_report_fail(report, LW_USAGE_ERROR, input->name,
                       "-D and --clang are for OpenCL C, in a file that ends in .cl");
        cli_fix(report, "for assembly, write `--defsym NAME=VALUE`");
        return LW_USAGE_ERROR;
    }
    lw_assemble_options options = cli_assemble_options(&plan->source);
    options.max_errors = 20;
    return lw_assemble(input->name, lw_bytes_text(&input->bytes), input->bytes.size, &options,
                       report, &session->program);
}

static lw_status load_program(cli_session *session, const cli_input *input, lw_report *report) {
    static const char *const other_languages[][2] = {
        {".ptx", "PTX"}, {".cubin", "a cubin"}, {".cu", "CUDA C"}, {".hip", "HIP"}};
    for (size_t i = 0; i < LW_COUNT(other_languages); i++)
        if (cli_has_ending(input->name, other_languages[i][0]))
            return lw_report_fail(report, LW_UNSUPPORTED, input->name,
                                  "running %s is not supported", other_languages[i][1]);
    if (!session->plan.raw && cli_is_spirv(input)) {
        cli_plan_merge(&session->plan, &session->written, report);
        return cli_load_spirv(input, &session->plan.source, false, report, &session->program);
    }
    if (session->plan.raw || lw_is_object(input->bytes.data, input->bytes.size)) {
        cli_plan_merge(&session->plan, &session->written, report);
        return load_object(session, input->name, &input->bytes, report);
    }
    lw_status status = cli_read_run_lines(input, &session->arena, report, &session->written);
    if (status != LW_OK)
        return status;
    cli_plan_merge(&session->plan, &session->written, report);
    return build_source(session, input, report);
}

lw_status cli_session_load(cli_session *session, lw_report *report) {
    if (session->input)
        return load_program(session, session->input, report);
    cli_input input;
    lw_status status = cli_read_input(session->path, report, &input);
    if (status == LW_OK)
        status = load_program(session, &input, report);
    lw_bytes_free(&input.bytes);
    return status;
}

static lw_status place_buffers(cli_session *session, const char *placement, lw_report *report) {
    lw_span name = {placement, strchr(placement, '=')};
    if (!cli_find_buffer(session, name))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`--place %s` names no buffer",
                              placement);
    for (size_t i = 0; i < session->buffers.count; i++)
        if (lw_span_is(name, session->buffers.items[i]->name))
            session->buffers.items[i]->placement =
                strcmp(name.end, "=vram") == 0 ? LW_PLACE_VRAM : LW_PLACE_SYSTEM;
    return LW_OK;
}

static void print_trace(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

static lw_status open_device(cli_session *session, lw_report *report) {
    cli_plan *plan = &session->plan;
    for (size_t i = 0; i < plan->placements.count; i++)
        if (place_buffers(session, plan->placements.items[i], report) != LW_OK)
            return LW_USAGE_ERROR;
    plan->card.trace = plan->trace ? print_trace : NULL;
    return lw_device_open_with(plan->device, &plan->card, report, &session->device);
}

lw_status cli_session_open(cli_session *session, lw_report *report) {
    lw_status status = cli_session_load(session, report);
    for (size_t i = 0; status == LW_OK && i < session->plan.launches.count; i++)
        status = cli_bind_launch(session, &session->plan.launches.items[i], report);
    if (status == LW_OK)
        status = open_device(session, report);
    return status;
}

bool cli_session_saves_to_stdout(const cli_session *session) {
    for (size_t i = 0; i < session->launches.count; i++) {
        const cli_bindings *saves = &session->launches.items[i].saves;
        for (size_t j = 0; j < saves->count; j++)
            if (cli_names_stdout(cli_item_value(saves->items[j].item)))
                return true;
    }
    return false;
}

bool cli_session_saves(const cli_session *session) {
    for (size_t i = 0; i < session->launches.count; i++)
        if (session->launches.items[i].saves.count)
            return true;
    return false;
}

static bool starts_as_zeros(const cli_buffer *buffer) {
    return buffer->spec.kind == CLI_SPEC_ARRAY && buffer->spec.contents == CLI_ZEROS;
}

/* A hash stands in for a copy of the contents, which would double the memory needed. */
static uint64_t hash_of(const cli_buffer *buffer) {
    size_t size = cli_layout_size(&buffer->layout);
    const void *data = lw_buffer_data(buffer->memory);
    return data ? XXH3_64bits(data, size) : 0;
}

bool cli_buffer_changed(const cli_buffer *buffer) {
    if (!buffer->memory)
        return false;
    if (!starts_as_zeros(buffer))
        return hash_of(buffer) != buffer->first_hash;
    const uint8_t *bytes = lw_buffer_data(buffer->memory);
    return bytes[0] || memcmp(bytes, bytes + 1, cli_layout_size(&buffer->layout) - 1) != 0;
}

typedef struct buffer_sink {
    cli_sink sink;
    lw_device *device;
    cli_buffer *buffer;
} buffer_sink;

static lw_status create_memory(cli_sink *sink, const cli_layout *layout, lw_report *report) {
    buffer_sink *filler = (buffer_sink *)sink;
    filler->buffer->layout = *layout;
    return lw_buffer_create_in(filler->device, filler->buffer->placement, filler->buffer->name,
                               cli_layout_size(layout), report, &filler->buffer->memory);
}

static void store_elements(cli_sink *sink, size_t index, const void *elements, size_t count) {
    const cli_buffer *buffer = ((buffer_sink *)sink)->buffer;
    size_t size = lw_type_size(buffer->layout.type);
    memcpy((uint8_t *)lw_buffer_data(buffer->memory) + index * size, elements, count * size);
}

static lw_status fill_buffer(cli_session *session, cli_buffer *buffer, lw_type preferred,
                             lw_report *report) {
    buffer_sink filler = {{preferred, create_memory, store_elements}, session->device, buffer};
    if (starts_as_zeros(buffer))
        return create_memory(&filler.sink, &buffer->spec.layout, report);
    lw_status status = cli_send_spec(&buffer->spec, buffer->seed, &filler.sink, report);
    if (status == LW_OK && !cli_session_saves(session))
        buffer->first_hash = hash_of(buffer);
    return status;
}

static lw_status prepare_buffer(cli_session *session, const cli_binding *argument,
                                const lw_parameter *parameter, lw_report *report) {
    lw_status status = LW_OK;
    if (!argument->buffer->memory)
        status = fill_buffer(session, argument->buffer,
                             parameter ? parameter->type : LW_TYPE_UNKNOWN, report);
    if (status == LW_OK)
        status = cli_check_elements(argument, parameter, report);
    return argument->item ? cli_blame(status, &argument->item->place, report) : status;
}

static lw_argument make_argument(const cli_binding *argument, const lw_parameter *parameter,
                                 lw_arena *arena) {
    const cli_spec *spec = &argument->spec;
    if (spec->kind == CLI_SPEC_SHARED)
        return (lw_argument){.kind = LW_ARGUMENT_SHARED, .size = spec->layout.count};
    lw_buffer *memory = argument->buffer ? argument->buffer->memory : NULL;
    if (parameter ? parameter->kind == LW_ARGUMENT_BUFFER : spec->kind != CLI_SPEC_VALUE)
        return (lw_argument){.kind = LW_ARGUMENT_BUFFER, .buffer = memory};
    size_t size = parameter ? parameter->size : cli_layout_size(&spec->layout);
    void *value = lw_arena_allocate(arena, size);
    if (memory)
        lw_store64(value, lw_buffer_address(memory));
    else if (spec->kind == CLI_SPEC_VALUE)
        memcpy(value, spec->listed, cli_layout_size(&spec->layout));
    return (lw_argument){.kind = LW_ARGUMENT_VALUE, .value = value, .size = size};
}

static void apply_options(cli_launch *launch) {
    const cli_launch_options *options = launch->options;
    lw_launch *run = &launch->launch;
    for (size_t axis = 0; axis < 3; axis++) {
        run->groups[axis] = LW_MAX(options->groups[axis], 1);
        run->threads[axis] = options->threads[axis]
                                 ? options->threads[axis]
                                 : LW_MAX(launch->kernel.required_threads[axis], 1);
    }
    uint64_t shared_bytes = 0;
    if (options->shared_bytes)
        cli_set_number(&shared_bytes, options->shared_bytes);
    run->shared_bytes = (uint32_t)shared_bytes;
    run->fast = options->tuning.fast;
    run->jobs = (unsigned)LW_MIN(options->tuning.jobs, UINT32_MAX);
    run->max_steps = options->tuning.max_steps;
    run->vector_path = options->tuning.vector_path;
}

lw_status cli_session_prepare(cli_session *session, cli_launch *launch, lw_report *report) {
    apply_options(launch);
    launch->launch.allowed = session->plan.source.allowed.items;
    launch->launch.allowed_count = session->plan.source.allowed.count;
    size_t count = launch->arguments.count;
    lw_argument *arguments = lw_arena_allocate(&session->arena, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        const cli_binding *argument = &launch->arguments.items[i];
        const lw_parameter *parameter = cli_parameter(launch, i);
        lw_status status =
            argument->buffer ? prepare_buffer(session, argument, parameter, report) : LW_OK;
        if (status != LW_OK)
            return status;
        arguments[i] = make_argument(argument, parameter, &session->arena);
    }
    launch->launch.arguments = arguments;
    launch->launch.argument_count = count;
    for (size_t i = 0; i < launch->saves.count; i++) {
        const cli_binding *save = &launch->saves.items[i];
        const char *path = cli_item_value(save->item);
        if ((!session->input && cli_spare_input(session->path, path, report) != LW_OK) ||
            cli_check_array_path(path, &save->buffer->layout, report) != LW_OK)
            return cli_blame(LW_USAGE_ERROR, &save->item->place, report);
    }
    return LW_OK;
}

static lw_status send_expected(const cli_binding *expectation, cli_sink *sink, lw_report *report) {
    const cli_buffer *other = expectation->other;
    if (other) {
        lw_status status = sink->begin(sink, &other->layout, report);
        if (status == LW_OK && other->layout.count)
            sink->put(sink, 0, lw_buffer_data(other->memory), other->layout.count);
        return status;
    }
    cli_spec spec = expectation->spec;
    if (spec.kind == CLI_SPEC_VALUE && !spec.layout.type) {
        spec.layout.type = LW_TYPE_U8;
    } else if (spec.kind == CLI_SPEC_VALUE && spec.listed_count == 1) {
        /* One value stands for every element. */
        spec.layout = expectation->buffer->layout;
        spec.layout.type = expectation->spec.layout.type;
    }
    return cli_send_spec(&spec, expectation->buffer->seed, sink, report);
}

static lw_status check_expectation(const cli_binding *expectation, const cli_tuning *tuning,
                                   lw_report *report) {
    const cli_buffer *buffer = expectation->buffer;
    cli_comparison comparison =
        cli_compare_with(expectation->name, &buffer->layout, lw_buffer_data(buffer->memory),
                         tuning->rtol ? strtod(tuning->rtol, NULL) : 0,
                         tuning->atol ? strtod(tuning->atol, NULL) : 0);
    lw_status status = send_expected(expectation, &comparison.sink, report);
    if (status == LW_OK)
        status = cli_report_differences(&comparison, report);
    return cli_blame(status, &expectation->item->place, report);
}

lw_status cli_session_conclude(const cli_launch *launch, lw_report *report) {
    /* Expectations come first, since a save may replace the file that one reads. */
    lw_status worst = LW_OK;
    for (size_t i = 0; i < launch->expectations.count; i++) {
        lw_status status =
            check_expectation(&launch->expectations.items[i], &launch->options->tuning, report);
        worst = LW_MAX(worst, status);
    }
    for (size_t i = 0; i < launch->saves.count; i++) {
        cli_binding *save = &launch->saves.items[i];
        lw_status status = cli_write_array(cli_item_value(save->item), &save->buffer->layout,
                                           lw_buffer_data(save->buffer->memory), report);
        save->written = status == LW_OK;
        worst = LW_MAX(worst, status);
    }
    return worst;
}

void cli_session_close(cli_session *session, lw_report *report) {
    cli_print_report(report);
    for (size_t i = 0; i < session->launches.count; i++) {
        lw_stats_destroy(session->launches.items[i].launch.stats);
        LW_LIST_FREE(session->launches.items[i].arguments);
        LW_LIST_FREE(session->launches.items[i].saves);
        LW_LIST_FREE(session->launches.items[i].expectations);
    }
    LW_LIST_FREE(session->launches);
    LW_LIST_FREE(session->buffers);
    lw_device_close(session->device);
    lw_program_destroy(session->program);
    cli_plan_free(&session->plan);
    cli_plan_free(&session->written);
    lw_arena_free(&session->arena);
}
