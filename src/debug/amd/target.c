/* Debugging on a card. One wave runs at a time, in the emulator's order, from one planted `s_trap`
 * to the next. The host stands in for barriers and ends, since the other waves are parked. */
#include "debug/target.h"

#include "base/bits.h"
#include "base/report.h"
#include "debug/amd/group.h"
#include "emu/wave.h"
#include "isa/amd/lift/names.h"
#include "isa/amd/trap.h"

typedef enum role { PLAIN, BARRIER, YIELD, END, SKIPPED, TRAP, BRANCH, JUMP } role;

typedef struct instruction {
    role role;
    uint32_t word;
    uint64_t size; /* 0 if there is no code */
} instruction;

typedef struct patch {
    uint8_t *place;
    uint32_t word;
} patch;

typedef struct card_debugger {
    lw_debugger debugger;
    lw_parked_group group;
    lw_launch launch;
    uint64_t group_number, group_count;
    lw_wave_state states[LW_MAX_GROUP_WAVES];
    uint32_t current;
    bool fresh;                 /* a breakpoint where the current wave stands is still to come */
    LW_LIST(uint64_t) for_host; /* the instructions that no wave may run by itself */
    LW_LIST(patch) patches;
} card_debugger;

static role role_of(const char *name, uint32_t word) {
    static const struct {
        const char *names;
        role role;
    } roles[] = {{"s_barrier", BARRIER},      {"s_sleep", YIELD},
                 {"s_endpgm*", END},          {"s_trap", TRAP},
                 {"s_cbranch*", BRANCH},      {"s_{branch,call_b64}", BRANCH},
                 {"s_{set,swap}pc_b64", JUMP}};
    enum { DEALLOC_VGPRS = 3, DEBUG_TRAP = 3 }; /* the handler still needs the registers */
    if ((strcmp(name, "s_sendmsg") == 0 && (word & 0xff) == DEALLOC_VGPRS) ||
        word == (LW_AMD_S_TRAP | DEBUG_TRAP))
        return SKIPPED;
    for (size_t i = 0; i < LW_COUNT(roles); i++)
        if (lw_amd_names_include(roles[i].names, name))
            return roles[i].role;
    return PLAIN;
}

static uint8_t *code_at(const card_debugger *d, uint64_t address) {
    const lw_section *section = lw_parked_section(&d->group, address, sizeof(uint32_t));
    bool is_code = section && (section->flags & LW_SECTION_CODE) && address % 4 == 0;
    return is_code ? d->group.image + (address - LW_IMAGE_ADDRESS) : NULL;
}

static instruction decode(const card_debugger *d, uint64_t address) {
    const uint8_t *code = code_at(d, address);
    const lw_grid *grid = &d->group.grid;
    lw_target target = grid->program->target;
    target.wave_size = grid->kernel->wave_size;
    lw_amd_instruction decoded;
    if (!code || !lw_amd_decode(target, code,
                                grid->program->image_size - (address - LW_IMAGE_ADDRESS), &decoded))
        return (instruction){0};
    uint32_t word = lw_load32(code);
    return (instruction){role_of(decoded.x.opcode->name, word), word, decoded.size};
}

static void find_host_instructions(card_debugger *d) {
    uint64_t end = LW_IMAGE_ADDRESS + d->group.grid.program->image_size;
    for (uint64_t address = LW_IMAGE_ADDRESS; address < end;) {
        instruction found = decode(d, address);
        if (found.role >= BARRIER && found.role <= SKIPPED)
            LW_PUSH(d->for_host, address);
        address += LW_MAX(found.size, 4);
    }
}

static void plant(card_debugger *d, uint64_t address) {
    uint8_t *place = code_at(d, address);
    if (!place)
        return;
    LW_PUSH(d->patches, (patch){place, lw_load32(place)});
    lw_store32(place, LW_AMD_S_TRAP | LW_TRAP_BREAK);
}

/* A single step is a trap at each place where the instruction can lead. */
static void plant_successors(card_debugger *d, uint64_t pc, instruction at) {
    uint64_t target = pc + at.size;
    plant(d, target);
    uint32_t pair = at.word & 0xff;
    if (at.role == BRANCH)
        target += (uint64_t)(4 * lw_sign_extend(at.word & 0xffff, 16));
    else if (at.role == JUMP && pair + 2 <= LW_MAILBOX_SCALARS)
        target = lw_load64(&lw_parked_mailbox(&d->group, d->current)->scalars[pair]) -
                 d->group.held.job.image + LW_IMAGE_ADDRESS;
    if (target != pc)
        plant(d, target & ~UINT64_C(3));
}

static void plant_breakpoints(card_debugger *d) {
    for (size_t i = 0; i < d->debugger.points.count; i++) {
        const lw_set_point *set = &d->debugger.points.items[i];
        for (size_t k = 0; set->enabled && k < set->point.address_count; k++)
            plant(d, set->point.addresses[k]);
    }
}

