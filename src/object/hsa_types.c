#include "object/hsa_types.h"

#include "base/memory.h"

/* The first name of each type is the one that is written. */
static const struct {
    const char *name;
    lw_type type;
} names[] = {
    {"uchar", LW_TYPE_U8},         {"ushort", LW_TYPE_U16},
    {"uint", LW_TYPE_U32},         {"ulong", LW_TYPE_U64},
    {"char", LW_TYPE_I8},          {"short", LW_TYPE_I16},
    {"int", LW_TYPE_I32},          {"long", LW_TYPE_I64},
    {"half", LW_TYPE_F16},         {"__bf16", LW_TYPE_BF16},
    {"float", LW_TYPE_F32},        {"double", LW_TYPE_F64},
    {"unsigned char", LW_TYPE_U8}, {"unsigned short", LW_TYPE_U16},
    {"unsigned int", LW_TYPE_U32}, {"unsigned long", LW_TYPE_U64},
    {"signed char", LW_TYPE_I8},   {"_Float16", LW_TYPE_F16},
    {"atomic_int", LW_TYPE_I32},   {"atomic_uint", LW_TYPE_U32},
};

const char *lw_hsa_type_name(lw_type type) {
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (names[i].type == type)
            return names[i].name;
    return NULL;
}

lw_type lw_hsa_element_type(lw_span name) {
    if (!lw_span_empty(name) && name.end[-1] == '*')
        name.end--;
    name = lw_span_trim(name);
    lw_span element = name;
    while (!lw_span_empty(element) && lw_is_digit(element.end[-1]))
        element.end--;
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (lw_span_is(name, names[i].name) || lw_span_is(element, names[i].name))
            return names[i].type;
    return lw_type_from_name(name.start, lw_span_length(name));
}
