#include "isa/amd/lift/address.h"

#include "isa/amd/lift/arithmetic.h"
#include "isa/amd/lift/lanes.h"

/* Fields of a buffer descriptor's second word, and of its fourth. */
enum { STRIDE = 16, STRIDE_BITS = 14, SWIZZLE = 30 };
enum { FORMAT = 12, INDEX_STRIDE = 21, ADD_LANE = 23, RANGE_CHECK = 28, TYPE = 30 };

static uint64_t limits_of(uint32_t last_index, uint32_t bytes) {
    return (uint64_t)bytes << 32 | last_index;
}

/* Every kind of range check comes to a last index and a number of bytes. */
static uint64_t buffer_limits(uint64_t second, uint64_t third_and_fourth, uint64_t skipped,
                              uint32_t unused) {
    enum { STRUCTURED, BY_INDEX, UNCHECKED, RAW };
    (void)unused;
    uint32_t stride = lw_bit_field(second, STRIDE, STRIDE_BITS);
    uint32_t records = (uint32_t)third_and_fourth;
    uint64_t fourth = third_and_fourth >> 32;
    bool bound = lw_bit_field(fourth, FORMAT, 6) || lw_bit_field(fourth, ADD_LANE, 1);
    unsigned check = lw_bit_field(fourth, RANGE_CHECK, 2);
    if (!records || !bound || fourth >> TYPE)
        return limits_of(0, 0);
    if (check == UNCHECKED)
        return limits_of(UINT32_MAX, UINT32_MAX);
    if (check == RAW && !(second >> SWIZZLE && stride))
        return limits_of(UINT32_MAX, records - (uint32_t)LW_MIN(records, skipped));
    return limits_of(records - 1, check == BY_INDEX ? UINT32_MAX : stride);
}

static lw_value multiply_add(lw_amd_lifter *l, lw_value a, lw_value b, lw_value c) {
    return lw_ir_op3(l->ir, LW_MAD, LW_U32, a, b, c);
}

static lw_value scalar_offset(lw_amd_lifter *l) {
    return l->operands[LW_AMD_SOFFSET].count ? lw_amd_read(l, LW_AMD_SOFFSET) : lw_constant(0);
}

static lw_value buffer_base(lw_amd_lifter *l, lw_value descriptor) {
    return lw_amd_op_by(l, LW_AND, lw_words(descriptor, 0, 2), lw_low_bits(48));
}

/* Swizzling interleaves the elements of a run of records. Without it, a run is one record, and the
 * terms that it adds are zero. */
static lw_value offset_in_buffer(lw_amd_lifter *l, lw_value descriptor, lw_value index,
                                 lw_value offset) {
    lw_value stride = lw_amd_extract(l, LW_U32, lw_word(descriptor, 1), STRIDE, STRIDE_BITS);
    lw_value swizzle = lw_amd_op_by(l, LW_SHR, lw_word(descriptor, 1), SWIZZLE);
    lw_value element = lw_amd_op(l, LW_SHL, lw_constant(2), swizzle);
    lw_value run = lw_amd_op(l, LW_SHL, lw_constant(8),
                             lw_amd_extract(l, LW_U32, lw_word(descriptor, 3), INDEX_STRIDE, 2));
    lw_value others = lw_ir_choose(l->ir, swizzle, lw_amd_op_by(l, LW_SUB, run, 1), lw_constant(0));

    lw_value whole_elements = lw_amd_op(l, LW_AND_NOT, offset, lw_amd_op_by(l, LW_SUB, element, 1));
    lw_value at = multiply_add(l, whole_elements, others, multiply_add(l, index, stride, offset));
    lw_value in_run = lw_amd_op(l, LW_AND, index, others);
    return multiply_add(l, in_run, lw_amd_op(l, LW_SUB, element, stride), at);
}

static void locate_in_buffer(lw_amd_lifter *l, lw_amd_place *place) {
    lw_value descriptor = lw_amd_read(l, LW_AMD_BASE);
    lw_value skipped = scalar_offset(l);
    lw_value given = lw_amd_read(l, LW_AMD_ADDRESS);
    bool indexed = lw_amd_field(l, LW_AMD_IDXEN);
    lw_value adds_lane = lw_amd_extract(l, LW_U32, lw_word(descriptor, 3), ADD_LANE, 1);
    lw_value index = multiply_add(l, lw_amd_lane_number(l), adds_lane,
                                  indexed ? lw_word(given, 0) : lw_constant(0));
    lw_value offset = lw_amd_field(l, LW_AMD_OFFEN) ? lw_word(given, indexed) : lw_constant(0);
    offset = lw_amd_op_by(l, LW_ADD, offset, lw_amd_field(l, LW_AMD_OFFSET));

    lw_value base = buffer_base(l, descriptor);
    place->address.base =
        lw_amd_op(l, LW_ADD, base, lw_ir_convert(l->ir, LW_U64, LW_U32, 0, skipped));
    place->address.offset = offset_in_buffer(l, descriptor, index, offset);
    place->address.access.displacement = 0;

    lw_value limits = lw_ir_call(l->ir, LW_U64, buffer_limits, 0, lw_word(descriptor, 1),
                                 lw_words(descriptor, 2, 2), skipped);
    lw_value left = lw_amd_subtract_saturating(l, LW_U32, lw_word(limits, 1), offset);
    lw_value in_range = lw_ir_ballot(l->ir, LW_LE, LW_U32, index, lw_word(limits, 0));
    place->room = lw_ir_select(l->ir, in_range, left, lw_constant(0));
}