static lw_status run_to_trap(card_debugger *d) {
    for (size_t i = 0; i < d->for_host.count; i++)
        plant(d, d->for_host.items[i]);
    uint8_t trap = 0;
    lw_status status = lw_parked_run(&d->group, d->current, &trap);
    for (; d->patches.count; d->patches.count--)
        lw_store32(LW_LAST(d->patches).place, LW_LAST(d->patches).word);
    if (status == LW_OK && !trap)
        return lw_report_fail(d->group.card->report, LW_KERNEL_ERROR, NULL,
                              "the wave entered the trap handler with an exception");
    return status;
}

static lw_status start_group(card_debugger *d) {
    memset(d->states, 0, sizeof d->states);
    d->current = 0;
    return lw_parked_start(&d->group, d->group_number);
}

static lw_status finish_group(card_debugger *d) {
    lw_status status = lw_parked_finish(&d->group);
    if (status == LW_OK && ++d->group_number < d->group_count)
        return start_group(d);
    lw_parked_close(&d->group);
    return status;
}

static bool find_wave_in(card_debugger *d, lw_wave_state state, uint32_t first) {
    for (uint32_t i = 0; i < d->group.wave_count; i++) {
        d->current = (first + i) % d->group.wave_count;
        if (d->states[d->current] == state)
            return true;
    }
    return false;
}

static lw_status end_turn(card_debugger *d, lw_wave_state state) {
    d->states[d->current] = state;
    if (find_wave_in(d, LW_WAVE_READY, d->current + 1))
        return LW_OK;
    for (uint32_t i = 0; i < d->group.wave_count; i++)
        if (d->states[i] == LW_WAVE_AT_BARRIER)
            d->states[i] = LW_WAVE_READY;
    return find_wave_in(d, LW_WAVE_READY, 0) ? LW_OK : finish_group(d);
}

typedef enum reach { ONE_INSTRUCTION, TO_BREAKPOINT, TO_TURN_END } reach;

/* Moves the current wave on. It may stop short of `how_far`. */
static lw_status advance(card_debugger *d, reach how_far) {
    lw_report *report = d->group.card->report;
    uint64_t pc = lw_parked_pc(&d->group, d->current);
    instruction at = decode(d, pc);
    if (!at.size)
        return lw_report_fail(report, LW_KERNEL_ERROR, NULL, "the wave stands at no instruction");
    if (at.role == TRAP)
        return lw_report_fail(report, LW_KERNEL_ERROR, NULL, "the kernel stopped with `s_trap %u`",
                              at.word & 0xff);
    if (at.role == END)
        return end_turn(d, LW_WAVE_ENDED);
    if (at.role >= BARRIER && at.role <= SKIPPED) {
        lw_parked_mailbox(&d->group, d->current)->pc += at.size;
        return at.role == SKIPPED
                   ? LW_OK
                   : end_turn(d, at.role == BARRIER ? LW_WAVE_AT_BARRIER : LW_WAVE_READY);
    }
    if (how_far == ONE_INSTRUCTION)
        plant_successors(d, pc, at);
    else if (how_far == TO_BREAKPOINT)
        plant_breakpoints(d);
    return run_to_trap(d);
}

static lw_wave_id wave_id(const card_debugger *d, uint32_t wave) {
    const uint32_t *id = d->group.id;
    return (lw_wave_id){{id[0], id[1], id[2]}, wave};
}

static lw_status set_out(card_debugger *d, lw_report *report) {
    d->group.card->report = report;
    if (!d->group.parked && d->group_number < d->group_count)
        return lw_card_fail(d->group.card, "the card no longer answers, so the launch is lost");
    for (size_t i = 0; i < d->debugger.points.count; i++)
        if (d->debugger.points.items[i].enabled && d->debugger.points.items[i].point.watched.size)
            return lw_report_fail(report, LW_UNSUPPORTED, NULL, "a card has no watchpoints");
    return LW_OK;
}

static lw_status heed_interrupt(const card_debugger *d) {
    lw_progress progress = {.groups_done = d->group_number, .group_count = d->group_count};
    return !d->launch.progress || d->launch.progress(d->launch.context, &progress) ? LW_OK
                                                                                   : LW_INTERRUPTED;
}

static lw_halt halt_with(card_debugger *d, lw_status status, lw_halt halt) {
    d->fresh = status == LW_INTERRUPTED;
    if (!d->group.parked)
        lw_parked_close(&d->group);
    d->group.card->report = NULL;
    halt.wave = wave_id(d, d->current);
    if (status == LW_INTERRUPTED)
        halt.reason = LW_HALT_INTERRUPTED;
    else if (status != LW_OK)
        halt = (lw_halt){.reason = LW_HALT_FAULT, .wave = halt.wave, .status = status};
    else if (!d->group.parked)
        halt.reason = LW_HALT_END;
    return halt;
}

