/* Finds a compute shader's buffers and push constants. */
#include "base/bits.h"
#include "base/report.h"
#include "device/amd/vulkan/radv_cache.h"
#include "device/amd/vulkan/spirv.h"

enum { HEADER_WORDS = 5, DEEPEST_TYPE = 16 };

/* An instruction's words; none if it was not found. */
typedef struct instruction {
    const uint32_t *words;
    uint32_t count;
} instruction;

typedef struct reader {
    const char *name;
    lw_report *report;
    LW_LIST(instruction) declarations; /* everything before the first function */
    lw_spirv_interface *interface;
} reader;

/* Zero past the end, so that a short instruction is harmless. */
static uint32_t word(instruction from, uint32_t index) {
    return index < from.count ? from.words[index] : 0;
}

static uint32_t opcode(instruction of) {
    return word(of, 0) & 0xffff;
}

/* NULL if it is empty or has no end. */
static const char *text_at(instruction from, uint32_t index) {
    if (index >= from.count || !memchr(from.words + index, 0, 4 * (size_t)(from.count - index)))
        return NULL;
    const char *text = (const char *)(from.words + index);
    return *text ? text : NULL;
}

/* The first whose operands start with these. */
static instruction find(const reader *r, uint32_t code, const uint32_t *operands, uint32_t count) {
    for (size_t i = 0; i < r->declarations.count; i++) {
        instruction next = r->declarations.items[i];
        if (opcode(next) == code && next.count > count &&
            memcmp(next.words + 1, operands, count * sizeof *operands) == 0)
            return next;
    }
    return (instruction){0};
}

#define FIND(r, code, ...) \
    find(r, code, (uint32_t[]){__VA_ARGS__}, LW_COUNT(((uint32_t[]){__VA_ARGS__})))

static instruction type_of(const reader *r, uint32_t id) {
    for (size_t i = 0; i < r->declarations.count; i++) {
        instruction next = r->declarations.items[i];
        if (opcode(next) >= LW_SPIRV_TYPE_VOID && opcode(next) <= LW_SPIRV_TYPE_POINTER &&
            word(next, 1) == id)
            return next;
    }
    return (instruction){0};
}

static bool is_array(instruction type) {
    return opcode(type) == LW_SPIRV_TYPE_ARRAY || opcode(type) == LW_SPIRV_TYPE_RUNTIME_ARRAY;
}

static lw_type scalar_type(instruction type) {
    static const lw_type types[][4] = {{LW_TYPE_U8, LW_TYPE_U16, LW_TYPE_U32, LW_TYPE_U64},
                                       {LW_TYPE_I8, LW_TYPE_I16, LW_TYPE_I32, LW_TYPE_I64},
                                       {LW_TYPE_UNKNOWN, LW_TYPE_F16, LW_TYPE_F32, LW_TYPE_F64}};
    bool is_float = opcode(type) == LW_SPIRV_TYPE_FLOAT;
    for (unsigned size = 0; size < 4; size++)
        if (word(type, 2) == 8U << size && (is_float || opcode(type) == LW_SPIRV_TYPE_INT))
            return types[is_float ? 2 : word(type, 3) != 0][size];
    return LW_TYPE_UNKNOWN;
}

/* What it is made of, looking through structures that have one member. */
static lw_type element_type(const reader *r, instruction type) {
    for (int depth = 0; depth < DEEPEST_TYPE; depth++) {
        if (!is_array(type) && opcode(type) != LW_SPIRV_TYPE_VECTOR &&
            opcode(type) != LW_SPIRV_TYPE_MATRIX &&
            (opcode(type) != LW_SPIRV_TYPE_STRUCT || type.count != 3))
            break;
        type = type_of(r, word(type, 2));
    }
    return scalar_type(type);
}

static uint32_t constant(const reader *r, uint32_t id) {
    for (size_t i = 0; i < r->declarations.count; i++)
        if (opcode(r->declarations.items[i]) == LW_SPIRV_CONSTANT &&
            word(r->declarations.items[i], 2) == id)
            return word(r->declarations.items[i], 3);
    return 0;
}

