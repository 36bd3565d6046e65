/* Runs one wave from block to block. */
#include "emu/worker.h"

#include "base/bits.h"

static lw_block *find_block(lw_wave *wave) {
    lw_worker *worker = wave->worker;
    uint32_t mode = wave->file[LW_SLOT_MODE];
    lw_block **recent = &worker->recent[wave->pc / 4 % LW_RECENT_BLOCKS];
    if (!*recent || (*recent)->address != wave->pc || (*recent)->mode != mode)
        *recent = lw_code_find(worker->machine->code, wave->pc, mode, false);
    return *recent;
}

static lw_exit no_code(lw_wave *wave, uint64_t from) {
    uint64_t target = wave->pc;
    wave->pc = from;
    lw_fault_raise(wave, (lw_fault){.kind = LW_FAULT_NO_CODE, .pc = from, .address = target});
    return LW_EXIT_FAULT;
}

/* Sets the pc, and returns the block there. Only a whole block is ever linked to. */
static lw_block *follow(lw_wave *wave, lw_block *block, lw_exit exit) {
    if (exit == LW_EXIT_JUMP)
        return find_block(wave);
    unsigned side = exit == LW_EXIT_TAKEN;
    wave->pc = block->successors[side];
    lw_block *next = atomic_load_explicit(&block->links[side], memory_order_acquire);
    if (!next) {
        next = find_block(wave);
        if (!(block->flags & LW_BLOCK_SETS_MODE))
            atomic_store_explicit(&block->links[side], next, memory_order_release);
    }
    return next;
}

lw_exit lw_interpret(lw_wave *wave, uint64_t until, bool exact) {
    const lw_machine *machine = wave->worker->machine;
    lw_group *group = wave->group;
    uint64_t hard_limit = exact ? LW_MIN(until, machine->max_steps) : machine->max_steps;
    uint64_t turn_end = group->turn_start + LW_TURN;
    uint32_t did = group->turn_did;

    lw_block *block = wave->next_block ? wave->next_block : find_block(wave);
    if (!block)
        return no_code(wave, wave->pc);
    lw_exit exit = LW_EXIT_NEXT;
    while (exit == LW_EXIT_NEXT && wave->steps < until) {
        if (wave->steps + block->instruction_count > hard_limit) {
            if (wave->steps >= machine->max_steps) {
                exit =
                    lw_fault_raise(wave, (lw_fault){.kind = LW_FAULT_STEP_LIMIT, .pc = wave->pc});
                break;
            }
            block = lw_code_find(machine->code, block->address, block->mode, true);
        }
        if (wave->constant_count < block->constant_count)
            lw_code_fill_constants(machine->code, block, wave);
        wave->steps += block->instruction_count;
        did |= block->flags;
        wave->worker->running = block;
        exit = block->steps->run(block->steps, wave);
        if (exit >= LW_EXIT_END)
            break;

        lw_block *last = block;
        block = follow(wave, last, exit);
        if (!block)
            exit = no_code(wave, last->instructions[last->instruction_count - 1].address);
        else if (exit <= LW_EXIT_JUMP)
            exit = wave->steps >= turn_end && (did & LW_BLOCK_LOADS) &&
                           (last->flags & LW_BLOCK_BRANCHES)
                       ? LW_EXIT_YIELD
                       : LW_EXIT_NEXT;
    }
    wave->next_block = exit < LW_EXIT_END ? block : NULL;
    group->turn_did = did;
    return exit;
}