/* Returns whether a breakpoint is where the current wave stands. Sets `hit` if one stops it. */
static bool find_breakpoint(card_debugger *d, unsigned *hit) {
    uint64_t pc = lw_parked_pc(&d->group, d->current);
    bool found = false;
    for (size_t i = 0; i < d->debugger.points.count; i++) {
        const lw_set_point *set = &d->debugger.points.items[i];
        if (!lw_breaks_at(set, pc))
            continue;
        found = true;
        if (d->fresh && !*hit &&
            (!set->point.condition ||
             set->point.condition(set->point.context, &d->debugger, wave_id(d, d->current))))
            *hit = set->number;
    }
    return found;
}

static lw_halt resume(lw_debugger *debugger, lw_report *report) {
    card_debugger *d = (card_debugger *)debugger;
    lw_status status = set_out(d, report);
    unsigned hit = 0;
    while (status == LW_OK && d->group.parked) {
        bool at_breakpoint = find_breakpoint(d, &hit);
        if (hit)
            break;
        status = d->group.parked ? advance(d, at_breakpoint ? ONE_INSTRUCTION : TO_BREAKPOINT)
                                 : LW_USAGE_ERROR;
        d->fresh = true;
        if (status == LW_OK && d->group.parked)
            status = heed_interrupt(d);
    }
    return halt_with(d, status, (lw_halt){.reason = LW_HALT_BREAKPOINT, .point = hit});
}

static lw_halt step(lw_debugger *debugger, lw_wave_id wave, lw_report *report) {
    card_debugger *d = (card_debugger *)debugger;
    const uint32_t *shape = d->group.grid.groups;
    uint64_t number =
        wave.group[0] + shape[0] * (wave.group[1] + (uint64_t)shape[1] * wave.group[2]);
    lw_status status = set_out(d, report);
    bool must_move = number == d->group_number;
    while (status == LW_OK && d->group.parked) {
        bool here = number == d->group_number;
        if (number < d->group_number || wave.wave >= d->group.wave_count ||
            (here && d->states[wave.wave] == LW_WAVE_ENDED))
            return halt_with(d, status, (lw_halt){.reason = LW_HALT_WAVE_ENDED});
        bool next = here && wave.wave == d->current;
        if (next && !must_move)
            break;
        must_move &= !next;
        status = advance(d, next ? ONE_INSTRUCTION : TO_TURN_END);
        if (status == LW_OK && d->group.parked && !next)
            status = heed_interrupt(d);
    }
    return halt_with(d, status, (lw_halt){.reason = LW_HALT_ARRIVED});
}

static bool wave_at(lw_debugger *debugger, size_t index, lw_wave_info *info) {
    const card_debugger *d = (card_debugger *)debugger;
    if (!d->group.parked || index >= d->group.wave_count)
        return false;
    uint32_t wave = (uint32_t)index, lanes = d->group.grid.kernel->wave_size;
    *info = (lw_wave_info){.id = wave_id(d, wave),
                           .pc = lw_parked_pc(&d->group, wave),
                           .active_lanes = lw_load64(lw_parked_mailbox(&d->group, wave)->exec) &
                                           lw_low_bits(lanes),
                           .lanes = lanes,
                           .at_barrier = d->states[wave] == LW_WAVE_AT_BARRIER,
                           .ended = d->states[wave] == LW_WAVE_ENDED,
                           .runs_next = wave == d->current};
    return true;
}

static bool read_bytes(lw_debugger *debugger, const lw_location *location, void *bytes) {
    return lw_parked_access(&((card_debugger *)debugger)->group, location, bytes, false);
}

static bool write_bytes(lw_debugger *debugger, const lw_location *location, const void *bytes) {
    return lw_parked_access(&((card_debugger *)debugger)->group, location, (uint8_t *)bytes, true);
}

static void end(lw_debugger *debugger) {
    card_debugger *d = (card_debugger *)debugger;
    lw_parked_close(&d->group);
    LW_LIST_FREE(d->for_host);
    LW_LIST_FREE(d->patches);
    free(d);
}

lw_status lw_card_debug_start(lw_device *device, const lw_launch *launch, lw_report *report,
                              lw_debugger **debugger) {
    static const lw_debug_target target = {.end = end,
                                           .wave_at = wave_at,
                                           .read = read_bytes,
                                           .write = write_bytes,
                                           .step = step,
                                           .resume = resume};
    card_debugger *d = lw_allocate(1, sizeof *d);
    *d = (card_debugger){.debugger = {.target = &target}, .launch = *launch, .fresh = true};
    lw_grid grid;
    lw_status status = lw_plan_grid(device, launch, report, &grid);
    if (status == LW_OK)
        status = lw_parked_open(&d->group, device, &grid, launch, report);
    lw_bytes_free(&grid.arguments);
    if (status == LW_OK) {
        d->group_count = (uint64_t)grid.groups[0] * grid.groups[1] * grid.groups[2];
        find_host_instructions(d);
        status = start_group(d);
    }
    device->card->report = NULL;
    if (status == LW_OK)
        *debugger = &d->debugger;
    else
        end(&d->debugger);
    return status;
}
