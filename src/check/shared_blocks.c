/* `out-of-bounds` for each `.shared` block. An address is only a number, so this needs a sign of
 * which block was meant: the instruction names it, or a row of lanes runs out of it. */
#include <inttypes.h>

#include "base/bits.h"
#include "check/checker.h"
#include "object/places.h"

typedef struct block_check {
    lw_check check;
    const lw_kernel *kernel;
    const lw_shared_block **named; /* by an instruction's address in the image */
} block_check;

static bool mentions(const char *line, const char *name) {
    lw_span text = {line, line + strcspn(line, ";/")};
    while (!lw_span_empty(text)) {
        lw_span word = {text.start, text.start};
        while (word.end < text.end && lw_continues_name(*word.end))
            word.end++;
        if (lw_span_is(word, name))
            return true;
        text.start = word.end + (word.end == word.start);
    }
    return false;
}

/* The one block that the line mentions, if the displacement does lead into it. */
static const lw_shared_block *find_named(const block_check *self, const lw_instruction *instruction,
                                         const lw_op *op) {
    lw_arena arena = {0};
    lw_place place = lw_machine_place(self->check.checker->machine, instruction->address, &arena);
    const lw_shared_block *found = NULL;
    unsigned count = 0;
    for (size_t i = 0; place.text && i < self->kernel->shared_blocks.count; i++) {
        if (mentions(place.text, self->kernel->shared_blocks.items[i].name)) {
            found = &self->kernel->shared_blocks.items[i];
            count++;
        }
    }
    lw_arena_free(&arena);
    uint32_t displacement = (uint32_t)op->access.displacement;
    return count == 1 && found == lw_shared_block_at(self->kernel, displacement) ? found : NULL;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    (void)hooks;
    block_check *self = (block_check *)observer;
    for (unsigned i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        const lw_shared_block **named = &self->named[lw_image_address(instruction->address)];
        for (unsigned k = 0; k < instruction->op_count && !*named; k++) {
            const lw_op *op = &instruction->ops[k];
            const lw_shared_block *found = lw_is_memory(op->opcode) && op->access.space == LW_SHARED
                                               ? find_named(self, instruction, op)
                                               : NULL;
            if (found)
                *named = found;
        }
    }
}

static uint32_t lane_address(const lw_touch *touch, unsigned lane) {
    return (uint32_t)touch->start + touch->offsets[lane];
}

static bool holds(const lw_shared_block *block, uint32_t address, unsigned bytes) {
    return bytes <= block->size && address - block->offset <= block->size - bytes;
}

/* The block that evenly spaced lanes start in and run out of. A row that goes on to the very end of
 * a later block, as when several are cleared at once, is taken to be meant. */
static const lw_shared_block *find_overrun(const lw_kernel *kernel, const lw_touch *touch) {
    unsigned bytes = touch->op->access.bytes;
    unsigned first = lw_first_bit(touch->lanes);
    unsigned last = 31 - (unsigned)__builtin_clz(touch->lanes);
    uint32_t start = lane_address(touch, first);
    uint32_t end = lane_address(touch, last);
    const lw_shared_block *block = lw_shared_block_at(kernel, start);
    if (!block || holds(block, end, bytes) || last == first + 1 || end < start)
        return NULL;
    const lw_shared_block *reached = lw_shared_block_at(kernel, end);
    if (reached && start == block->offset && end + bytes == reached->offset + reached->size)
        return NULL;
    uint32_t stride = last > first ? (end - start) / (last - first) : 0;
    for (unsigned lane = first; lane <= last; lane++)
        if (!(touch->lanes >> lane & 1) ||
            lane_address(touch, lane) != start + (lane - first) * stride)
            return NULL;
    return block;
}

static void report(block_check *self, const lw_wave *wave, const lw_touch *touch,
                   const lw_shared_block *block, uint32_t lanes) {
    lw_findings *findings = self->check.checker->findings;
    lw_finding *finding =
        lw_checker_find(self->check.checker, wave, (uint64_t)lanes << touch->first_lane,
                        "out-of-bounds", LW_ERROR, touch->instruction->address);
    if (!finding)
        return;
    uint32_t address = lane_address(touch, lw_first_bit(lanes));
    const lw_shared_block *hit =
        lw_shared_block_at(self->kernel, address + touch->op->access.bytes - 1);
    lw_findings_say(findings, finding,
                    "this %s reaches byte %" PRId64
                    " of `%s`, which has %u bytes, and lands in %s%s%s",
                    touch->op->opcode == LW_LOAD    ? "load"
                    : touch->op->opcode == LW_STORE ? "store"
                                                    : "atomic",
                    (int64_t)address - block->offset, block->name, block->size, hit ? "`" : "",
                    hit ? hit->name : "no block", hit ? "`" : "");
    lw_findings_fix(findings, finding, "check the address, or give `.shared %s` more bytes",
                    block->name);
}

static void watch(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    block_check *self = (block_check *)observer;
    if (touch->space != LW_SHARED)
        return;
    const lw_shared_block *block = self->named[lw_image_address(touch->instruction->address)];
    block = block ? block : find_overrun(self->kernel, touch);
    if (!block)
        return;
    unsigned bytes = touch->op->access.bytes;
    uint32_t lanes = 0;
    if (touch->shape != LW_SCATTERED && holds(block, lane_address(touch, 0), bytes) &&
        holds(block, lane_address(touch, LW_PASS_LANES - 1), bytes))
        return;
    for (unsigned lane = 0; lane < LW_PASS_LANES; lane++)
        lanes |= (uint32_t)!holds(block, lane_address(touch, lane), bytes) << lane;
    if (lanes & touch->lanes)
        report(self, wave, touch, block, lanes & touch->lanes);
}

static void destroy(lw_check *check) {
    free((void *)((block_check *)check)->named);
    free(check);
}

lw_check *lw_check_shared_blocks(lw_checker *checker) {
    const lw_dispatch *dispatch = &checker->machine->dispatch;
    const lw_kernel *kernel = dispatch->kernel;
    /* The emulator itself guards the end of shared memory, which a launch may move on purpose. */
    if (kernel->shared_blocks.count < 2)
        return NULL;
    block_check *self = lw_allocate(1, sizeof *self);
    self->check =
        (lw_check){.observer = {.instrument = instrument, .touch = watch}, .destroy = destroy};
    self->kernel = kernel;
    self->named = (const lw_shared_block **)lw_allocate(
        (size_t)checker->machine->program->image_size + 1, sizeof(void *));
    return &self->check;
}
