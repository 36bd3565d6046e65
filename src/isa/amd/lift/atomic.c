/* Atomics, the same for every memory. */
#include "isa/amd/lift/address.h"
#include "isa/amd/lift/lanes.h"

/* Updates that the IR has no opcode for. */
typedef enum update {
    REVERSE_SUBTRACT = LW_OPCODE_COUNT,
    CLAMPED_SUBTRACT,
    INCREMENT,
    DECREMENT,
    MASK_OR,
    WRAP,
    COMPARE_SWAP,
    STORE_IF_MARKED
} update;

/* The caller cuts the result to size. */
static uint64_t updated(uint64_t old, uint64_t data, uint64_t more, uint32_t how) {
    switch (how & 0xff) {
    case REVERSE_SUBTRACT: return data - old;
    case CLAMPED_SUBTRACT: return old < data ? 0 : old - data;
    case INCREMENT: return old >= data ? 0 : old + 1;
    case DECREMENT: return !old || old > data ? data : old - 1;
    case MASK_OR: return (old & ~data) | more;
    case WRAP: return old >= data ? old - data : old + more;
    case STORE_IF_MARKED: return data >> 31 ? data & INT32_MAX : old;
    default: return old == more ? data : old;
    }
}

enum { TYPE = 8, FLUSHES = 1 << 16 };

/* Comparisons flush their operands if MODE says so, but a minimum or a maximum is stored as it
 * came. */
static uint64_t float_updated(uint64_t old, uint64_t data, uint64_t more, uint32_t how) {
    lw_ir_type type = lw_bit_field(how, TYPE, 8);
    lw_float_format format = lw_type_format(type);
    uint64_t a = how & FLUSHES ? lw_float_flush(format, old) : old;
    uint64_t b = how & FLUSHES ? lw_float_flush(format, data) : data;
    lw_op op = {.opcode = (uint8_t)how, .type = (uint8_t)type};
    if (op.opcode == COMPARE_SWAP) {
        op.opcode = LW_TEST;
        op.condition = LW_EQ;
        op.mode = how & FLUSHES ? LW_FLUSH_INPUTS : 0;
        return lw_evaluate(&op, old, more, 0) ? b : a;
    }
    uint64_t quiet = lw_float_quiet_bit(format);
    if (lw_float_is_nan(format, old) && !(old & quiet))
        return old | quiet;
    if (lw_float_is_nan(format, data) && !(data & quiet))
        return data | quiet;
    return lw_evaluate(&op, a, b, 0) == a ? old : data;
}

static lw_op update_of(const lw_amd_lifter *l, unsigned how) {
    lw_ir_type type = l->source.type;
    lw_op op = {.opcode = (uint8_t)how, .type = (uint8_t)type};
    if (!lw_is_float(type) && how < LW_OPCODE_COUNT)
        return op;
    unsigned flushing = lw_amd_float_mode(l, type) & ~(unsigned)LW_ROUNDING;
    if (how == LW_ADD) {
        op.mode = (uint8_t)(l->opcode->family == LW_AMD_DS ? flushing : LW_FLUSH_INPUTS);
        return op;
    }
    op.opcode = LW_CALL;
    op.function = lw_is_float(type) ? float_updated : updated;
    op.parameter = how | type << TYPE | (flushing & LW_FLUSH_INPUTS ? FLUSHES : 0);
    return op;
}

static lw_value atomic(lw_amd_lifter *l) {
    unsigned words = l->source.bits / 32;
    lw_amd_place place = lw_amd_locate(l);
    lw_address address = lw_amd_reach(l, &place, 0, 4 * words);
    lw_value data = lw_amd_read(l, LW_AMD_SRC0);
    lw_op op = update_of(l, l->parameter);
    op.sources[0] = lw_words(data, 0, words);
    op.sources[1] = data.words > words ? lw_words(data, words, words) : lw_amd_read(l, LW_AMD_SRC1);
    /* A buffer's compare and swap names twice the registers that it returns. */
    lw_amd_operand result = l->operands[LW_AMD_DST];
    result.count = (uint8_t)LW_MIN(result.count, words);
    lw_amd_write_operand(l, result, lw_ir_atomic(l->ir, &address, &op));
    return LW_NO_VALUE;
}

