/* The moves that a user makes, built from the engine's single steps. */
#include "cli/debug/inside.h"

static void set_out(cli_debug *debug) {
    lw_report_clear(debug->news);
    lw_bytes_truncate(&debug->notices, 0);
    cli_debug_remember_registers(debug);
    debug->interrupted = 0;
    debug->halt_has_lane = false;
    debug->started = true;
}

static void focus_guilty_lane(cli_debug *debug) {
    size_t count = lw_report_count(debug->news);
    uint64_t lanes = count ? lw_report_finding(debug->news, count - 1)->lanes : 0;
    if (lanes && !(lanes >> debug->lane & 1))
        debug->lane = lw_first_bit(lanes);
}

static void arrive(cli_debug *debug, lw_halt halt) {
    debug->halt = halt;
    debug->pending.known = false;
    debug->furthest = LW_MAX(debug->furthest, lw_debug_moment(debug->engine));
    debug->status = LW_MAX(debug->status, halt.status);
    /* A wave that has ended keeps the focus while it can, to be looked at or stepped back. */
    lw_wave_info wave;
    if (halt.reason == LW_HALT_WAVE_ENDED) {
        debug->halt.wave = debug->wave;
        if (!cli_debug_focused(debug, &wave))
            debug->wave = halt.wave;
    } else if (halt.reason != LW_HALT_END) {
        debug->wave = halt.wave;
    }
    if (halt.reason == LW_HALT_FINDING || halt.reason == LW_HALT_FAULT)
        focus_guilty_lane(debug);
    if (debug->lane >= cli_debug_launch(debug)->kernel.wave_size)
        debug->lane = 0;
}

/* What follows the end of a launch: the start of the next, if there is one. */
static lw_halt leave_launch(cli_debug *debug) {
    cli_debug_conclude(debug);
    if (cli_debug_is_last_launch(debug))
        return (lw_halt){.reason = LW_HALT_END};
    debug->earlier.known = false;
    lw_status status = cli_debug_next_launch(debug, debug->news);
    return (lw_halt){.reason = status == LW_OK ? LW_HALT_START : LW_HALT_FAULT, .status = status};
}

/* `goal` is an engine's point that counts as arriving, or 0. */
static lw_halt resume_in_launch(cli_debug *debug, bool backwards, unsigned goal) {
    for (;;) {
        lw_halt halt =
            (backwards ? lw_debug_continue_back : lw_debug_continue)(debug->engine, debug->news);
        if (halt.reason != LW_HALT_BREAKPOINT && halt.reason != LW_HALT_WATCHPOINT)
            return halt;
        if (halt.point == goal)
            return (lw_halt){.reason = LW_HALT_ARRIVED, .wave = halt.wave};
        if (cli_debug_accept_hit(debug, &halt))
            return halt;
        if (debug->interrupted)
            return (lw_halt){.reason = LW_HALT_INTERRUPTED, .wave = halt.wave};
    }
}

static lw_halt resume(cli_debug *debug) {
    for (;;) {
        lw_halt halt = resume_in_launch(debug, false, 0);
        if (halt.reason != LW_HALT_END)
            return halt;
        halt = leave_launch(debug);
        if (halt.reason != LW_HALT_START)
            return halt;
    }
}

static lw_halt resume_back(cli_debug *debug) {
    for (;;) {
        lw_halt halt = resume_in_launch(debug, true, 0);
        if (halt.reason != LW_HALT_START || !debug->launch || debug->edited)
            return halt;
        debug->earlier.known = false;
        halt = cli_debug_travel(debug, debug->launch - 1, CLI_LAUNCH_END, false, debug->news);
        if (halt.reason != LW_HALT_END)
            return halt;
    }
}

static bool is_focused_wave(void *context, lw_debugger *engine, lw_wave_id wave) {
    (void)engine;
    return cli_same_wave(((cli_debug *)context)->wave, wave);
}

