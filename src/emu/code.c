#include "emu/code.h"

#include <pthread.h>

#include "base/bits.h"
#include "base/map.h"
#include "emu/lower.h"
#include "emu/machine.h"

enum { LONGEST_BLOCK = 256 };

struct lw_code {
    const lw_machine *machine;
    pthread_mutex_t lock;
    lw_arena arena;
    lw_builder *builder;
    lw_lowering lowering;
    lw_map index;
    LW_LIST(lw_block *) blocks;
    const lw_block *_Atomic entry;
    atomic_uint vectors_written;
};

lw_code *lw_code_create(const lw_machine *machine) {
    lw_code *code = lw_allocate(1, sizeof *code);
    code->machine = machine;
    pthread_mutex_init(&code->lock, NULL);
    code->lowering.path = machine->path;
    code->lowering.lanes = machine->dispatch.target.wave_size;
    code->lowering.arena = &code->arena;
    code->builder = lw_builder_create(&code->arena, code->lowering.lanes);
    return code;
}

void lw_code_destroy(lw_code *code) {
    if (!code)
        return;
    pthread_mutex_destroy(&code->lock);
    lw_builder_destroy(code->builder);
    LW_LIST_FREE(code->lowering.steps);
    LW_LIST_FREE(code->blocks);
    lw_map_free(&code->index);
    lw_arena_free(&code->arena);
    free(code);
}

void lw_code_forget(lw_code *code) {
    code->blocks.count = 0;
    code->entry = NULL;
    lw_map_free(&code->index);
    lw_arena_free(&code->arena);
}

void lw_code_note_vectors(lw_code *code, unsigned end) {
    if (end <= LW_VECTOR_REGISTERS && end > code->vectors_written)
        code->vectors_written = end;
}

/* Returns whether the block goes on after this instruction. */
static bool note_instruction(lw_code *code, lw_block *block, const lw_instruction *instruction) {
    bool goes_on = true;
    for (unsigned i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        bool reads_memory = lw_is_memory(op->opcode) && op->result.kind != LW_NOTHING;
        if (reads_memory || op->opcode == LW_CLOCK)
            block->flags |= LW_BLOCK_LOADS;
        if (reads_memory && op->access.space != LW_SHARED &&
            (op->access.coherent || op->opcode == LW_ATOMIC))
            block->flags |= LW_BLOCK_POLLS;
        if (op->result.kind == LW_VECTOR)
            lw_code_note_vectors(code, op->result.slot + op->result.words);
        if (op->opcode == LW_WRITE_INDEXED)
            lw_code_note_vectors(code, LW_VECTOR_REGISTERS);
        if (lw_overlap(op->result, lw_scalar(LW_SLOT_MODE, 1)))
            block->flags |= LW_BLOCK_SETS_MODE;
        if (op->opcode == LW_JUMP || op->opcode == LW_BRANCH) {
            block->flags |= LW_BLOCK_BRANCHES;
            block->successors[LW_EXIT_TAKEN] = op->sources[0].constant;
        }
        goes_on = !lw_is_control(op->opcode);
    }
    return goes_on && !(block->flags & LW_BLOCK_SETS_MODE);
}

static void finish_block(lw_code *code, lw_block *block, const lw_instruction *instructions) {
    block->instructions =
        lw_arena_copy(&code->arena, instructions, block->instruction_count * sizeof *instructions);
    lw_hooks hooks = {.arena = &code->arena};
    for (unsigned i = 0; i < code->machine->observer_count; i++) {
        lw_observer *observer = code->machine->observers[i];
        if (observer->instrument)
            observer->instrument(observer, block, &hooks);
    }
    lw_lower_block(&code->lowering, block, &hooks);
    LW_LIST_FREE(hooks.list);
}

static lw_block *lift_block(lw_code *code, const lw_region *region, uint64_t address, uint32_t mode,
                            unsigned limit) {
    const lw_machine *machine = code->machine;
    lw_block *block = lw_arena_allocate(&code->arena, sizeof *block);
    block->address = address;
    block->mode = mode;
    lw_instruction instructions[LONGEST_BLOCK];
    uint64_t offset = address - region->address;
    for (bool goes_on = true;
         goes_on && offset < region->size && block->instruction_count < limit;) {
        lw_ir_begin(code->builder, region->address + offset, mode);
        machine->meaning->lift(code->builder, machine->dispatch.target, region->host + offset,
                               (size_t)(region->size - offset));
        lw_instruction *instruction = &instructions[block->instruction_count++];
        *instruction = lw_ir_finish(code->builder);
        goes_on = note_instruction(code, block, instruction);
        offset += instruction->size;
    }
    block->successors[LW_EXIT_NEXT] = region->address + offset;
    finish_block(code, block, instructions);
    return block;
}

/* The kernel's code may be mapped as data too; an address there is moved to the same bytes. */
static const lw_region *find_code_region(const lw_machine *machine, uint64_t *address) {
    const lw_region *region = lw_memory_find(machine->memory, *address, 1);
    if (!region || region->kind == LW_REGION_CODE)
        return region;
    const lw_region *own = lw_memory_find(machine->memory, machine->dispatch.entry, 1);
    if (!own || own->kind != LW_REGION_CODE)
        return NULL;
    uint64_t offset = (uintptr_t)region->host + (*address - region->address) - (uintptr_t)own->host;
    *address = own->address + offset;
    return offset < own->size ? own : NULL;
}

lw_block *lw_code_find(lw_code *code, uint64_t address, uint32_t mode, bool single) {
    const lw_region *region = find_code_region(code->machine, &address);
    if (!region)
        return NULL;
    uint64_t key[] = {address, (uint64_t)mode << 1 | single};
    lw_span name = {(const char *)key, (const char *)key + sizeof key};

    pthread_mutex_lock(&code->lock);
    const size_t *known = lw_map_find(&code->index, name);
    size_t index = known ? *known : code->blocks.count;
    if (!known) {
        LW_PUSH(code->blocks, lift_block(code, region, address, mode, single ? 1 : LONGEST_BLOCK));
        lw_map_put(&code->index, name, index);
    }
    lw_block *block = code->blocks.items[index];
    pthread_mutex_unlock(&code->lock);
    return block;
}

const lw_block *lw_code_entry(lw_code *code) {
    if (code->entry)
        return code->entry;
    pthread_mutex_lock(&code->lock);
    if (!code->entry) {
        const lw_dispatch *dispatch = &code->machine->dispatch;
        lw_block *block = lw_arena_allocate(&code->arena, sizeof *block);
        block->address = dispatch->entry;
        block->flags = LW_BLOCK_ENTRY;
        block->instruction_count = 1;
        lw_ir_begin(code->builder, dispatch->entry, 0);
        code->machine->meaning->lift_entry(code->builder, dispatch);
        lw_instruction instruction = lw_ir_finish(code->builder);
        note_instruction(code, block, &instruction);
        finish_block(code, block, &instruction);
        code->entry = block;
    }
    pthread_mutex_unlock(&code->lock);
    return code->entry;
}

void lw_code_fill_constants(const lw_code *code, const lw_block *block, lw_wave *wave) {
    lw_constants_fill(&code->lowering.constants, wave->constant_count, block->constant_count,
                      wave->file);
    wave->constant_count = block->constant_count;
}

unsigned lw_code_vectors_written(const lw_code *code) {
    return code->vectors_written;
}