static lw_value exchange_two(lw_amd_lifter *l) {
    lw_value old[2];
    for (unsigned i = 0; i < 2; i++) {
        lw_address address = lw_amd_either_address(l, i, l->parameter);
        lw_op op = update_of(l, LW_MOVE);
        op.sources[0] = lw_amd_read(l, LW_AMD_SRC0 + i);
        old[i] = lw_ir_atomic(l->ir, &address, &op);
    }
    return lw_ir_join(l->ir, old, 2);
}

static lw_value exchange_marked_words(lw_amd_lifter *l) {
    lw_value sum =
        lw_amd_op_by(l, LW_ADD, lw_amd_read(l, LW_AMD_ADDRESS), lw_amd_field(l, LW_AMD_OFFSET));
    lw_amd_place place = {
        .address = {.access.space = LW_SHARED, .offset = lw_amd_op_by(l, LW_AND, sum, 0xfff8)}};
    lw_value data = lw_amd_read(l, LW_AMD_SRC0);
    lw_value old[2];
    for (unsigned i = 0; i < 2; i++) {
        lw_address address = lw_amd_reach(l, &place, 4 * i, 4);
        lw_op op = update_of(l, STORE_IF_MARKED);
        op.type = LW_U32;
        op.sources[0] = lw_word(data, i);
        old[i] = lw_ir_atomic(l->ir, &address, &op);
    }
    return lw_ir_join(l->ir, old, 2);
}

/* One lane moves the counter by the number of active lanes, and all of them get its old value. */
static lw_value count_lanes(lw_amd_lifter *l) {
    lw_value exec = lw_ir_exec(l->ir);
    lw_amd_place place = lw_amd_locate(l);
    lw_address address = lw_amd_reach(l, &place, 0, 4);
    address.offset = lw_amd_m0_address(l);
    address.only = lw_amd_op(l, LW_AND_NOT, exec, lw_amd_op_by(l, LW_SUB, exec, 1));
    lw_op op = update_of(l, l->parameter);
    op.sources[0] = lw_ir_op1(l->ir, LW_COUNT_ONES, lw_ir_mask_type(l->ir), exec);
    return lw_amd_first_lane(l, lw_ir_atomic(l->ir, &address, &op));
}

#define ATOMICS(operation, types) \
    "{ds,global_atomic,buffer_atomic,flat_atomic}_" operation "_{,rtn_}" types "{32,64}"

const lw_amd_rule lw_amd_atomic_rules[] = {
    {ATOMICS("add", "{u,f}"), atomic, LW_ADD},
    {ATOMICS("sub", "u"), atomic, LW_SUB},
    {ATOMICS("rsub", "u"), atomic, REVERSE_SUBTRACT},
    {ATOMICS("csub", "u"), atomic, CLAMPED_SUBTRACT},
    {ATOMICS("inc", "u"), atomic, INCREMENT},
    {ATOMICS("dec", "u"), atomic, DECREMENT},
    {ATOMICS("min", "{i,u,f}"), atomic, LW_MIN},
    {ATOMICS("max", "{i,u,f}"), atomic, LW_MAX},
    {ATOMICS("and", "b"), atomic, LW_AND},
    {ATOMICS("or", "b"), atomic, LW_OR},
    {ATOMICS("xor", "b"), atomic, LW_XOR},
    {ATOMICS("mskor", "b"), atomic, MASK_OR},
    {ATOMICS("wrap", "b"), atomic, WRAP},
    {ATOMICS("{swap,storexchg}", "b"), atomic, LW_MOVE},
    {ATOMICS("{cmpswap,cmpstore}", "{b,f}"), atomic, COMPARE_SWAP},
    {"ds_storexchg_2addr_rtn_b{32,64}", exchange_two, 1},
    {"ds_storexchg_2addr_stride64_rtn_b{32,64}", exchange_two, 64},
    {"ds_condxchg32_rtn_b64", exchange_marked_words, 0},
    {"ds_append", count_lanes, LW_ADD},
    {"ds_consume", count_lanes, LW_SUB},
    {0},
};
