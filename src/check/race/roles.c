#include "check/race/roles.h"

/* Spin loops are short, and so is the way from a first guess to its compare-and-swap. */
enum { FARTHEST = 48 };

/* A search of the code that follows a load, as far as the next write or barrier. */
typedef struct search {
    const lw_machine *machine;
    lw_builder *builder;
    uint32_t mode;
    const lw_touch *load;
    unsigned steps_left;
    bool repeats, swaps;
} search;

void lw_roles_init(lw_roles *roles, const lw_machine *machine) {
    roles->machine = machine;
    roles->of_loads = lw_allocate((size_t)machine->program->image_size + 1, 1);
}

void lw_roles_free(lw_roles *roles) {
    free((void *)roles->of_loads);
}

bool lw_compares_and_swaps(const lw_op *op) {
    return op->opcode == LW_ATOMIC && op->sources[LW_DATA_MORE].kind != LW_NOTHING &&
           op->result.kind != LW_NOTHING;
}

lw_role lw_role_of_atomic(const lw_wave *wave, const lw_op *op, unsigned lane) {
    if (op->result.kind == LW_NOTHING)
        return LW_ROLE_ATOMIC;
    unsigned update = op->access.update;
    bool only_reads = update == LW_ADD && !lw_wave_read(wave, op->sources[LW_DATA], lane);
    return lw_compares_and_swaps(op) || update == LW_MOVE || update == LW_OR || only_reads
               ? LW_ROLE_LOCK
               : LW_ROLE_ATOMIC;
}

/* Setting a register to a constant again, as compilers do for a fixed address, moves nothing. */
static bool moves_address(const lw_op *op, const lw_op *load) {
    if (op->opcode == LW_MOVE && op->sources[0].kind == LW_CONSTANT)
        return false;
    return lw_overlap(op->result, load->sources[LW_BASE]) ||
           lw_overlap(op->result, load->sources[LW_OFFSET]);
}

static bool lift_at(const search *s, uint64_t address, lw_instruction *instruction) {
    const lw_region *code = lw_memory_find(s->machine->memory, address, 1);
    if (!code || code->kind != LW_REGION_CODE)
        return false;
    uint64_t offset = address - code->address;
    lw_ir_begin(s->builder, address, s->mode);
    s->machine->meaning->lift(s->builder, s->machine->dispatch.target, code->host + offset,
                              (size_t)(code->size - offset));
    *instruction = lw_ir_finish(s->builder);
    return true;
}

static bool same_shape(const lw_op *a, const lw_op *b) {
    return a->access.space == b->access.space && a->access.bytes == b->access.bytes &&
           a->access.displacement == b->access.displacement;
}

/* One way through the code. Compilers peel a loop's first load, so a like one may take over. */
typedef struct trail {
    uint64_t load_address;
    const lw_op *load;
    unsigned depth;
    bool branched, handed_over;
    bool strayed; /* the load cannot come round to the same work again */
} trail;

static void pass_load(trail *t, const lw_instruction *instruction, const lw_op *op) {
    if (t->handed_over || !t->branched || !same_shape(op, t->load)) {
        t->strayed = true;
        return;
    }
    *t = (trail){instruction->address, op, t->depth, .handed_over = true};
}

static void follow(search *s, uint64_t address, trail t) {
    lw_instruction instruction;
    for (; t.depth < FARTHEST && s->steps_left && lift_at(s, address, &instruction); t.depth++) {
        s->steps_left--;
        if (t.depth && address == t.load_address) {
            s->repeats |= !t.strayed;
            return;
        }
        address += instruction.size;
        for (unsigned i = 0; i < instruction.op_count; i++) {
            const lw_op *op = &instruction.ops[i];
            s->swaps |= lw_compares_and_swaps(op) && same_shape(op, s->load->op);
            if (t.depth && op->opcode == LW_LOAD)
                pass_load(&t, &instruction, op);
            t.strayed |= moves_address(op, t.load);
            t.branched |= op->opcode == LW_BRANCH;
            if (op->opcode == LW_BRANCH)
                follow(s, op->sources[0].constant, t);
            else if (op->opcode == LW_JUMP && op->sources[0].kind == LW_CONSTANT)
                address = op->sources[0].constant;
            else if (op->opcode == LW_STORE || op->opcode == LW_ATOMIC ||
                     (lw_is_control(op->opcode) && op->opcode != LW_YIELD))
                return;
        }
    }
}

static lw_role study(const lw_machine *machine, const lw_wave *wave, const lw_touch *load) {
    if (load->op->access.bytes > LW_WIDEST_FLAG)
        return LW_ROLE_READ;
    lw_arena arena = {0};
    search s = {.machine = machine,
                .builder = lw_builder_create(&arena, wave->lanes),
                .mode = wave->file[LW_SLOT_MODE],
                .load = load,
                .steps_left = 4 * FARTHEST};
    follow(&s, load->instruction->address,
           (trail){.load_address = load->instruction->address, .load = load->op});
    lw_builder_destroy(s.builder);
    lw_arena_free(&arena);

    /* A cache could feed any other loop the same stale value for ever. */
    bool sees_changes = load->op->access.coherent || load->space == LW_SHARED;
    if (s.repeats && sees_changes)
        return LW_ROLE_POLL;
    return s.swaps || load->op->access.coherent ? LW_ROLE_PEEK : LW_ROLE_READ;
}

lw_role lw_roles_study_load(lw_roles *roles, const lw_wave *wave, const lw_touch *touch) {
    lw_role role = study(roles->machine, wave, touch);
    lw_roles_set(roles, touch->instruction, role);
    return role;
}
