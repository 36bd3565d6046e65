/* libclc 22 reads the number of dimensions and the global offset from the first four hidden words,
 * where Mesa puts them, although the metadata says that the group counts and size are there.
 * Nothing in an object says which library it was linked with, so this looks at what the code loads:
 * libclc takes group sizes from the dispatch packet, and never reads past those four words. */
#include "base/bits.h"
#include "device/device.h"
#include "object/producer.h"

enum { MESA_BYTES = 16, MOST_INSTRUCTIONS = 4096, DEEPEST_CALL = 3, PACKET_DEPTH_OFFSET = 8 };

/* Stand-ins, to recognise these pointers by. */
#define ARGUMENTS (UINT64_C(1) << 40)
#define PACKET (UINT64_C(2) << 40)

typedef struct constants {
    uint32_t values[LW_SCALAR_SLOTS];
    bool known[LW_SCALAR_SLOTS];
} constants;

typedef struct survey {
    const lw_program *program;
    lw_dispatch dispatch;
    lw_builder *builder;
    uint64_t hidden; /* the first hidden word's address */
    unsigned budget;
    bool reads_mesa_words, reads_later_words, reads_packet, reads_packet_depth;
} survey;

static bool value_of(const constants *state, lw_value value, uint64_t *out) {
    *out = value.constant;
    for (unsigned word = 0; value.kind == LW_SCALAR && word < LW_MIN(value.words, 2U); word++) {
        if (!state->known[value.slot + word])
            return false;
        *out |= (uint64_t)state->values[value.slot + word] << (32 * word);
    }
    return value.kind != LW_VECTOR;
}

static void note_load(survey *scan, const constants *state, const lw_op *op) {
    uint64_t address = 0;
    if (!value_of(state, op->sources[LW_BASE], &address))
        return;
    address += (uint64_t)(int64_t)op->access.displacement;
    uint64_t end = address + op->access.bytes;
    if (address - PACKET < LW_PACKET_BYTES) {
        scan->reads_packet = true;
        scan->reads_packet_depth |= PACKET + PACKET_DEPTH_OFFSET - address < op->access.bytes;
    } else if (end > scan->hidden && address < PACKET) {
        /* A load that starts earlier may only have been widened. */
        bool later = address >= scan->hidden + MESA_BYTES - 4 && end > scan->hidden + MESA_BYTES;
        *(later ? &scan->reads_later_words : &scan->reads_mesa_words) = true;
    }
}

static void propagate(constants *state, const lw_op *op) {
    uint64_t inputs[3] = {0};
    bool known = lw_is_lanewise(op->opcode);
    for (unsigned i = 0; i < 3; i++)
        known &= value_of(state, op->sources[i], &inputs[i]);
    uint64_t result = known ? lw_evaluate(op, inputs[0], inputs[1], inputs[2]) : 0;
    for (unsigned word = 0; op->result.kind == LW_SCALAR && word < op->result.words; word++) {
        state->known[op->result.slot + word] = known;
        state->values[op->result.slot + word] = (uint32_t)(result >> (32 * (word & 1)));
    }
}

/* Reads straight on to the first end or return, and into calls. */
static void walk(survey *scan, constants state, uint64_t offset, unsigned depth) {
    const lw_section *code = &scan->program->sections.items[scan->dispatch.kernel->section];
    for (; offset < code->bytes.size && scan->budget; scan->budget--) {
        lw_ir_begin(scan->builder, offset, 0);
        scan->dispatch.target.chip->isa->meaning->lift(scan->builder, scan->dispatch.target,
                                                       code->bytes.data + offset,
                                                       code->bytes.size - (size_t)offset);
        lw_instruction instruction = lw_ir_finish(scan->builder);
        for (const lw_op *op = instruction.ops; op < instruction.ops + instruction.op_count; op++) {
            uint64_t target = 0;
            bool computed = op->opcode == LW_JUMP && op->sources[0].kind != LW_CONSTANT;
            if (op->opcode == LW_END || (computed && !instruction.write_count))
                return;
            if (op->opcode == LW_LOAD)
                note_load(scan, &state, op);
            if (computed && depth < DEEPEST_CALL && value_of(&state, op->sources[0], &target))
                walk(scan, state, target, depth + 1);
            propagate(&state, op);
        }
        if (!scan->budget)
            return;
        offset += instruction.size;
    }
}

static void survey_kernel(survey *scan) {
    const lw_symbol *descriptor = &scan->program->symbols.items[scan->dispatch.kernel->descriptor];
    scan->dispatch.descriptor =
        scan->program->sections.items[descriptor->section].bytes.data + descriptor->offset;
    lw_arena arena = {0};
    scan->builder = lw_builder_create(&arena, scan->dispatch.target.wave_size);
    lw_ir_begin(scan->builder, 0, 0);
    scan->dispatch.target.chip->isa->meaning->lift_entry(scan->builder, &scan->dispatch);
    lw_instruction entry = lw_ir_finish(scan->builder);
    constants state = {0};
    for (unsigned i = 0; i < entry.op_count; i++)
        propagate(&state, &entry.ops[i]);
    walk(scan, state, scan->dispatch.kernel->offset, 0);
    lw_builder_destroy(scan->builder);
    lw_arena_free(&arena);
}

static bool has_symbol(const lw_program *program, const char *name) {
    return lw_program_find_symbol(program, lw_span_of(name)) != LW_UNDEFINED;
}

static bool built_by_rocm(const lw_program *program) {
    return has_symbol(program, "__ockl_get_global_id") || lw_program_made_by(program, "AMD clang");
}

unsigned lw_libclc_hidden_words(const lw_program *program, const lw_kernel *kernel) {
    const lw_hidden_argument *first = kernel->hidden.items;
    if (!kernel->opencl || !kernel->hidden.count || first->kind != LW_HIDDEN_GROUP_COUNT ||
        built_by_rocm(program))
        return 0;
    survey scan = {.program = program,
                   .dispatch = {.target = {program->target.chip, kernel->wave_size},
                                .kernel = kernel,
                                .arguments = ARGUMENTS,
                                .packet = PACKET},
                   .hidden = ARGUMENTS + first->offset,
                   .budget = MOST_INSTRUCTIONS};
    survey_kernel(&scan);
    if (scan.reads_later_words)
        return 0;
    /* Unoptimised code hides its pointers, but keeps the library's functions by name. */
    if (has_symbol(program, "_Z13get_global_idj") || has_symbol(program, "_Z12get_work_dimv") ||
        has_symbol(program, "_Z17get_global_offsetj"))
        return 4;
    bool sizes_folded = kernel->required_threads[0];
    if (!scan.reads_mesa_words || !(scan.reads_packet || sizes_folded))
        return 0;
    return scan.reads_packet_depth || sizes_folded ? 4 : 3;
}
