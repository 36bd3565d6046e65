#include "isa/amd/lift/address.h"

typedef struct buffer_descriptor {
    uint32_t stride, records;
    uint32_t element_bytes, index_stride; /* both 0 unless it is swizzled */
    unsigned range_check;
    bool adds_lane, bound;
} buffer_descriptor;

static buffer_descriptor unpack_descriptor(uint32_t word1, uint32_t word2, uint32_t word3) {
    unsigned swizzle = lw_bit_field(word1, 30, 2);
    bool adds_lane = lw_bit_field(word3, 23, 1);
    bool has_format = lw_bit_field(word3, 12, 6) != 0;
    return (buffer_descriptor){
        .stride = lw_bit_field(word1, 16, 14),
        .records = word2,
        .element_bytes = swizzle ? 2U << swizzle : 0,
        .index_stride = swizzle ? 8U << lw_bit_field(word3, 21, 2) : 0,
        .range_check = lw_bit_field(word3, 28, 2),
        .adds_lane = adds_lane,
        .bound = (has_format || adds_lane) && lw_bit_field(word3, 30, 2) == 0,
    };
}

static uint32_t left_of(uint32_t size, uint32_t used) {
    return size > used ? size - used : 0;
}

static uint32_t buffer_room(const buffer_descriptor *buffer, uint32_t index, uint32_t offset,
                            uint32_t scalar_offset) {
    enum { STRUCTURED, BY_INDEX, UNCHECKED, RAW };
    if (!buffer->bound)
        return 0;
    if (buffer->range_check == UNCHECKED)
        return buffer->records ? UINT32_MAX : 0;
    if (buffer->range_check == RAW && !(buffer->element_bytes && buffer->stride))
        return left_of(left_of(buffer->records, scalar_offset), offset);
    if (index >= buffer->records)
        return 0;
    return buffer->range_check == BY_INDEX ? UINT32_MAX : left_of(buffer->stride, offset);
}

static uint32_t buffer_offset(const buffer_descriptor *buffer, uint32_t index, uint32_t offset) {
    if (!buffer->element_bytes)
        return index * buffer->stride + offset;
    uint32_t in_element = offset % buffer->element_bytes;
    uint32_t in_run = index % buffer->index_stride;
    return (index - in_run) * buffer->stride + (offset - in_element) * buffer->index_stride +
           in_run * buffer->element_bytes + in_element;
}

enum { INDEXED = 1 << 16, OFFSET_GIVEN = 1 << 17 };

/* From a descriptor, the scalar offset and the address registers, to each lane's offset and room.
 * `fields` has the instruction's offset and the two flags above. */
static void address_buffer(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                           uint32_t fields) {
    buffer_descriptor buffer =
        unpack_descriptor(sources[0][0], sources[0][lanes], sources[0][2 * lanes]);
    const uint32_t *offsets = fields & INDEXED ? sources[2] + lanes : sources[2];
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint32_t index = (fields & INDEXED ? sources[2][lane] : 0) + (buffer.adds_lane ? lane : 0);
        uint32_t offset = (fields & OFFSET_GIVEN ? offsets[lane] : 0) + (fields & 0xffff);
        result[lane] = buffer_offset(&buffer, index, offset);
        result[lanes + lane] = buffer_room(&buffer, index, offset, sources[1][0]);
    }
}

static lw_value scalar_offset(lw_amd_lifter *l) {
    return l->operands[LW_AMD_SOFFSET].count ? lw_amd_read(l, LW_AMD_SOFFSET) : lw_constant(0);
}

static lw_value buffer_base(lw_amd_lifter *l, lw_value descriptor) {
    return lw_amd_op_by(l, LW_AND, lw_words(descriptor, 0, 2), lw_low_bits(48));
}

static void locate_in_buffer(lw_amd_lifter *l, lw_amd_place *place) {
    lw_value descriptor = lw_amd_read(l, LW_AMD_BASE);
    lw_value skipped = scalar_offset(l);
    uint32_t fields = lw_amd_field(l, LW_AMD_OFFSET) |
                      (lw_amd_field(l, LW_AMD_IDXEN) ? INDEXED : 0) |
                      (lw_amd_field(l, LW_AMD_OFFEN) ? OFFSET_GIVEN : 0);
    lw_value lanes = lw_ir_wave_call(l->ir, 2, address_buffer, fields, lw_words(descriptor, 1, 3),
                                     skipped, lw_amd_read(l, LW_AMD_ADDRESS));
    place->address.base = lw_amd_op(l, LW_ADD, buffer_base(l, descriptor),
                                    lw_ir_convert(l->ir, LW_U64, LW_U32, 0, skipped));
    place->address.offset = lw_word(lanes, 0);
    place->address.access.displacement = 0;
    place->room = lw_word(lanes, 1);
}

/* A scalar load checks only where each word starts, so a last partial word counts as whole. */
static uint64_t scalar_room(uint64_t word1, uint64_t records, uint64_t offset,
                            uint32_t displacement) {
    uint64_t size = lw_align_up(LW_MAX(lw_bit_field(word1, 16, 14), 1U) * records, 4);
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
