/* One launch under the debugger, and what the lane grid shows of it. */
#include "base/bits.h"
#include "base/report.h"
#include "engine/engine.h"

enum { MOST_WAVES = 256, MOST_SHARED_BYTES = 8192, WORD = 4 };

static struct {
    workload work;
    const cli_launch *launch;
    lw_symbols *symbols;
    lw_debugger *debugger;
    lw_wave_id focus;
    unsigned breakpoints; /* the number of the point that holds them all, or 0 */
} stepping;

static void end_stepping(void) {
    if (stepping.debugger)
        lw_debug_end(stepping.debugger);
    lw_symbols_destroy(stepping.symbols);
    workload_close(&stepping.work);
    memset(&stepping, 0, sizeof stepping);
}

static bool is_pending(const lw_location *location) {
    const lw_pending_load *loads = NULL;
    size_t count = lw_debug_pending_loads(stepping.debugger, stepping.focus, &loads);
    for (size_t i = 0; i < count; i++) {
        const lw_location *loaded = &loads[i].destination;
        if (loaded->storage == location->storage &&
            location->address - loaded->address < loaded->size)
            return true;
    }
    return false;
}

/* A vector register's lanes, or else the words at a location in turn. */
static void reply_words(lw_bytes *json, lw_location location, uint32_t lanes) {
    bool vector = location.storage == LW_IN_VECTOR;
    uint32_t count = vector ? lanes : LW_MIN(location.size, MOST_SHARED_BYTES) / WORD;
    location.wave = stepping.focus;
    location.size = WORD;
    reply_open(json, "words", '[');
    uint32_t word = 0;
    for (uint32_t i = 0; i < count && lw_debug_read(stepping.debugger, &location, &word); i++) {
        reply_number(json, NULL, word);
        if (vector)
            location.lane++;
        else
            location.address += WORD;
    }
    reply_close(json, ']');
}

static void reply_rows(lw_bytes *json, const char *key, const lw_named_location *rows, size_t count,
                       const lw_wave_info *wave) {
    reply_open(json, key, '[');
    for (size_t i = 0; i < count; i++) {
        const lw_location *location = &rows[i].location;
        lw_named_location given = {0};
        bool named = location->storage != LW_IN_SHARED &&
                     lw_symbols_given_name(stepping.symbols, wave->pc, location, &given);
        reply_open(json, NULL, '{');
        reply_text(json, "name", rows[i].name);
        reply_text(json, "alias", named ? given.name : NULL);
        reply_flag(json, "vector", location->storage == LW_IN_VECTOR);
        reply_flag(json, "pending", is_pending(location));
        reply_words(json, *location, wave->lanes);
        reply_close(json, '}');
    }
    reply_close(json, ']');
}

static void reply_focus(lw_bytes *json, const lw_wave_info *wave) {
    reply_open(json, "focus", '{');
    reply_wave(json, "wave", wave->id);
    reply_number(json, "line", lw_symbols_place(stepping.symbols, wave->pc).line);
    reply_open(json, "active", '[');
    for (uint32_t lane = 0; lane < wave->lanes; lane++)
        reply_flag(json, NULL, wave->active_lanes >> lane & 1);
    reply_close(json, ']');
    const lw_kernel *kernel = stepping.launch->launch.kernel;
    const lw_named_location *rows = NULL;
    size_t count = lw_symbols_registers(stepping.symbols, kernel, &rows);
    reply_rows(json, "registers", rows, count, wave);
    count = lw_symbols_shared_blocks(stepping.symbols, kernel, &rows);
    reply_rows(json, "shared", rows, count, wave);
    reply_close(json, '}');
}

static void reply_waves(lw_bytes *json) {
    lw_wave_info wave;
    reply_open(json, "waves", '[');
    for (size_t i = 0; i < MOST_WAVES && lw_debug_wave_at(stepping.debugger, i, &wave); i++) {
        if (wave.ended)
            continue;
        reply_open(json, NULL, '{');
        reply_wave(json, "wave", wave.id);
        reply_flag(json, "waiting", wave.at_barrier);
        reply_close(json, '}');
    }
    reply_close(json, ']');
}

/* When the wave has ended, the focus passes to the one that runs next. */
static bool settle_focus(lw_wave_id wanted, lw_wave_info *wave) {
    bool found = lw_debug_find_wave(stepping.debugger, wanted, wave) && !wave->ended;
    for (size_t i = 0; !found && lw_debug_wave_at(stepping.debugger, i, wave); i++)
        found = wave->runs_next;
    if (found)
        stepping.focus = wave->id;
    return found;
}

