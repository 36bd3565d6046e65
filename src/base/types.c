#include "base/memory.h"
#include "base/span.h"
#include "lanewise.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [LW_TYPE_UNKNOWN] = {"bytes", 1}, [LW_TYPE_U8] = {"u8", 1},     [LW_TYPE_U16] = {"u16", 2},
    [LW_TYPE_U32] = {"u32", 4},       [LW_TYPE_U64] = {"u64", 8},   [LW_TYPE_I8] = {"i8", 1},
    [LW_TYPE_I16] = {"i16", 2},       [LW_TYPE_I32] = {"i32", 4},   [LW_TYPE_I64] = {"i64", 8},
    [LW_TYPE_F16] = {"f16", 2},       [LW_TYPE_BF16] = {"bf16", 2}, [LW_TYPE_F32] = {"f32", 4},
    [LW_TYPE_F64] = {"f64", 8},
};

const char *lw_type_name(lw_type type) {
    return types[type].name;
}

size_t lw_type_size(lw_type type) {
    return types[type].size;
}

lw_type lw_type_from_name(const char *name, size_t length) {
    for (size_t type = LW_TYPE_U8; type < LW_COUNT(types); type++)
        if (lw_span_is((lw_span){name, name + length}, types[type].name))
            return (lw_type)type;
    return LW_TYPE_UNKNOWN;
}