/* A scalar load checks only where each word starts, so a last partial word counts as whole. */
static uint64_t scalar_room(uint64_t second, uint64_t records, uint64_t offset,
                            uint32_t displacement) {
    uint64_t size = lw_align_up(LW_MAX(lw_bit_field(second, STRIDE, STRIDE_BITS), 1U) * records, 4);
    offset += displacement;
    return size > offset ? LW_MIN(size - offset, UINT32_MAX) : 0;
}

/* The two low bits of each part of a scalar address are ignored. */
static void locate_scalar(lw_amd_lifter *l, lw_amd_place *place) {
    lw_address *address = &place->address;
    lw_value base = lw_amd_read(l, LW_AMD_BASE);
    lw_value offset = lw_amd_op_by(l, LW_AND, scalar_offset(l), ~3U);
    address->access.scalar = true;
    address->access.displacement &= ~3;
    if (offset.kind != LW_CONSTANT || offset.constant)
        address->offset = offset;
    if (base.words == 4) {
        if (address->access.displacement < 0)
            lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` cannot take a negative offset",
                       l->opcode->mnemonic);
        place->room = lw_ir_call(l->ir, LW_U32, scalar_room, (uint32_t)address->access.displacement,
                                 lw_word(base, 1), lw_word(base, 2), offset);
        base = buffer_base(l, base);
    }
    address->base = lw_amd_op_by(l, LW_AND, base, ~UINT64_C(3));
}

lw_amd_place lw_amd_locate(lw_amd_lifter *l) {
    lw_amd_place place = {
        .address.access = {
            .coherent = lw_amd_field(l, LW_AMD_GLC) || lw_amd_field(l, LW_AMD_DLC),
            .displacement = l->instruction->modifiers[LW_AMD_OFFSET],
        }};
    lw_address *address = &place.address;
    unsigned family = l->opcode->family;
    if (family == LW_AMD_SMEM) {
        locate_scalar(l, &place);
        return place;
    }
    if (family == LW_AMD_MUBUF || family == LW_AMD_MTBUF) {
        locate_in_buffer(l, &place);
        return place;
    }
    lw_value vector = lw_amd_read(l, LW_AMD_ADDRESS);
    lw_value scalar = lw_amd_read(l, LW_AMD_BASE);
    if (family == LW_AMD_DS || family == LW_AMD_SCRATCH) {
        address->access.space = family == LW_AMD_DS ? LW_SHARED : LW_PRIVATE;
        address->offset = !scalar.words   ? vector
                          : !vector.words ? scalar
                                          : lw_amd_op(l, LW_ADD, vector, scalar);
    } else {
        address->access.space = family == LW_AMD_FLAT ? LW_GENERIC : LW_GLOBAL;
        address->base = scalar.words ? scalar : vector;
        address->offset = scalar.words ? vector : LW_NO_VALUE;
    }
    return place;
}

lw_address lw_amd_reach(lw_amd_lifter *l, const lw_amd_place *place, unsigned first,
                        unsigned bytes) {
    lw_address address = place->address;
    address.access.bytes = (uint8_t)bytes;
    address.access.displacement += (int32_t)first;
    if (place->room.kind == LW_NOTHING)
        return address;
    lw_value needed = lw_constant(first + bytes);
    if (address.access.scalar)
        address.only = lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_GE, LW_U32, place->room, needed),
                                    lw_amd_mask(l, UINT64_MAX), lw_amd_mask(l, 0));
    else
        address.only = lw_ir_ballot(l->ir, LW_GE, LW_U32, place->room, needed);
    return address;
}

lw_address lw_amd_either_address(lw_amd_lifter *l, unsigned which, unsigned stride) {
    unsigned bytes = l->source.bits / 8;
    lw_amd_place place = lw_amd_locate(l);
    place.address.access.displacement = 0;
    return lw_amd_reach(
        l, &place, lw_amd_field(l, which ? LW_AMD_OFFSET1 : LW_AMD_OFFSET) * stride * bytes, bytes);
}

lw_value lw_amd_stored_data(lw_amd_lifter *l) {
    if (l->parameter == LW_AMD_WHOLE)
        return lw_amd_read(l, LW_AMD_SRC0);
    return lw_amd_read_half(l, l->operands[LW_AMD_SRC0], l->parameter == LW_AMD_D16_HIGH);
}

lw_value lw_amd_loaded_data(lw_amd_lifter *l, lw_value data) {
    lw_amd_operand result = l->operands[LW_AMD_DST];
    if (lw_amd_field(l, LW_AMD_TFE) && result.count > data.words) {
        /* The status that follows the data says that the memory was resident. */
        lw_amd_operand status = {
            .code = (uint16_t)(result.code + data.words), .type = LW_AMD_B32, .count = 1};
        lw_amd_write_operand(l, status, lw_constant(0));
    }
    result.count = data.words;
    if (l->parameter != LW_AMD_WHOLE) {
        result.type = LW_AMD_B16;
        result.high = l->parameter == LW_AMD_D16_HIGH;
    }
    lw_amd_write_operand(l, result, data);
    return LW_NO_VALUE;
}
