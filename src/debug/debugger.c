/* The public calls, and what is the same for every target. */
#include <string.h>

#include "base/report.h"
#include "debug/replay.h"
#include "device/device.h"

lw_status lw_debug_start(lw_device *device, const lw_launch *launch,
                         const lw_debug_options *options, lw_report *report,
                         lw_debugger **debugger) {
#ifdef LW_WITH_KFD
    if (device->kind == &lw_kfd_device)
        return lw_card_debug_start(device, launch, report, debugger);
#endif
    if (device->kind != &lw_emulator_device)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "`%s` devices cannot be debugged; `emu` and `kfd` can",
                              device->kind->name);
    lw_grid grid;
    lw_status status = lw_plan_grid(device, launch, report, &grid);
    size_t budget = options ? options->recording_bytes : 0;
    if (status == LW_OK)
        status = lw_replay_start(&device->memory, &grid, launch,
                                 budget ? budget : LW_DEFAULT_RECORDING_BYTES, report, debugger);
    lw_bytes_free(&grid.arguments);
    return status;
}

void lw_debug_end(lw_debugger *debugger) {
    if (!debugger)
        return;
    for (size_t i = 0; i < debugger->points.count; i++)
        free((void *)debugger->points.items[i].point.addresses);
    LW_LIST_FREE(debugger->points);
    LW_LIST_FREE(debugger->pending);
    LW_LIST_FREE(debugger->writes);
    LW_LIST_FREE(debugger->causes);
    debugger->target->end(debugger);
}

bool lw_debug_wave_at(lw_debugger *debugger, size_t index, lw_wave_info *info) {
    return debugger->target->wave_at(debugger, index, info);
}

bool lw_debug_find_wave(lw_debugger *debugger, lw_wave_id wave, lw_wave_info *info) {
    for (size_t i = 0; lw_debug_wave_at(debugger, i, info); i++)
        if (lw_same_wave(info->id, wave))
            return true;
    return false;
}

bool lw_debug_read(lw_debugger *debugger, const lw_location *location, void *bytes) {
    return debugger->target->read(debugger, location, bytes);
}

bool lw_debug_write(lw_debugger *debugger, const lw_location *location, const void *bytes) {
    return debugger->target->write(debugger, location, bytes);
}

size_t lw_debug_pending_loads(lw_debugger *debugger, lw_wave_id wave,
                              const lw_pending_load **loads) {
    debugger->pending.count = 0;
    if (debugger->target->pending_loads)
        debugger->target->pending_loads(debugger, wave);
    *loads = debugger->pending.items;
    return debugger->pending.count;
}

unsigned lw_debug_add_point(lw_debugger *debugger, const lw_point *point) {
    lw_set_point set = {++debugger->points_made, true, *point};
    uint64_t *addresses = lw_allocate(point->address_count, sizeof *addresses);
    if (point->address_count)
        memcpy(addresses, point->addresses, point->address_count * sizeof *addresses);
    set.point.addresses = addresses;
    if (point->address_count || point->watched.size > sizeof(uint64_t))
        set.point.watched.size = point->address_count ? 0 : sizeof(uint64_t);
    LW_PUSH(debugger->points, set);
    return set.number;
}

static lw_set_point *find_point(lw_debugger *debugger, unsigned number) {
    for (size_t i = 0; i < debugger->points.count; i++)
        if (debugger->points.items[i].number == number)
            return &debugger->points.items[i];
    return NULL;
}

bool lw_debug_enable_point(lw_debugger *debugger, unsigned number, bool enabled) {
    lw_set_point *set = find_point(debugger, number);
    if (set)
        set->enabled = enabled;
    return set;
}

bool lw_debug_remove_point(lw_debugger *debugger, unsigned number) {
    lw_set_point *set = find_point(debugger, number);
    if (!set)
        return false;
    free((void *)set->point.addresses);
    size_t after = --debugger->points.count - (size_t)(set - debugger->points.items);
    memmove(set, set + 1, after * sizeof *set);
    return true;
}

static lw_status no_recording(lw_report *report) {
    return lw_report_fail(report, LW_UNSUPPORTED, NULL, "this device keeps no record of the past");
}

static lw_halt cannot_move(lw_report *report) {
    return (lw_halt){.reason = LW_HALT_FAULT, .status = no_recording(report)};
}

lw_halt lw_debug_step(lw_debugger *debugger, lw_wave_id wave, lw_report *report) {
    return debugger->target->step(debugger, wave, report);
}

lw_halt lw_debug_continue(lw_debugger *debugger, lw_report *report) {
    return debugger->target->resume(debugger, report);
}

lw_halt lw_debug_step_back(lw_debugger *debugger, lw_wave_id wave, lw_report *report) {
    const lw_debug_target *target = debugger->target;
    return target->step_back ? target->step_back(debugger, wave, report) : cannot_move(report);
}

lw_halt lw_debug_continue_back(lw_debugger *debugger, lw_report *report) {
    const lw_debug_target *target = debugger->target;
    return target->resume_back ? target->resume_back(debugger, report) : cannot_move(report);
}

lw_halt lw_debug_seek(lw_debugger *debugger, uint64_t moment, lw_report *report) {
    const lw_debug_target *target = debugger->target;
    return target->seek ? target->seek(debugger, moment, report) : cannot_move(report);
}

uint64_t lw_debug_moment(lw_debugger *debugger) {
    return debugger->target->moment ? debugger->target->moment(debugger) : 0;
}

static lw_status check_question(const lw_debugger *debugger, const lw_location *location,
                                lw_report *report) {
    if (!debugger->target->history)
        return no_recording(report);
    if (!location->size || location->size > sizeof(uint64_t) || location->storage == LW_IN_PC)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "ask about 1 to 8 bytes of a register or of memory");
    return LW_OK;
}

static lw_status explain_answer(lw_status status, lw_report *report) {
    if (status == LW_OK)
        return status;
    return lw_report_fail(report, status, NULL, "%s",
                          status == LW_INTERRUPTED ? "interrupted" : "there are no such bytes now");
}

lw_status lw_debug_history(lw_debugger *debugger, const lw_location *location, lw_report *report,
                           const lw_write **writes, size_t *count) {
    debugger->writes.count = 0;
    lw_status status = check_question(debugger, location, report);
    if (status == LW_OK)
        status = explain_answer(debugger->target->history(debugger, location), report);
    *writes = debugger->writes.items;
    *count = debugger->writes.count;
    return status;
}

lw_status lw_debug_why(lw_debugger *debugger, const lw_location *location,
                       const lw_why_limits *limits, lw_report *report, const lw_cause **causes,
                       size_t *count) {
    lw_why_limits chosen = limits ? *limits : (lw_why_limits){0};
    chosen.depth = chosen.depth ? chosen.depth : 64;
    chosen.nodes = chosen.nodes ? chosen.nodes : 200;
    debugger->causes.count = 0;
    lw_status status = check_question(debugger, location, report);
    if (status == LW_OK)
        status = explain_answer(debugger->target->why(debugger, location, &chosen), report);
    *causes = debugger->causes.items;
    *count = debugger->causes.count;
    return status;
}
