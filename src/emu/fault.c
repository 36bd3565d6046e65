#include "emu/fault.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/report.h"
#include "emu/worker.h"

lw_exit lw_fault_raise(lw_wave *wave, lw_fault fault) {
    fault.group_number = wave->group->number;
    fault.wave = lw_wave_identify(wave);
    wave->worker->fault = fault;
    return LW_EXIT_FAULT;
}

lw_exit lw_fault_at(lw_wave *wave, const lw_origin *origin, lw_fault fault) {
    fault.op = origin->op;
    fault.pc = wave->pc = origin->instruction->address;
    wave->steps -= LW_MIN(wave->steps, origin->instructions_after + 1);
    return lw_fault_raise(wave, fault);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Such as "lane 18 stores 4 bytes". */
static void put_access(lw_bytes *out, const lw_fault *fault) {
    const lw_op *op = fault->op;
    if (op->access.scalar)
        lw_bytes_puts(out, "the wave");
    else
        lw_bytes_printf(out, "lane %u", lw_first_bit(fault->lanes));
    const char *verb = op->opcode == LW_LOAD    ? "loads"
                       : op->opcode == LW_STORE ? "stores"
                                                : "updates";
    lw_bytes_printf(out, " %s %u byte%s ", verb, op->access.bytes, plural(op->access.bytes));
}

static void put_distance(lw_bytes *out, int64_t offset, unsigned bytes, uint64_t size,
                         const char *name) {
    uint64_t distance = offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset + bytes - size;
    lw_bytes_printf(out, "at offset %" PRId64 " of %s, which has %" PRIu64 ": ", offset, name,
                    size);
    lw_bytes_printf(out, "%" PRIu64 " byte%s %s", distance, plural(distance),
                    offset < 0 ? "before its start" : "past its end");
}

static const char *region_name(const lw_region *region, lw_arena *arena) {
    if (region->kind == LW_REGION_ARGUMENTS)
        return "the argument block";
    return region->kind == LW_REGION_PACKET ? region->name
                                            : lw_arena_printf(arena, "`%s`", region->name);
}

/* Each of these writes the message, and returns the fix. */

static const char *explain_global_miss(const lw_machine *machine, const lw_fault *fault,
                                       lw_bytes *out, lw_arena *arena) {
    const lw_region *region = lw_memory_nearest(machine->memory, fault->address);
    if (!region) {
        lw_bytes_printf(out, "at 0x%" PRIx64 ", which is in no buffer", fault->address);
        return fault->address >> 32 ? "check how the address is made: it is far from every buffer"
                                    : "the address's upper word is zero: is the pointer null, or "
                                      "was it never loaded?";
    }
    int64_t offset = (int64_t)(fault->address - region->address);
    bool arguments = region->kind == LW_REGION_ARGUMENTS;
    put_distance(out, offset, fault->op->access.bytes,
                 arguments ? machine->argument_bytes : region->size, region_name(region, arena));
    if (arguments)
        return "this address is in the arguments; to reach a buffer, first load its pointer";
    if (offset >= INT32_MAX && offset <= UINT32_MAX)
        return "a 32-bit offset is unsigned, so a negative one reaches 4 GB forwards";
    if (fault->op->access.scalar)
        return "check the offset, or pass a larger buffer";
    return "switch off the lanes whose index is out of range, or pass a larger buffer";
}

static const char *explain_miss(const lw_machine *machine, const lw_fault *fault, lw_bytes *out,
                                lw_arena *arena) {
    put_access(out, fault);
    if (fault->space == LW_GLOBAL)
        return explain_global_miss(machine, fault, out, arena);
    bool shared = fault->space == LW_SHARED;
    uint32_t size = shared ? machine->dispatch.shared_bytes : machine->dispatch.private_bytes;
    put_distance(out, (int32_t)fault->address, fault->op->access.bytes, size,
                 shared ? "shared memory" : "scratch");
    return shared ? "check the index, or reserve more with `.shared` or --shared"
                  : "check the index, or raise the kernel's private segment size";
}

static const char *explain_no_code(const lw_machine *machine, const lw_fault *fault,
                                   lw_bytes *out) {
    const lw_region *before = lw_memory_find(machine->memory, fault->address - 1, 1);
    if (before && before->kind == LW_REGION_CODE) {
        lw_bytes_puts(out, "the wave runs off the end of the code");
        return "end every path with the instruction that ends the program";
    }
    lw_bytes_printf(out, "the wave jumps to 0x%" PRIx64 ", where there is no code", fault->address);
    return NULL;
}

static const char *explain(const lw_machine *machine, const lw_fault *fault, lw_bytes *out,
                           lw_arena *arena) {
    switch (fault->kind) {
    case LW_FAULT_BOUNDS: return explain_miss(machine, fault, out, arena);
    case LW_FAULT_READ_ONLY:
        put_access(out, fault);
        lw_bytes_printf(out, "in %s, which is read-only",
                        region_name(lw_memory_find(machine->memory, fault->address, 1), arena));
        return NULL;
    case LW_FAULT_MISALIGNED:
        put_access(out, fault);
        lw_bytes_printf(out, "at 0x%" PRIx64 ", which is not a multiple of %u", fault->address,
                        fault->op->access.bytes);
        return "an atomic's address must be aligned to its size";
    case LW_FAULT_REGISTER_INDEX:
        lw_bytes_printf(out, "the register index %" PRIu64 " is past the last register",
                        fault->address);
        return NULL;
    case LW_FAULT_NO_CODE: return explain_no_code(machine, fault, out);
    case LW_FAULT_STEP_LIMIT:
        lw_bytes_printf(out, "the wave is still running after %" PRIu64 " instructions",
                        machine->max_steps);
        return "check the loop's exit condition; if it is meant to run so long, raise --max-steps";
    default: lw_bytes_puts(out, fault->op->message); return NULL;
    }
}

static const char *finding_id(const lw_fault *fault) {
    switch (fault->kind) {
    case LW_FAULT_STOP: return fault->op->parameter == LW_STOP_INVALID ? "syntax" : NULL;
    case LW_FAULT_NO_CODE: return "descriptor";
    case LW_FAULT_STEP_LIMIT: return "step-limit";
    default: return "out-of-bounds";
    }
}

lw_status lw_fault_report(const lw_machine *machine, const lw_fault *fault, lw_report *report) {
    if (fault->kind == LW_FAULT_HOST_MEMORY)
        return lw_report_fail(report, LW_USAGE_ERROR, machine->program->name,
                              "there is not enough memory for one group's registers and scratch");
    lw_arena arena = {0};
    lw_bytes message = {0};
    const char *fix = explain(machine, fault, &message, &arena);
    lw_place place = lw_machine_place(machine, fault->pc, &arena);
    lw_finding *finding =
        lw_report_add(report, LW_ERROR, finding_id(fault), &place, "%s", lw_bytes_text(&message));
    finding->has_wave = true;
    finding->wave = fault->wave;
    finding->lanes = fault->lanes;
    if (fix)
        lw_report_fix(report, finding, "%s", fix);
    lw_bytes_free(&message);
    lw_arena_free(&arena);
    bool unsupported = fault->kind == LW_FAULT_STOP && fault->op->parameter == LW_STOP_UNSUPPORTED;
    return unsupported ? LW_UNSUPPORTED : LW_KERNEL_ERROR;
}
