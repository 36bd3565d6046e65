/* Lays out a block's steps, with observers' hooks between them. If any hook is only for tracing, a
 * second copy of the block follows the first, and a hook can cross over to its twin there. */
#include "emu/lower.h"

static LW_STEP(run_hook) {
    if (step->hook->function(wave, step->hook->data))
        step += step->immediate;
    LW_NEXT_STEP;
}

typedef struct hook_list {
    const lw_hook *items; /* by place */
    size_t count, next;
    size_t *first_steps; /* where each lies in the first copy */
    bool traced;
} hook_list;

static uint32_t hook_place(const lw_hook *hook) {
    return (uint32_t)hook->instruction << 16 | hook->op;
}

/* An insertion sort, since hooks at one place must keep their order. */
static const lw_hook *sorted_copy(const lw_hooks *hooks, lw_arena *arena) {
    lw_hook *sorted = lw_arena_allocate(arena, hooks->list.count * sizeof *sorted);
    for (size_t i = 0; i < hooks->list.count; i++) {
        size_t at = i;
        for (; at && hook_place(&sorted[at - 1]) > hook_place(&hooks->list.items[i]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = hooks->list.items[i];
    }
    return sorted;
}

static void add_hooks(lw_lowering *lowering, hook_list *hooks, uint32_t instruction, uint32_t op) {
    for (; hooks->next < hooks->count; hooks->next++) {
        const lw_hook *hook = &hooks->items[hooks->next];
        if (hook_place(hook) > (instruction << 16 | op))
            return;
        if (hook->traced_only && !hooks->traced)
            continue;
        size_t here = lowering->steps.count;
        size_t *first = &hooks->first_steps[hooks->next];
        LW_PUSH(lowering->steps, (lw_step){.run = run_hook, .hook = hook});
        if (!hooks->traced)
            *first = here;
        else if (!hook->traced_only)
            lowering->steps.items[*first].immediate = (uint32_t)(here - *first);
    }
}

static void add_copy(lw_lowering *lowering, const lw_block *block, hook_list *hooks) {
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        for (uint32_t k = 0; k < instruction->op_count; k++) {
            lw_origin origin = {&instruction->ops[k], instruction,
                                block->instruction_count - i - 1};
            add_hooks(lowering, hooks, i, k);
            lowering->origin = lw_arena_copy(lowering->arena, &origin, sizeof origin);
            lw_lower_op(lowering);
            if (lw_is_control(origin.op->opcode))
                return;
        }
        add_hooks(lowering, hooks, i, instruction->op_count);
    }
    LW_PUSH(lowering->steps, (lw_step){.run = lw_find_exit_step(NULL)});
}

void lw_lower_block(lw_lowering *lowering, lw_block *block, const lw_hooks *hooks) {
    hook_list list = {.items = sorted_copy(hooks, lowering->arena),
                      .count = hooks->list.count,
                      .first_steps = lw_allocate(hooks->list.count, sizeof(size_t))};
    lowering->steps.count = 0;
    add_copy(lowering, block, &list);
    for (size_t i = 0; i < list.count; i++)
        list.traced |= list.items[i].traced_only;
    if (list.traced) {
        list.next = 0;
        add_copy(lowering, block, &list);
    }
    free(list.first_steps);
    block->steps = lw_arena_copy(lowering->arena, lowering->steps.items,
                                 lowering->steps.count * sizeof(lw_step));
    block->constant_count = lowering->constants.count;
}