static const char *reply_state(call self, lw_halt halt) {
    static const char *const reasons[] = {
        [LW_HALT_ARRIVED] = "arrived",
        [LW_HALT_BREAKPOINT] = "breakpoint",
        [LW_HALT_WATCHPOINT] = "watchpoint",
        [LW_HALT_FINDING] = "finding",
        [LW_HALT_FAULT] = "fault",
        [LW_HALT_WAVE_ENDED] = "wave ended",
        [LW_HALT_START] = "start",
        [LW_HALT_END] = "end",
        [LW_HALT_INTERRUPTED] = "interrupted",
    };
    reply_text(self.json, "reason", reasons[halt.reason]);
    reply_number(self.json, "moment", lw_debug_moment(stepping.debugger));
    lw_wave_info wave;
    if (settle_focus(halt.wave, &wave))
        reply_focus(self.json, &wave);
    reply_waves(self.json);
    reply_open(self.json, "kernels", '[');
    for (size_t i = 0; i < stepping.work.session.launches.count; i++)
        reply_text(self.json, NULL, stepping.work.session.launches.items[i].kernel.name);
    reply_close(self.json, ']');
    reply_buffers(self, &stepping.work.session);
    return call_end(self, halt.status);
}

/* Runs the launches before this one, and stops at its start. The calls below need its success. */
const char *EXPORT(start)(const char *source, size_t number) {
    call self = call_begin();
    end_stepping();
    cli_session *session = &stepping.work.session;
    lw_status status = workload_open(&stepping.work, source, self.report);
    if (status == LW_OK && number >= session->launches.count)
        status = lw_report_fail(self.report, LW_USAGE_ERROR, NULL, "there is no such launch");
    for (size_t i = 0; status == LW_OK && i < number; i++)
        status = workload_launch(&stepping.work, &session->launches.items[i], self.report);
    if (status == LW_OK)
        status = cli_session_prepare(session, &session->launches.items[number], self.report);
    if (status == LW_OK)
        status = lw_symbols_create(session->program, self.report, &stepping.symbols);
    if (status != LW_OK)
        return call_end(self, status);
    stepping.launch = &session->launches.items[number];
    status = lw_debug_start(session->device, &stepping.launch->launch, NULL, self.report,
                            &stepping.debugger);
    return status == LW_OK ? reply_state(self, (lw_halt){.reason = LW_HALT_START})
                           : call_end(self, status);
}

/* `lines` are numbers with spaces between. */
static void set_breakpoints(const char *lines) {
    LW_LIST(uint64_t) all = {0};
    const char *file = stepping.work.input.name;
    for (char *end = NULL; *lines; lines = end) {
        uint32_t line = (uint32_t)strtoul(lines, &end, 10);
        if (end == lines)
            break;
        const uint64_t *addresses = NULL;
        size_t count = lw_symbols_line_addresses(stepping.symbols, file, &line, &addresses);
        for (size_t i = 0; i < count; i++)
            LW_PUSH(all, addresses[i]);
    }
    lw_debug_remove_point(stepping.debugger, stepping.breakpoints);
    lw_point point = {.addresses = all.items, .address_count = all.count};
    stepping.breakpoints = all.count ? lw_debug_add_point(stepping.debugger, &point) : 0;
    LW_LIST_FREE(all);
}

const char *EXPORT(resume)(bool backwards, const char *breakpoints) {
    call self = call_begin();
    set_breakpoints(breakpoints);
    lw_halt halt =
        (backwards ? lw_debug_continue_back : lw_debug_continue)(stepping.debugger, self.report);
    return reply_state(self, halt);
}

const char *EXPORT(step)(bool backwards) {
    call self = call_begin();
    lw_wave_info wave;
    bool lives = lw_debug_find_wave(stepping.debugger, stepping.focus, &wave);
    lw_halt halt = (backwards ? lw_debug_step_back : lw_debug_step)(stepping.debugger,
                                                                    stepping.focus, self.report);
    if (lives && halt.reason == LW_HALT_ARRIVED && (wave.steps || !backwards))
        halt.wave = stepping.focus;
    return reply_state(self, halt);
}

/* The moment is a double, as JavaScript's numbers are. */
const char *EXPORT(seek)(double moment) {
    call self = call_begin();
    return reply_state(self, lw_debug_seek(stepping.debugger, (uint64_t)moment, self.report));
}

const char *EXPORT(focus)(uint32_t x, uint32_t y, uint32_t z, uint32_t wave) {
    return reply_state(call_begin(), (lw_halt){.wave = {{x, y, z}, wave}});
}