static lw_halt run_wave_to(cli_debug *debug, const uint64_t *addresses, size_t count,
                           bool backwards) {
    lw_point point = {addresses, count, is_focused_wave, debug, {0}};
    unsigned goal = lw_debug_add_point(debug->engine, &point);
    debug->only_focus = true;
    lw_halt halt = resume_in_launch(debug, backwards, goal);
    debug->only_focus = false;
    lw_debug_remove_point(debug->engine, goal);
    return halt;
}

static lw_decoded decode(const cli_debug *debug, uint64_t address) {
    lw_decoded decoded = {0};
    lw_symbols_decode(debug->symbols, address, &decoded, NULL);
    return decoded;
}

static bool at_first_instruction(const cli_debug *debug) {
    lw_wave_info wave;
    return cli_debug_focused(debug, &wave) && !wave.steps;
}

static lw_halt step_forwards(cli_debug *debug, bool over) {
    uint64_t pc = cli_debug_pc(debug);
    lw_decoded decoded = over ? decode(debug, pc) : (lw_decoded){0};
    lw_halt halt = lw_debug_step(debug->engine, debug->wave, debug->news);
    uint64_t after = pc + decoded.size;
    if (decoded.is_call && halt.reason == LW_HALT_ARRIVED && cli_debug_pc(debug) != after)
        return run_wave_to(debug, &after, 1, false);
    return halt;
}

static lw_halt step_backwards(cli_debug *debug, bool over) {
    uint64_t pc = cli_debug_pc(debug);
    lw_halt halt = lw_debug_step_back(debug->engine, debug->wave, debug->news);
    if (halt.reason != LW_HALT_ARRIVED)
        return halt;
    debug->wave = halt.wave;
    if (!over || !decode(debug, cli_debug_pc(debug)).is_return)
        return halt;
    uint64_t call = lw_symbols_back(debug->symbols, pc, 1);
    return decode(debug, call).is_call ? run_wave_to(debug, &call, 1, true) : halt;
}

static lw_halt step(cli_debug *debug, bool backwards, bool over) {
    if (debug->interrupted)
        return (lw_halt){.reason = LW_HALT_INTERRUPTED, .wave = debug->wave};
    return backwards ? step_backwards(debug, over) : step_forwards(debug, over);
}

static lw_place place_now(const cli_debug *debug) {
    return lw_symbols_place(debug->symbols, cli_debug_pc(debug));
}

static bool is_new_line(lw_place from, lw_place now) {
    return now.line && (now.line != from.line || strcmp(now.file, from.file) != 0);
}

/* Where there are no lines, or a line is one instruction, a step is an instruction. */
static bool steps_singly(const cli_debug *debug) {
    lw_place entry = lw_symbols_place(
        debug->symbols, lw_symbols_entry(debug->symbols, cli_debug_launch(debug)->launch.kernel));
    return (!entry.line && !place_now(debug).line) || decode(debug, cli_debug_pc(debug)).is_line;
}

static lw_halt step_line(cli_debug *debug, bool over) {
    uint64_t pc = cli_debug_pc(debug);
    lw_place from = place_now(debug);
    bool singly = steps_singly(debug);
    lw_halt halt = step(debug, false, over);
    while (halt.reason == LW_HALT_ARRIVED && !singly && !is_new_line(from, place_now(debug)) &&
           cli_debug_pc(debug) != pc)
        halt = step(debug, false, over);
    return halt;
}

/* The start of a line is known only once it has been overshot. */
static lw_halt step_line_back(cli_debug *debug, bool over) {
    lw_halt halt = step(debug, true, over);
    if (halt.reason != LW_HALT_ARRIVED || steps_singly(debug))
        return halt;
    lw_place line = place_now(debug);
    uint64_t start = lw_debug_moment(debug->engine), pc = cli_debug_pc(debug);
    while (!at_first_instruction(debug)) {
        halt = step(debug, true, over);
        if (halt.reason != LW_HALT_ARRIVED)
            return halt;
        lw_place now = place_now(debug);
        if ((line.line && is_new_line(line, now)) || cli_debug_pc(debug) == pc)
            break;
        if (now.line) {
            line = now;
            start = lw_debug_moment(debug->engine);
        }
    }
    return lw_debug_seek(debug->engine, start, debug->news);
}

