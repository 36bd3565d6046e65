/* Comparisons of integers and floats, in both units. */
#include "isa/amd/lift/lift.h"

static lw_value compare(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    bool is_float = lw_is_float(type);
    bool scalar = !l->operands[LW_AMD_DST].count;
    lw_value (*const read)(lw_amd_lifter *, unsigned) = is_float ? lw_amd_source : lw_amd_integer;
    lw_op op = {.opcode = scalar ? LW_TEST : LW_BALLOT,
                .type = (uint8_t)type,
                .mode = (uint8_t)(is_float ? lw_amd_float_mode(l, type) & LW_FLUSH_INPUTS : 0),
                .condition = (uint8_t)l->parameter,
                .sources[0] = read(l, 0)};
    if (l->opcode->family == LW_AMD_SOPK)
        op.sources[1] =
            lw_amd_extract(l, type, lw_constant(lw_amd_field(l, LW_AMD_IMMEDIATE)), 0, 16);
    else
        op.sources[1] = read(l, 1);
    lw_value result = lw_ir_emit(l->ir, &op);
    if (!scalar)
        return result;
    lw_amd_set_scc(l, result);
    return LW_NO_VALUE;
}

#define COMPARISONS(condition) "{v,s}_cmp{,x,k}_" condition "_{f,i,u}{16,32,64}"

const lw_amd_rule lw_amd_compare_rules[] = {
    {COMPARISONS("lt"), compare, LW_LT},
    {COMPARISONS("eq"), compare, LW_EQ},
    {COMPARISONS("le"), compare, LW_LE},
    {COMPARISONS("gt"), compare, LW_GT},
    {COMPARISONS("{ne,lg}"), compare, LW_NE},
    {COMPARISONS("ge"), compare, LW_GE},
    {COMPARISONS("f"), compare, LW_NEVER},
    {COMPARISONS("t"), compare, LW_ALWAYS},
    {COMPARISONS("o"), compare, LW_ORDERED},
    {COMPARISONS("u"), compare, LW_UNORDERED},
    {COMPARISONS("nge"), compare, LW_ALWAYS ^ LW_GE},
    {COMPARISONS("nlg"), compare, LW_ALWAYS ^ LW_NE},
    {COMPARISONS("ngt"), compare, LW_ALWAYS ^ LW_GT},
    {COMPARISONS("nle"), compare, LW_ALWAYS ^ LW_LE},
    {COMPARISONS("neq"), compare, LW_ALWAYS ^ LW_EQ},
    {COMPARISONS("nlt"), compare, LW_ALWAYS ^ LW_LT},
    {0},
};