/* Of a member of a structure, with the padding inside it; 0 if that is not known. */
static uint64_t member_size(const reader *r, instruction parent, uint32_t member) {
    uint64_t before = 0;
    for (int depth = 0; depth < DEEPEST_TYPE; depth++) {
        instruction type = type_of(r, word(parent, 2 + member));
        uint32_t id = word(type, 1);
        uint64_t length = word(type, 3);
        switch (opcode(type)) {
        case LW_SPIRV_TYPE_INT:
        case LW_SPIRV_TYPE_FLOAT: return before + word(type, 2) / 8;
        case LW_SPIRV_TYPE_POINTER: return before + sizeof(uint64_t);
        case LW_SPIRV_TYPE_VECTOR: return before + length * lw_type_size(element_type(r, type));
        case LW_SPIRV_TYPE_ARRAY:
            return before + (uint64_t)constant(r, word(type, 3)) *
                                word(FIND(r, LW_SPIRV_DECORATE, id, LW_SPIRV_ARRAY_STRIDE), 3);
        case LW_SPIRV_TYPE_MATRIX:
            id = word(parent, 1);
            if (FIND(r, LW_SPIRV_MEMBER_DECORATE, id, member, LW_SPIRV_ROW_MAJOR).count)
                length = word(type_of(r, word(type, 2)), 3);
            return before + length * word(FIND(r, LW_SPIRV_MEMBER_DECORATE, id, member,
                                               LW_SPIRV_MATRIX_STRIDE),
                                          4);
        case LW_SPIRV_TYPE_STRUCT:
            parent = type;
            member = LW_MAX(type.count, 3) - 3;
            before += word(FIND(r, LW_SPIRV_MEMBER_DECORATE, id, member, LW_SPIRV_OFFSET), 4);
            break;
        default: return 0;
        }
    }
    return 0;
}

static lw_status add_push_constants(const reader *r, instruction block) {
    uint32_t id = word(block, 1);
    for (uint32_t member = 0; member + 2 < block.count; member++) {
        instruction type = type_of(r, word(block, 2 + member));
        uint32_t offset = word(FIND(r, LW_SPIRV_MEMBER_DECORATE, id, member, LW_SPIRV_OFFSET), 4);
        uint64_t size = member_size(r, block, member);
        if (!size || size > LW_SPIRV_MOST_PUSH_BYTES || offset + size > LW_SPIRV_MOST_PUSH_BYTES)
            return lw_report_fail(r->report, LW_UNSUPPORTED, r->name,
                                  "push constant %u has no fixed place in the first %d bytes",
                                  member, LW_SPIRV_MOST_PUSH_BYTES);
        bool pointer = opcode(type) == LW_SPIRV_TYPE_POINTER;
        LW_PUSH(r->interface->pushed,
                (lw_parameter){.name = text_at(FIND(r, LW_SPIRV_MEMBER_NAME, id, member), 3),
                               .kind = pointer ? LW_ARGUMENT_BUFFER : LW_ARGUMENT_VALUE,
                               .type = element_type(r, pointer ? type_of(r, word(type, 3)) : type),
                               .offset = offset,
                               .size = (uint32_t)size});
        r->interface->push_bytes =
            LW_MAX(r->interface->push_bytes, (uint32_t)lw_align_up(offset + size, 4));
    }
    return LW_OK;
}