static lw_halt step_out(cli_debug *debug, bool backwards) {
    for (;;) {
        uint64_t pc = cli_debug_pc(debug);
        lw_halt halt = step(debug, backwards, true);
        if (halt.reason != LW_HALT_ARRIVED)
            return halt;
        uint64_t now = cli_debug_pc(debug);
        lw_decoded passed = decode(debug, backwards ? now : pc);
        if (backwards ? at_first_instruction(debug) || (passed.is_call && now + passed.size != pc)
                      : passed.is_return)
            return halt;
    }
}

static lw_halt step_wave(cli_debug *debug, cli_motion motion, bool backwards) {
    bool over = motion == CLI_MOVE_OVER_INSTRUCTION || motion == CLI_MOVE_OVER_LINE;
    if (motion == CLI_MOVE_OUT)
        return step_out(debug, backwards);
    if (motion == CLI_MOVE_LINE || motion == CLI_MOVE_OVER_LINE)
        return backwards ? step_line_back(debug, over) : step_line(debug, over);
    return step(debug, backwards, over);
}

static bool find_next_wave(const cli_debug *debug, lw_wave_info *wave) {
    for (size_t i = 0; lw_debug_wave_at(debug->engine, i, wave); i++)
        if (wave->runs_next)
            return true;
    return false;
}

static lw_halt step_many(cli_debug *debug, cli_motion motion, bool backwards, uint64_t count) {
    lw_wave_info wave;
    if (!backwards && (!cli_debug_focused(debug, &wave) || wave.ended) &&
        find_next_wave(debug, &wave))
        debug->wave = wave.id;
    lw_halt halt = step_wave(debug, motion, backwards);
    while (--count && halt.reason == LW_HALT_ARRIVED && !(backwards && at_first_instruction(debug)))
        halt = step_wave(debug, motion, backwards);
    return halt.reason == LW_HALT_END && !backwards ? leave_launch(debug) : halt;
}

static lw_halt resume_many(cli_debug *debug, bool backwards, uint64_t count) {
    lw_halt halt;
    do
        halt = backwards ? resume_back(debug) : resume(debug);
    while (--count && (halt.reason == LW_HALT_BREAKPOINT || halt.reason == LW_HALT_WATCHPOINT));
    return halt;
}

static lw_status check_not_over(const cli_debug *debug, lw_report *report) {
    if (debug->halt.reason != LW_HALT_END || !cli_debug_is_last_launch(debug))
        return LW_OK;
    cli_refuse(report, "the kernel has ended");
    if (!cli_debug_on_card(debug))
        cli_fix(report, "`run` starts it again, and `reverse-continue` goes back");
    return LW_USAGE_ERROR;
}

/* What was set before the first run is part of it. */
static lw_status start_again(cli_debug *debug, lw_report *report) {
    lw_status status = debug->started ? cli_debug_restart(debug, report) : LW_OK;
    if (status != LW_OK)
        return status;
    debug->status = LW_OK;
    debug->wave = (lw_wave_id){0};
    for (size_t i = 0; i < debug->points.count; i++)
        debug->points.items[i]->hits = 0;
    return LW_OK;
}

lw_status cli_debug_move(cli_debug *debug, cli_motion motion, bool backwards, uint64_t count,
                         lw_report *report) {
    if (backwards && cli_debug_need_emulator(debug, "going backwards", report) != LW_OK)
        return LW_USAGE_ERROR;
    bool afresh = motion == CLI_MOVE_START || motion == CLI_MOVE_RUN;
    lw_status status = afresh      ? start_again(debug, report)
                       : backwards ? LW_OK
                                   : check_not_over(debug, report);
    if (status != LW_OK)
        return status;
    set_out(debug);
    debug->earlier.known &= !afresh;
    count = LW_MAX(count, 1);
    if (motion == CLI_MOVE_START)
        arrive(debug, (lw_halt){.reason = LW_HALT_START});
    else if (motion <= CLI_MOVE_CONTINUE)
        arrive(debug, resume_many(debug, backwards, count));
    else
        arrive(debug, step_many(debug, motion, backwards, count));
    return LW_OK;
}

