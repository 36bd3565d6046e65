#include "isa/amd/lift/rules.h"

const lw_amd_rule *lw_amd_rule_table(size_t index) {
    static const lw_amd_rule *const tables[] = {
        lw_amd_integer_rules,       lw_amd_control_rules,     lw_amd_scalar_rules,
        lw_amd_float_rules,         lw_amd_memory_rules,      lw_amd_compare_rules,
        lw_amd_float_convert_rules, lw_amd_float_order_rules, lw_amd_float_divide_rules,
        lw_amd_float_matrix_rules,  lw_amd_lane_rules,        lw_amd_byte_rules,
        lw_amd_atomic_rules,        lw_amd_state_rules,       lw_amd_format_rules,
    };
    return index < LW_COUNT(tables) ? tables[index] : NULL;
}

static bool alternatives_include(const char *alternative, const char *name) {
    const char *rest = strchr(alternative, '}') + 1;
    while (alternative < rest) {
        const char *tail = name;
        while (*alternative == *tail && *tail)
            alternative++, tail++;
        if ((*alternative == ',' || *alternative == '}') && lw_amd_names_include(rest, tail))
            return true;
        while (*alternative != ',' && *alternative != '}')
            alternative++;
        alternative++;
    }
    return false;
}

bool lw_amd_names_include(const char *names, const char *name) {
    while (*names == *name && *name)
        names++, name++;
    if (*names == '{')
        return alternatives_include(names + 1, name);
    return *names == *name || *names == '*';
}

const lw_amd_rule *lw_amd_find_rule(const lw_amd_opcode *opcode) {
    const lw_amd_rule *rule;
    for (size_t i = 0; (rule = lw_amd_rule_table(i)); i++)
        for (; rule->names; rule++)
            if (lw_amd_names_include(rule->names, opcode->name))
                return rule;
    return NULL;
}

const char lw_amd_no_gds[] = "the global data share and global wave sync are not emulated";
const char lw_amd_no_message[] =
    "there is no host, trap handler or graphics unit to take the message";
const char lw_amd_no_register[] =
    "exception flags and the hardware's allocation state are not kept";
static const char graphics[] = "graphics stages are not emulated";
static const char ray_tracing[] = "ray tracing is not emulated";

static const struct {
    const char *names, *reason;
} refusals[] = {
    {"{image,ds}_bvh*", ray_tracing},
    {"image_*", "images and samplers are not emulated"},
    {"{export,s_wait_event,lds_param_load,lds_direct_load}", graphics},
    {"v_interp_*", graphics},
    {"ds_{add,sub}_gs_reg_rtn", graphics},
    {"ds_{gws_,ordered_count}*", lw_amd_no_gds},
    {"s_sendmsghalt", lw_amd_no_message},
    {"s_subvector_loop_{begin,end}", "RDNA3's manual does not define subvector loops"},
};

bool lw_amd_runs(const lw_amd_opcode *opcode) {
    return lw_amd_find_rule(opcode);
}

const char *lw_amd_refusal(const lw_amd_opcode *opcode) {
    for (size_t i = 0; i < LW_COUNT(refusals); i++)
        if (lw_amd_names_include(refusals[i].names, opcode->name))
            return refusals[i].reason;
    return "it has no meaning here yet";
}

void lw_amd_cover(lw_target target, lw_coverage_list *out) {
    static const lw_coverage forms[] = {
        {"ds_* with gds", lw_amd_no_gds, true},
        {"s_sendmsg other than MSG_DEALLOC_VGPRS", lw_amd_no_message, true},
        {"s_sendmsg_rtn_* with MSG_RTN_SAVE_WAVE or MSG_RTN_GET_TBA_TO_PC", lw_amd_no_message,
         true},
        {"s_getreg_b32 of TRAPSTS, *_ALLOC, IB_STS*, PERF_* or FLAT_SCR_*", lw_amd_no_register,
         true},
        {"s_rfe_b64 outside a trap handler", "there is no trap to return from", true},
        {"s_setreg_* of TRAPSTS", lw_amd_no_register, true},
    };
    const lw_amd_opcode *opcode;
    for (size_t i = 0; (opcode = lw_amd_opcode_at(i)); i++) {
        if (!(opcode->generations >> target.chip->generation & 1))
            continue;
        const char *refusal = lw_amd_find_rule(opcode) ? NULL : lw_amd_refusal(opcode);
        LW_PUSH(*out, (lw_coverage){opcode->mnemonic, refusal, false});
    }
    for (size_t i = 0; i < LW_COUNT(forms); i++)
        LW_PUSH(*out, forms[i]);
}

/* The type that the start of `text` spells, up to an underscore or the end. */
static lw_amd_number spelt_type(const char *text) {
    bool brain = text[0] == 'b' && text[1] == 'f';
    char kind = text[0];
    unsigned bits = 0;
    if (kind != 'b' && kind != 'u' && kind != 'i' && kind != 'f')
        return (lw_amd_number){0};
    for (text += brain ? 2 : 1; lw_is_digit(*text); text++)
        bits = bits * 10 + (unsigned)(*text - '0');
    if (*text && *text != '_')
        return (lw_amd_number){0};
    if (brain)
        return (lw_amd_number){LW_BF16, bits};
    if (kind == 'f')
        return (lw_amd_number){bits == 16 ? LW_F16 : bits == 64 ? LW_F64 : LW_F32, bits};
    if (kind == 'i')
        return (lw_amd_number){bits == 64 ? LW_I64 : LW_I32, bits};
    return (lw_amd_number){bits == 64 ? LW_U64 : LW_U32, bits};
}

void lw_amd_name_types(const char *name, lw_amd_number *first, lw_amd_number *last) {
    *first = *last = (lw_amd_number){0};
    for (name = strchr(name, '_'); name; name = strchr(name + 1, '_')) {
        lw_amd_number number = spelt_type(name + 1);
        if (number.bits && !first->bits)
            *first = number;
        if (number.bits)
            *last = number;
    }
}
