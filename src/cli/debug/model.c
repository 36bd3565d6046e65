/* The session's life: launches, the focus, and edits. */
#include "cli/debug/inside.h"

#include "object/program.h"

lw_status cli_refuse(lw_report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (report)
        lw_report_vadd(report, LW_ERROR, NULL, NULL, format, arguments);
    va_end(arguments);
    return LW_USAGE_ERROR;
}

cli_short_text cli_short_printf(const char *format, ...) {
    cli_short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

bool cli_debug_on_card(const cli_debug *debug) {
    const char *device = debug->session.plan.device;
    return device && strncmp(device, "emu", 3) != 0;
}

lw_status cli_debug_need_emulator(const cli_debug *debug, const char *what, lw_report *report) {
    if (!cli_debug_on_card(debug))
        return LW_OK;
    return cli_refuse(
        report, "%s needs the emulator: a card only runs forwards, and records nothing", what);
}

static bool on_progress(void *context, const lw_progress *progress) {
    cli_debug *debug = context;
    if (debug->poll && !debug->poll(debug->poll_context, progress))
        debug->interrupted = 1;
    return debug->patient || !debug->interrupted;
}

static lw_status start_engine(cli_debug *debug, size_t index, lw_report *report) {
    lw_launch *launch = &debug->session.launches.items[index].launch;
    launch->progress = on_progress;
    launch->context = debug;
    lw_debug_options options = {.recording_bytes = debug->recording_bytes};
    lw_debugger *engine = NULL;
    lw_status status = lw_debug_start(debug->session.device, launch, &options, report, &engine);
    if (status != LW_OK)
        return status;
    lw_debug_end(debug->engine);
    debug->engine = engine;
    debug->launch = index;
    debug->furthest = 0;
    debug->pending.known = false;
    cli_debug_plant_points(debug);
    return LW_OK;
}

static lw_status start_first_launch(cli_debug *debug, lw_report *report) {
    lw_status status = cli_session_prepare(&debug->session, debug->session.launches.items, report);
    return status == LW_OK ? start_engine(debug, 0, report) : status;
}

/* Everything that a run changes. */
typedef struct run_memory {
    lw_device *device;
    uint8_t *variables;
    lw_buffer **buffers;
} run_memory;

static void swap_memory(cli_session *session, run_memory *other) {
    run_memory was = {session->device, session->program->image, other->buffers};
    session->device = other->device;
    session->program->image = other->variables;
    for (size_t i = 0; i < session->buffers.count; i++) {
        lw_buffer *memory = session->buffers.items[i]->memory;
        session->buffers.items[i]->memory = other->buffers[i];
        other->buffers[i] = memory;
    }
    *other = was;
}

/* The old run stays until the new one has started, since an input file may be gone by now. */
lw_status cli_debug_restart(cli_debug *debug, lw_report *report) {
    cli_session *session = &debug->session;
    if (cli_debug_need_emulator(debug, "starting again", report) != LW_OK)
        return LW_USAGE_ERROR;
    run_memory other = {0};
    lw_status status = lw_device_open(session->plan.device, report, &other.device);
    if (status != LW_OK)
        return status;
    other.buffers = (lw_buffer **)lw_allocate(session->buffers.count, sizeof(lw_buffer *));
    swap_memory(session, &other);
    status = start_first_launch(debug, report);
    if (status == LW_OK)
        debug->edited = false;
    else
        swap_memory(session, &other);
    lw_device_close(other.device);
    free(other.variables);
    free((void *)other.buffers);
    return status;
}

lw_status cli_debug_next_launch(cli_debug *debug, lw_report *report) {
    lw_status status = cli_session_prepare(&debug->session, cli_debug_launch(debug) + 1, report);
    if (status != LW_OK)
        return status;
    if (cli_debug_on_card(debug)) /* where a launch that has ended holds nothing */
        return start_engine(debug, debug->launch + 1, report);
    lw_debug_end(debug->engine);
    debug->engine = NULL;
    status = start_engine(debug, debug->launch + 1, report);
    /* Fronts need an engine, and the last launch has started before. */
    if (status != LW_OK && cli_debug_restart(debug, report) != LW_OK)
        start_engine(debug, debug->launch, report);
    return status;
}

bool cli_debug_is_last_launch(const cli_debug *debug) {
    return debug->launch + 1 == debug->session.launches.count;
}

bool cli_launch_binds(const cli_launch *launch, const cli_buffer *buffer) {
    for (size_t i = 0; buffer && i < launch->arguments.count; i++)
        if (launch->arguments.items[i].buffer == buffer)
            return true;
    return false;
}

void cli_debug_conclude(cli_debug *debug) {
    const cli_launch *launch = cli_debug_launch(debug);
    lw_status status = cli_session_conclude(launch, debug->news);
    debug->status = LW_MAX(debug->status, status);
    if (!cli_debug_is_last_launch(debug))
        lw_bytes_printf(&debug->notices, "Launch %zu (%s) ended.\n", debug->launch + 1,
                        launch->kernel.name);
    for (size_t i = 0; i < launch->saves.count; i++)
        if (launch->saves.items[i].written)
            lw_bytes_printf(&debug->notices, "Saved %s to %s.\n", launch->saves.items[i].name,
                            cli_item_value(launch->saves.items[i].item));
}

lw_halt cli_debug_travel(cli_debug *debug, size_t launch, uint64_t moment, bool conclude,
                         lw_report *report) {
    lw_status status = launch < debug->launch ? cli_debug_restart(debug, report) : LW_OK;
    while (status == LW_OK) {
        bool there = debug->launch == launch;
        lw_halt halt = lw_debug_seek(debug->engine, there ? moment : CLI_LAUNCH_END, report);
        debug->furthest = LW_MAX(debug->furthest, lw_debug_moment(debug->engine));
        debug->pending.known = false;
        if (there || halt.reason != LW_HALT_END)
            return halt;
        if (conclude)
            cli_debug_conclude(debug);
        status = cli_debug_next_launch(debug, report);
    }
    return (lw_halt){.reason = LW_HALT_FAULT, .status = status};
}

lw_status cli_debug_parse(cli_debug *debug, char *const *words, lw_report *report) {
    cli_syntax syntax = {.command = "debug", .operand = "FILE"};
    return cli_session_parse(&debug->session, &syntax, words, report);
}

lw_status cli_debug_open(cli_debug *debug, lw_report *report) {
    debug->news = lw_report_create();
    debug->halt.reason = LW_HALT_START;
    lw_status status = cli_session_open(&debug->session, report);
    if (status == LW_OK)
        status = lw_symbols_create(debug->session.program, report, &debug->symbols);
    return status == LW_OK ? start_first_launch(debug, report) : status;
}

void cli_debug_close(cli_debug *debug, lw_report *report) {
    while (debug->points.count)
        cli_debug_delete(LW_LAST(debug->points));
    LW_LIST_FREE(debug->points);
    LW_LIST_FREE(debug->pending.loads);
    lw_bytes_free(&debug->notices);
    lw_bytes_free(&debug->earlier.scalars);
    lw_bytes_free(&debug->earlier.vectors);
    cli_console_free(debug->console);
    if (debug->news)
        lw_report_destroy(debug->news);
    lw_debug_end(debug->engine);
    lw_symbols_destroy(debug->symbols);
    cli_session_close(&debug->session, report);
    *debug = (cli_debug){0};
}

static volatile sig_atomic_t *volatile interrupt_flag;

static void on_interrupt(int signal_number) {
    (void)signal_number;
    if (interrupt_flag)
        *interrupt_flag = 1;
}

void cli_debug_catch_interrupts(cli_debug *debug) {
    struct sigaction action = {.sa_handler = debug ? on_interrupt : SIG_DFL,
                               .sa_flags = SA_RESTART};
    interrupt_flag = debug ? &debug->interrupted : NULL;
    sigaction(SIGINT, &action, NULL);
}

bool cli_same_wave(lw_wave_id a, lw_wave_id b) {
    return memcmp(a.group, b.group, sizeof a.group) == 0 && a.wave == b.wave;
}

bool cli_debug_focused(const cli_debug *debug, lw_wave_info *wave) {
    return lw_debug_find_wave(debug->engine, debug->wave, wave);
}

uint64_t cli_debug_pc(const cli_debug *debug) {
    lw_wave_info wave;
    if (cli_debug_focused(debug, &wave) && !wave.ended)
        return wave.pc;
    return lw_symbols_entry(debug->symbols, cli_debug_launch(debug)->launch.kernel);
}

uint32_t cli_debug_group_waves(const cli_debug *debug) {
    const cli_launch *launch = cli_debug_launch(debug);
    const uint32_t *threads = launch->launch.threads;
    return (threads[0] * threads[1] * threads[2] - 1) / launch->kernel.wave_size + 1;
}

lw_status cli_debug_focus_lane(cli_debug *debug, uint64_t lane, lw_report *report) {
    uint32_t lanes = cli_debug_launch(debug)->kernel.wave_size;
    if (lane >= lanes)
        return cli_refuse(report, "there is no lane %" PRId64 ": a wave has lanes 0 to %u",
                          (int64_t)lane, lanes - 1);
    debug->lane = (uint32_t)lane;
    return LW_OK;
}

cli_short_text cli_debug_wave_text(const cli_debug *debug, lw_wave_id wave) {
    const uint32_t *shape = cli_debug_launch(debug)->launch.groups, *group = wave.group;
    if (shape[2] > 1 || group[2])
        return cli_short_printf("group %u,%u,%u, wave %u", group[0], group[1], group[2], wave.wave);
    if (shape[1] > 1 || group[1])
        return cli_short_printf("group %u,%u, wave %u", group[0], group[1], wave.wave);
    return cli_short_printf("group %u, wave %u", group[0], wave.wave);
}

lw_status cli_debug_write(cli_debug *debug, const lw_location *location, const void *bytes,
                          lw_report *report) {
    if (!lw_debug_write(debug->engine, location, bytes))
        return cli_refuse(report, "that cannot be changed: it is read-only, or not there now");
    debug->edited = true;
    debug->furthest = lw_debug_moment(debug->engine);
    return LW_OK;
}

static void read_registers(const cli_debug *debug, lw_location location, lw_bytes *out) {
    lw_bytes_fill(out, 0, location.size);
    if (location.size)
        lw_debug_read(debug->engine, &location, out->data + out->size - location.size);
}

void cli_debug_remember_registers(cli_debug *debug) {
    cli_earlier_registers *earlier = &debug->earlier;
    lw_wave_info wave;
    earlier->known = cli_debug_focused(debug, &wave);
    if (!earlier->known)
        return;
    const lw_named_location *used = NULL;
    size_t count =
        lw_symbols_registers(debug->symbols, cli_debug_launch(debug)->launch.kernel, &used);
    lw_location scalars = {.storage = LW_IN_SCALAR, .wave = debug->wave};
    lw_location vectors = {.storage = LW_IN_VECTOR, .wave = debug->wave};
    for (size_t i = 0; i < count; i++) {
        lw_location *file = used[i].location.storage == LW_IN_VECTOR ? &vectors : &scalars;
        file->size = LW_MAX(file->size, (uint32_t)used[i].location.address + used[i].location.size);
    }
    earlier->wave = debug->wave;
    earlier->vector_bytes = vectors.size;
    earlier->scalars.size = earlier->vectors.size = 0;
    read_registers(debug, scalars, &earlier->scalars);
    for (; vectors.lane < wave.lanes; vectors.lane++)
        read_registers(debug, vectors, &earlier->vectors);
}

bool cli_debug_changed(cli_debug *debug, const lw_location *location) {
    const cli_earlier_registers *earlier = &debug->earlier;
    bool vector = location->storage == LW_IN_VECTOR;
    const lw_bytes *file = vector ? &earlier->vectors : &earlier->scalars;
    size_t stride = vector ? earlier->vector_bytes : file->size;
    size_t start = (vector ? location->lane * stride : 0) + (size_t)location->address;
    uint8_t now[128];
    return earlier->known && location->storage <= LW_IN_VECTOR &&
           cli_same_wave(earlier->wave, location->wave) && location->size <= sizeof now &&
           location->address + location->size <= stride && start + location->size <= file->size &&
           lw_debug_read(debug->engine, location, now) &&
           memcmp(now, file->data + start, location->size) != 0;
}

const lw_pending_load *cli_debug_pending(cli_debug *debug, const lw_location *location) {
    if (location->storage > LW_IN_VECTOR)
        return NULL;
    if (!debug->pending.known || !cli_same_wave(debug->pending.wave, location->wave)) {
        const lw_pending_load *loads = NULL;
        size_t count = lw_debug_pending_loads(debug->engine, location->wave, &loads);
        debug->pending.known = true;
        debug->pending.wave = location->wave;
        debug->pending.loads.count = 0;
        for (size_t i = 0; i < count; i++)
            LW_PUSH(debug->pending.loads, loads[i]);
    }
    for (size_t i = debug->pending.loads.count; i-- > 0;) {
        const lw_location *to = &debug->pending.loads.items[i].destination;
        if (to->storage == location->storage && to->address < location->address + location->size &&
            location->address < to->address + to->size)
            return &debug->pending.loads.items[i];
    }
    return NULL;
}
