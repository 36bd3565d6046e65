/* How a wave starts, and what the checks and statistics know of the hardware. */
#include "isa/apple/lift/lift.h"

/* Arguments arrive in the first uniforms. */
static void lift_entry(lw_builder *builder, const lw_dispatch *dispatch) {
    const lw_kernel *kernel = dispatch->kernel;
    size_t size = dispatch->argument_data    ? dispatch->argument_size
                  : kernel->parameters_known ? kernel->argument_bytes
                                             : SIZE_MAX;
    for (size_t at = 0; at < LW_MIN(size, (size_t)4 * LW_APPLE_UNIFORMS); at += 4) {
        uint32_t word = 0;
        if (dispatch->argument_data)
            memcpy(&word, dispatch->argument_data + at, LW_MIN(sizeof word, size - at));
        lw_ir_write(builder, lw_scalar((unsigned)at / 4, 1), lw_constant(word));
    }
    uint32_t sizes = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        sizes |= (LW_MAX(dispatch->threads[axis], 1) - 1) << axis * LW_APPLE_SIZE_BITS;
    lw_ir_write(builder, lw_scalar(LW_SLOT_MODE, 1), lw_constant(sizes));
    if (dispatch->private_bytes) {
        lw_ir_write(builder, lw_vector(LW_APPLE_STACK_LEFT, 1),
                    lw_constant(dispatch->private_bytes));
        lw_ir_write(builder, lw_vector(LW_APPLE_FRAME, 1), lw_constant(0));
    }
}

/* Kernels learn of their launch through special registers. */
static void describe(const lw_dispatch *dispatch, uint8_t packet[LW_PACKET_BYTES]) {
    (void)dispatch;
    memset(packet, 0, LW_PACKET_BYTES);
}

/* Mesa's figures: 1024 threads up to 52 registers each, in steps of four. */
static lw_core core(const lw_dispatch *dispatch) {
    (void)dispatch;
    return (lw_core){.simds = 1,
                     .waves_per_simd = 32,
                     .most_groups = 32,
                     .vector_registers = 32 * 52,
                     .register_granule = 4,
                     .shared_bytes = LW_APPLE_SHARED_BYTES,
                     .shared_granule = 256,
                     .banks = 32,
                     .line_bytes = 128,
                     .one_cache = true};
}

static void name_slots(lw_target target, lw_value slots, lw_bytes *out) {
    bool vector = slots.kind == LW_VECTOR;
    if (slots.slot < (vector ? LW_APPLE_REGISTERS : LW_APPLE_UNIFORMS))
        lw_apple_print_register(target, (lw_register){vector, 0, slots.slot, slots.words}, out);
    else if (vector)
        lw_bytes_puts(out, slots.slot < LW_APPLE_VECTOR_SLOTS ? "the stack pointer"
                                                              : "the thread's position");
    else
        lw_bytes_puts(out, slots.slot < LW_SLOT_MODE ? "exec" : "the group's position");
}

static void cover(lw_target target, lw_coverage_list *out) {
    static const lw_coverage parts[] = {
        {"call through a register", "how lanes with different targets run is not known", true},
        {"get_sr of graphics and system registers", "a launch has no such state", true},
        {"stores of packed and sRGB formats", "they are for graphics", true},
    };
    (void)target;
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++)
        if (!form[1].name || strcmp(form->name, form[1].name) != 0)
            LW_PUSH(*out, (lw_coverage){form->name, lw_apple_refusal(form->job), false});
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        LW_PUSH(*out, parts[i]);
}

static lw_grant grant(const lw_dispatch *dispatch) {
    (void)dispatch;
    return (lw_grant){.vector_registers = LW_APPLE_VECTOR_SLOTS, .private_memory = true};
}

/* A kernel's description is derived from its source, so its parts cannot disagree. */
static void find_quarrels(const lw_program *program, const lw_dispatch *dispatch, lw_arena *arena,
                          lw_quarrels *out) {
    (void)program, (void)dispatch, (void)arena, (void)out;
}

static size_t padding(const uint8_t *code, size_t available, bool *ends_code) {
    *ends_code = false;
    return available >= 2 && (code[0] | code[1] << 8) == LW_APPLE_TRAP ? 2 : 0;
}

static const lw_descriptor_rules descriptor_rules = {
    .grant = grant,
    .find_quarrels = find_quarrels,
    .padding = padding,
    .more_registers = "use fewer than %u registers",
    .more_shared = "reserve it with `.shared NAME, BYTES`, or pass `--shared BYTES`",
    .more_private = "reserve it with `.private NAME, BYTES`",
    .more_arguments = "add a parameter to the `.kernel` line",
    .end_program = "end the kernel with `stop`",
};

static const lw_counter counters[] = {{"group 0", "wait 0", 1}, {"group 1", "wait 1", 1}};

static const lw_queue queues[] = {
    {0},
    [LW_APPLE_FIRST_QUEUE] = {"access in wait group 0", 1, false},
    {"access in wait group 1", 2, false},
};

/* Other lanes may still read the register, so a change of lanes ends the sequence. */
static const lw_hazard_rule hazards[] = {
    {.severity = LW_ERROR,
     .generations = UINT32_MAX,
     .separators = LW_APPLE_CHANGES_LANES,
     .steps = {{LW_APPLE_DISCARDS, .holds = LW_HOLDS_SPECIAL,
                .text = "`.discard` lets the hardware drop its value here"},
               {LW_APPLE_ANY, LW_NEEDS_READ, .text = "is read after it was discarded"}},
     .fix = "keep `.discard` for a value's last use"},
    {0},
};

const lw_isa_meaning lw_apple_meaning = {
    .max_threads = 1024,
    .max_shared_bytes = LW_APPLE_SHARED_BYTES,
    .max_private_bytes = LW_APPLE_STACK_BYTES,
    .describe = describe,
    .core = core,
    .lift_entry = lift_entry,
    .lift = lw_apple_lift,
    .name_slots = name_slots,
    .cover = cover,
    .counters = counters,
    .counter_count = LW_COUNT(counters),
    .queues = queues,
    .queue_count = LW_COUNT(queues),
    .hazards = hazards,
    .descriptor = &descriptor_rules,
    .close_nesting = "close each `if`, `push_exec` and loop with `pop_exec`, by as many levels as "
                     "it opened",
};