lw_status cli_debug_advance(cli_debug *debug, const uint64_t *addresses, size_t count,
                            lw_report *report) {
    if (check_not_over(debug, report) != LW_OK)
        return LW_USAGE_ERROR;
    set_out(debug);
    lw_halt halt = run_wave_to(debug, addresses, count, false);
    arrive(debug, halt.reason == LW_HALT_END ? leave_launch(debug) : halt);
    return LW_OK;
}

lw_status cli_debug_go_to(cli_debug *debug, size_t launch, uint64_t moment, lw_report *report) {
    if (cli_debug_need_emulator(debug, "going to a moment or a launch", report) != LW_OK)
        return LW_USAGE_ERROR;
    if (launch >= debug->session.launches.count)
        return cli_refuse(report, "there is no launch %zu: the last is %zu", launch + 1,
                          debug->session.launches.count);
    if (launch < debug->launch && debug->edited) {
        cli_refuse(report, "going to an earlier launch would lose what `set` has changed");
        cli_fix(report, "`start` begins again without those changes");
        return LW_USAGE_ERROR;
    }
    set_out(debug);
    debug->earlier.known &= launch == debug->launch;
    arrive(debug, cli_debug_travel(debug, launch, moment, false, debug->news));
    return LW_OK;
}

void cli_debug_run_through(cli_debug *debug, size_t launch) {
    set_out(debug);
    lw_halt halt = cli_debug_travel(debug, launch, CLI_LAUNCH_END, true, debug->news);
    if (halt.reason == LW_HALT_END && cli_debug_is_last_launch(debug))
        cli_debug_conclude(debug);
    arrive(debug, halt);
}

static lw_status check_wave(const cli_debug *debug, lw_wave_id wave, lw_report *report) {
    const uint32_t *shape = cli_debug_launch(debug)->launch.groups;
    for (int axis = 0; axis < 3; axis++)
        if (wave.group[axis] >= shape[axis])
            return cli_refuse(report, "there is no such group: along %c they go from 0 to %u",
                              'x' + axis, shape[axis] - 1);
    if (wave.wave >= cli_debug_group_waves(debug))
        return cli_refuse(report, "there is no wave %u: a group has waves 0 to %u", wave.wave,
                          cli_debug_group_waves(debug) - 1);
    return LW_OK;
}

/* The engine steps a wave that is still to come to its first instruction. */
static lw_halt run_to_group(cli_debug *debug, lw_wave_id wave) {
    lw_halt halt = {.reason = LW_HALT_FINDING};
    lw_wave_info info;
    while (halt.reason == LW_HALT_FINDING && !lw_debug_find_wave(debug->engine, wave, &info)) {
        lw_report_clear(debug->news);
        halt = lw_debug_step(debug->engine, wave, debug->news);
    }
    if (!lw_debug_find_wave(debug->engine, wave, &info))
        return halt;
    lw_report_clear(debug->news);
    return (lw_halt){.reason = LW_HALT_ARRIVED, .wave = wave};
}

lw_status cli_debug_focus_wave(cli_debug *debug, lw_wave_id wave, lw_report *report) {
    lw_wave_info info;
    if (check_wave(debug, wave, report) != LW_OK)
        return LW_USAGE_ERROR;
    if (lw_debug_find_wave(debug->engine, wave, &info)) {
        debug->wave = wave;
        return LW_OK;
    }
    set_out(debug);
    lw_halt halt = run_to_group(debug, wave);
    if (halt.reason == LW_HALT_WAVE_ENDED || halt.reason == LW_HALT_END) {
        if (cli_debug_need_emulator(debug, "returning to a group that has ended", report) != LW_OK)
            return LW_USAGE_ERROR;
        lw_debug_seek(debug->engine, 0, debug->news);
        halt = run_to_group(debug, wave);
    }
    arrive(debug, halt);
    return LW_OK;
}
