#include "vgpu/traps.h"

#include <inttypes.h>

#include "emu/worker.h"
#include "isa/amd/trap.h"

enum { STINT = 4096, RESIDENT_BYTES = 32 << 20 };
enum { SHORTEST_NAP = 10000, LONGEST_NAP = 5000000 }; /* nanoseconds */

static bool in_handler(const lw_wave *wave) {
    return wave->file[LW_SLOT_MODE] & LW_AMD_IN_HANDLER;
}

/* Lifted code is this GPU's instruction cache: a patch shows only once that is invalidated. */
static bool serve_stop(lw_worker *worker, const vgpu_launch *launch) {
    const lw_fault *fault = &worker->fault;
    if (fault->kind != LW_FAULT_STOP || fault->op->parameter != LW_STOP_TRAP)
        return false;
    lw_wave *wave = lw_worker_wave(worker);
    uint32_t word = lw_load32(vgpu_readable(launch->space, wave->pc, sizeof word, "a trap"));
    if (word == LW_AMD_S_ICACHE_INV) {
        lw_worker_forget_code(worker);
        wave->pc += sizeof word;
    } else if (word >> 16 == LW_AMD_S_TRAP >> 16 && !in_handler(wave)) {
        vgpu_trace("  s_trap %u at 0x%" PRIx64 " enters the handler", word & 0xff, wave->pc);
        lw_amd_enter_trap(wave->file, wave->lanes, wave->pc, (uint8_t)word, launch->trap.memory);
        wave->pc = launch->trap.code;
    } else {
        return false;
    }
    worker->fault = (lw_fault){0};
    return true;
}

/* Waiting in a handler is no endless loop, so the count towards the step limit starts again. */
static bool excuse_waiting_waves(lw_worker *worker) {
    bool all_wait = true;
    for (size_t i = 0; i < worker->resident; i++) {
        lw_group *group = worker->groups.items[i];
        for (uint32_t k = 0; k < group->wave_count; k++) {
            lw_wave *wave = group->waves[k];
            if (in_handler(wave))
                wave->steps = 0;
            else
                all_wait &= wave->state != LW_WAVE_READY;
        }
        if (in_handler(group->waves[group->current]))
            group->turn_start = 0;
    }
    return all_wait;
}

static void require_mappings(const lw_machine *machine, const vgpu_space *space) {
    for (size_t i = 0; i < machine->memory->regions.count; i++) {
        const lw_region *region = machine->memory->regions.items[i];
        const vgpu_mapping *mapping = vgpu_space_find(space, region->address);
        if (!mapping || mapping->host != region->host || mapping->size != region->size)
            vgpu_fail(LW_UNSUPPORTED, "%s was unmapped while waves were running", region->name);
    }
}

lw_status vgpu_run_with_handler(lw_machine *machine, const vgpu_launch *launch, lw_report *report) {
    lw_group_source source = {.limit = machine->group_count, .batch = 1};
    lw_worker *worker = lw_worker_create(machine, &source, RESIDENT_BYTES);
    lw_status status = LW_OK;
    for (uint64_t nap = SHORTEST_NAP; status == LW_OK && !*launch->cancelled;) {
        lw_worker_state state = lw_worker_run(worker, STINT, false);
        if (state == LW_WORKER_DONE)
            break;
        if (state == LW_WORKER_FAULTED) {
            nap = SHORTEST_NAP;
            if (!serve_stop(worker, launch))
                status = lw_fault_report(machine, &worker->fault, report);
            continue;
        }
        nap = LW_MIN(nap + nap / 16, LONGEST_NAP);
        vgpu_wait(vgpu_now() + (excuse_waiting_waves(worker) ? nap : SHORTEST_NAP));
        require_mappings(machine, launch->space);
    }
    lw_worker_destroy(worker);
    return status;
}
