/* Loads and stores, the same for every memory. */
#include "isa/amd/lift/address.h"
#include "isa/amd/lift/lanes.h"

/* Through a buffer descriptor, each word is checked by itself. */
static unsigned piece_bytes(const lw_amd_place *place, unsigned bytes) {
    return place->room.kind == LW_NOTHING ? bytes : LW_MIN(bytes, 4U);
}

static lw_value load_from(lw_amd_lifter *l, const lw_amd_place *place) {
    unsigned bytes = l->source.bits / 8;
    unsigned step = piece_bytes(place, bytes);
    lw_value pieces[16];
    unsigned count = 0;
    do {
        lw_address address = lw_amd_reach(l, place, count * step, step);
        pieces[count++] = lw_ir_load(l->ir, &address);
    } while (count * step < bytes);
    lw_value data = count == 1 ? pieces[0] : lw_ir_join(l->ir, pieces, count);
    if (l->source.type == LW_I32)
        data = lw_amd_extract(l, LW_I32, data, 0, l->source.bits);
    return lw_amd_loaded_data(l, data);
}

static lw_value store_to(lw_amd_lifter *l, const lw_amd_place *place) {
    unsigned bytes = l->source.bits / 8;
    unsigned step = piece_bytes(place, bytes);
    lw_value data = lw_amd_stored_data(l);
    for (unsigned at = 0; at < bytes; at += step) {
        lw_address address = lw_amd_reach(l, place, at, step);
        lw_ir_store(l->ir, &address, lw_words(data, at / 4, (step + 3) / 4));
    }
    return LW_NO_VALUE;
}

static lw_value load(lw_amd_lifter *l) {
    lw_amd_place place = lw_amd_locate(l);
    return load_from(l, &place);
}

static lw_value store(lw_amd_lifter *l) {
    lw_amd_place place = lw_amd_locate(l);
    return store_to(l, &place);
}

/* The addtid forms: a word for each lane, in order. */
static lw_value access_in_turn(lw_amd_lifter *l) {
    lw_amd_place place = lw_amd_locate(l);
    lw_value start = l->opcode->family == LW_AMD_DS ? lw_amd_m0_address(l) : lw_constant(0);
    place.address.offset =
        lw_ir_op3(l->ir, LW_MAD, LW_U32, lw_amd_lane_number(l), lw_constant(4), start);
    return l->operands[LW_AMD_DST].count ? load_from(l, &place) : store_to(l, &place);
}

static lw_value load_two(lw_amd_lifter *l) {
    lw_value parts[2];
    for (unsigned i = 0; i < 2; i++) {
        lw_address address = lw_amd_either_address(l, i, l->parameter);
        parts[i] = lw_ir_load(l->ir, &address);
    }
    return lw_ir_join(l->ir, parts, 2);
}

static lw_value store_two(lw_amd_lifter *l) {
    for (unsigned i = 0; i < 2; i++) {
        lw_address address = lw_amd_either_address(l, i, l->parameter);
        lw_ir_store(l->ir, &address, lw_amd_read(l, LW_AMD_SRC0 + i));
    }
    return LW_NO_VALUE;
}

#define MEMORY "{global,ds,buffer,scratch,flat}"

const lw_amd_rule lw_amd_memory_rules[] = {
    {"s_{,buffer_}load_b{32,64,128,256,512}", load, LW_AMD_WHOLE},
    {MEMORY "_load_{b32,b64,b96,b128,u8,i8,u16,i16}", load, LW_AMD_WHOLE},
    {MEMORY "_load_{d16_u8,d16_i8,d16_b16,u8_d16,i8_d16,u16_d16}", load, LW_AMD_D16_LOW},
    {MEMORY "_load_d16_hi_{u8,i8,b16}", load, LW_AMD_D16_HIGH},
    {"ds_load_{u8,i8,u16}_d16_hi", load, LW_AMD_D16_HIGH},
    {MEMORY "_store_b{32,64,96,128}", store, LW_AMD_WHOLE},
    {MEMORY "_store_b{8,16}", store, LW_AMD_D16_LOW},
    {MEMORY "_store_{d16_hi_b8,d16_hi_b16,b8_d16_hi,b16_d16_hi}", store, LW_AMD_D16_HIGH},
    {"{global,ds}_{load,store}_addtid_b32", access_in_turn, LW_AMD_WHOLE},
    {"ds_load_2addr_b{32,64}", load_two, 1},
    {"ds_load_2addr_stride64_b{32,64}", load_two, 64},
    {"ds_store_2addr_b{32,64}", store_two, 1},
    {"ds_store_2addr_stride64_b{32,64}", store_two, 64},
    {0},
};