/* A block goes by its variable's name, or else its only member's, or else its type's. */
static lw_status add_buffer(const reader *r, instruction variable, instruction block) {
    uint32_t id = word(variable, 2), block_id = word(block, 1);
    lw_spirv_buffer buffer = {
        .name = text_at(FIND(r, LW_SPIRV_NAME, id), 2),
        .set = word(FIND(r, LW_SPIRV_DECORATE, id, LW_SPIRV_DESCRIPTOR_SET), 3),
        .binding = word(FIND(r, LW_SPIRV_DECORATE, id, LW_SPIRV_BINDING), 3),
        .type = element_type(r, block),
        .uniform = word(variable, 3) == LW_SPIRV_UNIFORM &&
                   !FIND(r, LW_SPIRV_DECORATE, block_id, LW_SPIRV_BUFFER_BLOCK).count};
    if (!buffer.name && block.count == 3)
        buffer.name = text_at(FIND(r, LW_SPIRV_MEMBER_NAME, block_id, 0), 3);
    if (!buffer.name)
        buffer.name = text_at(FIND(r, LW_SPIRV_NAME, block_id), 2);
    if (opcode(block) != LW_SPIRV_TYPE_STRUCT || buffer.set >= LW_RADV_SETS ||
        buffer.binding > UINT16_MAX)
        return lw_report_fail(r->report, LW_UNSUPPORTED, r->name,
                              "binding %u of set %u is not supported: only single buffers are, "
                              "not images, samplers or arrays of buffers",
                              buffer.binding, buffer.set);
    for (size_t i = 0; i < r->interface->buffers.count; i++) {
        lw_spirv_buffer *alias = &r->interface->buffers.items[i];
        if (alias->set == buffer.set && alias->binding == buffer.binding) {
            alias->type = alias->type == buffer.type ? buffer.type : LW_TYPE_UNKNOWN;
            return LW_OK;
        }
    }
    LW_PUSH(r->interface->buffers, buffer);
    return LW_OK;
}

static lw_status declare(const reader *r, instruction next) {
    if (opcode(next) == LW_SPIRV_ENTRY_POINT && word(next, 1) == LW_SPIRV_GL_COMPUTE) {
        if (r->interface->entry)
            return lw_report_fail(r->report, LW_UNSUPPORTED, r->name,
                                  "a module with several compute shaders is not supported");
        r->interface->entry = text_at(next, 3);
    }
    if (opcode(next) != LW_SPIRV_VARIABLE)
        return LW_OK;
    instruction type = type_of(r, word(type_of(r, word(next, 1)), 3));
    switch (word(next, 3)) {
    case LW_SPIRV_PUSH_CONSTANT: return add_push_constants(r, type);
    case LW_SPIRV_UNIFORM_CONSTANT:
    case LW_SPIRV_UNIFORM:
    case LW_SPIRV_STORAGE_BUFFER: return add_buffer(r, next, type);
    default: return LW_OK;
    }
}

static bool split(reader *r, const lw_bytes *module) {
    const uint32_t *words = (const uint32_t *)module->data;
    size_t count = module->size / 4;
    if (module->size % 4 || count <= HEADER_WORDS || words[0] != LW_SPIRV_MAGIC)
        return false;
    bool in_functions = false;
    instruction next = {0};
    for (size_t at = HEADER_WORDS; at < count; at += next.count) {
        next = (instruction){words + at, words[at] >> 16};
        if (!next.count || next.count > count - at)
            return false;
        in_functions |= opcode(next) == LW_SPIRV_FUNCTION;
        if (!in_functions)
            LW_PUSH(r->declarations, next);
    }
    return opcode(next) == LW_SPIRV_FUNCTION_END;
}

static int compare_buffers(const void *a, const void *b) {
    const lw_spirv_buffer *first = a, *second = b;
    return first->set != second->set ? (int)first->set - (int)second->set
                                     : (int)first->binding - (int)second->binding;
}

lw_status lw_spirv_reflect(const char *name, const lw_bytes *module, lw_report *report,
                           lw_spirv_interface *interface) {
    reader r = {.name = name, .report = report, .interface = interface};
    lw_status status = LW_OK;
    if (!split(&r, module))
        status = lw_report_fail(report, LW_USAGE_ERROR, name, "this is not a whole SPIR-V module");
    for (size_t i = 0; i < r.declarations.count && status == LW_OK; i++)
        status = declare(&r, r.declarations.items[i]);
    LW_LIST_FREE(r.declarations);
    if (status == LW_OK && !interface->entry)
        return lw_report_fail(report, LW_UNSUPPORTED, name,
                              "this has no compute shader, and no other kind is supported");
    if (interface->buffers.count)
        qsort(interface->buffers.items, interface->buffers.count, sizeof(lw_spirv_buffer),
              compare_buffers);
    return status;
}

void lw_spirv_interface_free(lw_spirv_interface *interface) {
    LW_LIST_FREE(interface->buffers);
    LW_LIST_FREE(interface->pushed);
}
