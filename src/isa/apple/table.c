/* Every encoding of G13, under applegpu's names. The first row that fits is the one printed.
 *
 * A slot's readings:
 *   i s b   a number: unsigned, signed, in binary     I  the same, or a float of its width
 *   f       an 8-bit float                            0  zero, whatever the value
 *   e E     a name; `e` has numbers where it has none j  a branch's distance
 *   l k     `lsl N` and `mask M`, left out if zero    n  `None`
 *   h w p   a half, a register, a pair of registers   d  a pair if the value is odd, else `w`
 *   H v     tuples of halves and of registers         m  a register and the half after it
 *   W V     `w` and `v`, with a value that counts registers; the others count halves
 *   u x q   a uniform's half, a uniform, a pair       U y  `u` and `x`, from u128 on
 *   Q X Y   pairs by register and by pair; a tuple    z  `h`, or 0 if the value is
 *   t S c R ts, ss, cf and sr registers               o  `w`, which applegpu prints as a half
 *   -       nothing is printed                        !  no instruction has this type */
#include "isa/apple/instruction.h"

/* clang-format off */
#define AT(...) {{__VA_ARGS__}}
#define BIT(n) (UINT64_C(1) << (n))
#define PUT(value, n) ((uint64_t)(value) << (n))
#define SLOT(letters, ...) {.readings = (letters), __VA_ARGS__}
#define SLOTS(...) (const lw_apple_slot[]){__VA_ARGS__, {0}}
#define NO_SLOTS (const lw_apple_slot[]){{0}}

static const char *const integer_conditions[16] = {
    "ueq", "ult", "ugt", NULL, "seq", "slt", "sgt", NULL,
    "nueq", "ugte", "ulte", NULL, "nseq", "sgte", "slte"};
static const char *const float_conditions[16] = {
    "eq", "lt", "gt", "ltn", NULL, "gte", "lte", "gtn",
    "neq", "nlt", "ngt", "nltn", NULL, "ngte", "nlte", "ngtn"};
static const char *const truth_tables[16] = {
    "0000", "1000", "0100", "1100", "0010", "1010", "0110", "1110",
    "0001", "1001", "0101", "1101", "0011", "1011", "0111", "1111"};
static const char *const copying_tables[16] = {[3] = "1100", [12] = "0011"};
static const char *const conversions[64] = {
    "u8_to_f", "s8_to_f", NULL, NULL, "f_to_u16", "f_to_s16", "u16_to_f", "s16_to_f",
    "f_to_u32", "f_to_s32", "u32_to_f", "s32_to_f"};
static const char *const roundings[4] = {"rtz", "rte"};
static const char *const image_roundings[2] = {"rte", "rtz"};
static const char *const formats[16] = {
    "i8", "i16", "i32", "f16", "u8norm", "s8norm", "u16norm", "s16norm",
    "rgb10a2", NULL, "srgba8", NULL, "rg11b10f", "rgb9e5", "rg11b10f.rtz", "rgb9e5.rtz"};
#define COMPONENTS "x", "y", "xy", "z", "xz", "yz", "xyz", "w", "xw", "yw", "xyw", "zw", "xzw", "yzw", "xyzw"
static const char *const masks[16] = {"", COMPONENTS};
static const char *const texture_masks[16] = {NULL, COMPONENTS};
static const char *const signs[2] = {"signed", "unsigned"};
static const char *const atomics[16] = {
    "add", "sub", "xchg", "cmpxchg", "umin", "imin", "umax", "imax", "and", "or", "xor"};
static const char *const copies[2] = {"copy_1d", "copy_2d"};
static const char *const targets[2] = {"target0", "target1"};
static const char *const forwards[2] = {"", "forward"};
static const char *const elisions[2] = {"", "elide"};
static const char *const interpolations[4] = {"center", "sample", "centroid", "sample"};
static const char *const queries[4] = {"", NULL, "query_lod"};
static const char *const gathers[32] = {
    "none", "compare", "gather_r", "gather_depth", [6] = "gather_g", [10] = "gather_b", [14] = "gather_a"};
static const char *const shapes[16] = {
    "tex_1d", "tex_1d_array", "tex_2d", "tex_2d_array", "tex_2d_ms", "tex_3d", "tex_cube",
    "tex_cube_array", "tex_2d_ms_array"};
static const char *const levels[16] = {
    "auto_lod", "auto_lod_bias", "lod_min", NULL, "lod_grad", "auto_lod_bias", "lod_min",
    [12] = "lod_grad_min"};

#define NUMBER(first, count) SLOT("i", .value = AT({first, count}))
#define BINARY(first, count) SLOT("b", .value = AT({first, count}))
#define NAME(list, ...) SLOT("e", .value = AT(__VA_ARGS__), .names = (list))
#define TARGET(count) SLOT("j", .value = AT({16, count}))

/* A register's number has six bits at `low`, and two more at `high`, which a short form lacks. */
#define SPLIT(low, high) .value = AT({low, 6}, {high, 2})
#define CACHED .modifiers = AT({7, 1}), .first_modifier = LW_APPLE_CACHE
#define RESULT(letters, high) SLOT(letters, SPLIT(9, high), .type = AT({8, 1}), .counts = "2", CACHED)
#define D(high) RESULT("hw", high)
#define DEPTH SLOT("h", CACHED)

#define SOURCE(low, high, width) SPLIT(low, high), .type = AT({(low) + 6, width}), .hinted = true
#define NARROW "ihhhuUxy!www!www"
#define WIDE "ihhhuUxy!www!ppp"
#define S(low, high) SLOT(NARROW, SOURCE(low, high, 4))
#define S16(low, high) SLOT("ihhhuUxy!ooo!ooo", SOURCE(low, high, 4))
#define S64(low, high) SLOT(WIDE, SOURCE(low, high, 4))
#define SX(letters, low, high) \
    SLOT(letters, SOURCE(low, high, 4), .modifiers = AT({(low) + 10, 1}), .first_modifier = LW_APPLE_SX)
#define SIGNS(first) .modifiers = AT({first, 2}), .first_modifier = LW_APPLE_ABS
#define F(low, high) SLOT("fhhhuUxy!www!www", SOURCE(low, high, 4), SIGNS((low) + 10))
#define F16(low, high) SLOT("fhhhuUxy", SOURCE(low, high, 3), SIGNS((low) + 9))
#define F2(low, high, signs) SLOT("fHHHuUxy!vvv!vvv", SOURCE(low, high, 4), .counts = "2", SIGNS(signs))
/* These have the width of the result. */
#define CHOICE(low, high) \
    SLOT("!hhhi!uU!wwwi!xy", SPLIT(low, high), .type = AT({(low) + 6, 3}, {8, 1}), .hinted = true)
#define LSL SLOT("l", .value = AT({39, 1}, {52, 2}))
#define SPECIAL SLOT("R", SPLIT(16, 26))

#define ONE_FOR_EACH(mask) .counts = "0112122312232334", .by = AT({mask, 4})
#define DATA SLOT("Hv", SPLIT(10, 40), .type = AT({49, 1}), ONE_FOR_EACH(52))
#define BASE SLOT("pq", .value = AT({16, 4}, {36, 4}), .type = AT({27, 1}))
#define SIXTEEN .value = AT({20, 4}, {32, 4}, {56, 8})
#define INDEX SLOT("ws", SIXTEEN, .type = AT({24, 1}))
#define SCALE SLOT("l", .value = AT({42, 2}))
#define DEVICE NUMBER(30, 1), NAME(formats, {7, 3}, {48, 1}), NAME(masks, {52, 4}), DATA, BASE, INDEX, \
    NAME(signs, {25, 1}), SCALE
#define STACK NAME(formats, {8, 2}, {50, 2}), NUMBER(26, 1), NUMBER(36, 3), NAME(masks, {52, 4}), NUMBER(44, 3)
#define FRAME NUMBER(8, 2), NUMBER(26, 1), NUMBER(36, 3)
#define NEAR_DATA SLOT("Hv", SPLIT(9, 60), .type = AT({8, 1}), ONE_FOR_EACH(36))
#define NEAR_ADDRESS SLOT("hu0U", SPLIT(16, 58), .type = AT({22, 2})), \
    SLOT("hs", .value = AT({28, 6}, {48, 10}), .type = AT({34, 1}))
#define THREADGROUP SLOTS(NAME(formats, {24, 4}), NAME(masks, {36, 4}), NEAR_DATA, NEAR_ADDRESS)
#define UPDATE(first, operation) SLOT("wwwpwwwwwwwwwwww", .value = AT({first, 8}), .type = AT({operation, 4}))
#define COPY SLOTS(NAME(copies, {47, 1}), SLOT("pq", .value = AT({9, 6}), .type = AT({8, 1})), \
    SLOT("VY", .value = AT({16, 4}, {36, 4}), .type = AT({25, 1}), .counts = "35", .by = AT({47, 1})))
#define PAGE SLOT("W", .value = AT({11, 5}, {40, 2})), SLOT("s", SIXTEEN), BINARY(8, 2)
#define MAPPING NAME(targets, {36, 1}), PAGE, BINARY(30, 1), BINARY(37, 3), BINARY(42, 5), BINARY(48, 8)

#define SHAPE(high) {40, 3}, {high, 1}
#define COORDINATES(high, shape) SLOT("vHvHHvvHH!!!!!!!HHHHHHHHH!!!!!!!", SPLIT(16, high), \
    .type = AT(SHAPE(shape), {47, 1}), .counts = "13255337500000001223333440000000", \
    .by = AT(SHAPE(shape), {47, 1}), .modifiers = AT({22, 1}), .first_modifier = LW_APPLE_DISCARD)
#define TEXTURE(high) SLOT("thzw", SPLIT(32, high), .type = AT({38, 2}))
#define HEAP(first) SLOT("nX", .value = AT({first, 5}), .type = AT({39, 1}))
#define LEVEL SLOT("hi", SPLIT(24, 60), .type = AT({31, 1}))
#define SAMPLING SLOTS(NUMBER(23, 1), NAME(queries, {30, 2}), BINARY(43, 4), BINARY(63, 1), \
    NAME(gathers, {86, 5}), NAME(texture_masks, {48, 4}), BINARY(69, 2), \
    SLOT("Hv", SPLIT(9, 72), .type = AT({8, 1}), ONE_FOR_EACH(48)), HEAP(64), TEXTURE(78), \
    SLOT("Sh", SPLIT(56, 92), .type = AT({62, 1})), NAME(shapes, SHAPE(71)), COORDINATES(74, 71), \
    NAME(levels, {52, 4}), SLOT("0uu!vhh!!!!!v!!!", SPLIT(24, 76), .type = AT({52, 4}), \
        .counts = "22444666400000003355577750000000", .by = AT(SHAPE(71), {55, 1})), \
    SLOT("-hwm", SPLIT(80, 94), .type = AT({91, 1}, {23, 1})))
#define TILE SLOTS(NEAR_DATA, NAME(formats, {24, 4}), NUMBER(35, 1), NAME(masks, {36, 4}), \
    SLOT("i", .value = AT({28, 7}, {40, 2})), SLOT("ih!!", SPLIT(42, 56), .type = AT({22, 2})), \
    SLOT("i", SPLIT(16, 58)))
#define VARYING(digits) SLOT("Hv", SPLIT(9, 56), .type = AT({8, 1}), .counts = (digits), .by = AT({30, 2})), \
    SLOT("ch", SPLIT(16, 58), .type = AT({23, 1}))
#define ITERATION SLOT("-i-h", .value = AT({32, 8}), .type = AT({48, 2})), NAME(forwards, {22, 1}), \
    NAME(elisions, {46, 1}), NAME(interpolations, {48, 2}), BINARY(52, 1), NUMBER(40, 6), \
    NUMBER(47, 1), NUMBER(50, 2), NUMBER(53, 3), NUMBER(62, 2)
#define OUTPUT SLOTS(NUMBER(31, 1), SLOT("W", .value = AT({10, 5}, {24, 2})), \
    SLOT("hi", SPLIT(16, 26), .type = AT({23, 1})))
#define STATE(letter, width) SLOTS(SLOT(letter, .value = AT({8, width})), SLOT("Q", .value = AT({58, 6})), \
    SLOT("W", .value = AT({27, 7})))
#define SAMPLES SLOT("hi", SPLIT(9, 24), .type = AT({8, 1}))

/* A row is a name, a job, a size, the fixed bits and the slots. */
#define SIZE(bytes) bytes, 0, 0, false
#define SIZES(bytes, more) bytes, more, 15, false
#define MEMORY_SIZES 6, 8, 47, false
#define SAT(bytes, more) bytes, more, 15, true
#define ROW(mnemonic, job, ...) {.name = (mnemonic), LW_APPLE_##job, __VA_ARGS__}

#define TWO D(44), S(16, 42), S(28, 40)
#define IADD(name, bits) ROW(name, IADD, SAT(8, 0), 0x0e | (bits), \
    SLOTS(RESULT("hd", 44), SX(WIDE, 16, 42), SX(WIDE, 28, 40), LSL))
#define IMADD(name, bits) ROW(name, IMADD, SAT(8, 0), 0x1e | (bits), \
    SLOTS(RESULT("hd", 60), SX(NARROW, 16, 58), SX(NARROW, 28, 56), SX(WIDE, 40, 54), LSL))
#define BITFIELD(name, right, code) ROW(name, BITFIELD, SIZE(8), 0x2e | PUT(right, 15) | PUT(code, 26), \
    SLOTS(D(60), S(16, 58), S(28, 56), S(40, 54), SLOT("k", .value = AT({38, 2}, {50, 2}, {63, 1}))))
#define ASR(name, code) ROW(name, ASR, SIZE(8), 0x802e | PUT(code, 26), SLOTS(D(60), S(16, 58), S(28, 56)), \
    .ignored = PUT(0xfff, 40) | BIT(63))
#define BITOP(name, table, ...) \
    ROW(name, BITOP, SIZE(6), 0x7e | PUT((table) & 3, 26) | PUT((table) >> 2, 38), SLOTS(__VA_ARGS__), \
        .ignored = PUT(3, 46))
#define TRUTH(list) SLOT("E", .value = AT({26, 2}, {38, 2}), .names = (list))
#define BITS(name, code) ROW(name, BITS, SIZE(6), 0x3e | PUT(code, 26), SLOTS(D(44), S(16, 42)))
#define FLOAT32(name, job, bits) ROW(name, job, SAT(4, 6), bits, SLOTS(D(44), F(16, 42), F(28, 40)))
#define FLOAT16(name, job, bits) ROW(name, job, SAT(4, 6), bits, SLOTS(RESULT("hh", 44), F16(16, 42), F16(28, 40)))
#define FUNARY(name, code) ROW(name, FUNARY, SAT(4, 6), 0x0a | PUT(code, 28), SLOTS(D(44), F(16, 42)))
#define SLOPE(name, code) ROW(name, GRAPHICS, SAT(4, 6), 0x0a | PUT(code, 28), \
    SLOTS(D(44), F(16, 42), SLOT("-", .value = AT({46, 1}))))
#define INEST(name, code) ROW(name, NEST, SIZE(6), 0x52 | PUT(code, 9), \
    SLOTS(DEPTH, NAME(integer_conditions, {13, 3}, {8, 1}), S(16, 42), S(28, 40), NUMBER(11, 2)))
#define FNEST(name, code) ROW(name, NEST, SIZE(6), 0x42 | PUT(code, 9), \
    SLOTS(DEPTH, NAME(float_conditions, {13, 3}, {8, 1}), F(16, 42), F(28, 40), NUMBER(11, 2)))
#define IBALLOT(name, bits) ROW(name, BALLOT, SIZE(8), 0x32 | (bits), \
    SLOTS(D(44), NAME(integer_conditions, {61, 3}, {47, 1}), S(16, 42), S(28, 40)))
#define FBALLOT(name, bits) ROW(name, BALLOT, SIZE(8), 0x22 | (bits), \
    SLOTS(D(44), NAME(float_conditions, {61, 3}, {47, 1}), F(16, 42), F(28, 40)))
#define SHUFFLES(suffix, bits) \
    ROW("simd_shuffle" suffix, SHUFFLE, SIZE(6), 0x6f | BIT(26) | (bits), SLOTS(D(44), S(16, 42), S16(28, 40))), \
    ROW("quad_shuffle" suffix, SHUFFLE, SIZE(6), 0x6f | (bits), SLOTS(D(44), S64(16, 42), S64(28, 40)))
#define MATRIX(name, bits) ROW(name, MATRIX, SIZE(8), 0x6f | BIT(27) | BIT(63) | (bits), \
    SLOTS(RESULT("Hv", 60), F2(16, 58, 52), F2(28, 56, 38), F2(40, 54, 50)))
#define REDUCE(name, bits) ROW(name, REDUCE, SIZE(6), 0x806f | (bits), SLOTS(D(44), S64(16, 42)))
#define TOTALS(name, bits) REDUCE("quad_" name, bits), REDUCE("simd_" name, BIT(29) | (bits))
#define SCAN(name, bits) TOTALS(name, bits), REDUCE("simd_prefix_" name, PUT(3, 29) | (bits))
#define SCANS(name, bits) SCAN(name, bits), REDUCE("quad_prefix_" name, BIT(30) | (bits))

const lw_apple_form lw_apple_forms[] = {
    ROW("mov_imm", MOVE, SIZES(4, 6), 0x062, SLOTS(SLOT("h", SPLIT(9, 44), CACHED), SLOT("I", .value = AT({16, 16})))),
    ROW("mov_imm", MOVE, SIZES(6, 8), 0x162, SLOTS(SLOT("w", SPLIT(9, 60), CACHED), SLOT("I", .value = AT({16, 32})),
        SLOT("b", .value = AT({62, 1}), .optional = true))),
    ROW("get_sr", GET_SR, SIZE(4), 0x72, SLOTS(D(28), SPECIAL)),

    IADD("iadd", 0), IADD("isub", BIT(27)), IMADD("imadd", 0), IMADD("imsub", BIT(27)),
    ROW("convert", CONVERT, SIZE(6), 0x803e, SLOTS(NAME(conversions, {16, 6}), D(44), S(28, 40), NAME(roundings, {26, 2}))),
    BITFIELD("bfi", 0, 0), BITFIELD("bfeil", 1, 0), BITFIELD("extr", 0, 1),
    BITFIELD("shlhi", 0, 2), BITFIELD("shrhi", 1, 2), ASR("asr", 1), ASR("asrh", 3),
    BITOP("and", 8, TWO), BITOP("or", 14, TWO), BITOP("xor", 6, TWO),
    BITOP("nand", 7, TWO), BITOP("nor", 1, TWO), BITOP("xnor", 9, TWO),
    BITOP("not", 5, D(44), S(16, 42)), BITOP("mov", 10, D(44), S(16, 42)),
    BITOP("bitop_mov_a", 0, TRUTH(copying_tables), TWO), BITOP("bitop", 0, TRUTH(truth_tables), TWO),
    BITS("bitrev", 1), BITS("popcount", 2), BITS("ffs", 3),
    ROW("intl", BITS, SIZE(6), 0x3e, SLOTS(TWO)),
    ROW("iunop", UNKNOWN, SIZE(6), 0x3e, SLOTS(D(44), S(16, 42), BINARY(38, 2), BINARY(26, 2))),

    ROW("fmadd32", FMADD, SAT(6, 8), 0x3a, SLOTS(D(60), F(16, 58), F(28, 56), F(40, 54))),
    ROW("fmadd16", FMADD, SAT(6, 8), 0x36, SLOTS(RESULT("hh", 60), F16(16, 58), F16(28, 56), F16(40, 54))),
    FLOAT32("fadd32", FADD, 0x2a), FLOAT16("fadd16", FADD, 0x26),
    FLOAT32("fmul32", FMUL, 0x1a), FLOAT16("fmul16", FMUL, 0x16),
    FUNARY("floor", 0x00), FUNARY("ceil", 0x10), FUNARY("trunc", 0x20), FUNARY("rint", 0x30),
    FUNARY("rcp", 0x08), FUNARY("rsqrt", 0x09), FUNARY("rsqrt_special", 0x01),
    FUNARY("sin_pt_1", 0x0a), FUNARY("sin_pt_2", 0x0e), FUNARY("log2", 0x0c), FUNARY("exp2", 0x0d),
    SLOPE("dfdx", 0x04), SLOPE("dfdy", 0x06),
    ROW("funop", UNKNOWN, SAT(4, 6), 0x0a, SLOTS(D(44), F(16, 42), BINARY(28, 6))),

    ROW("ret", RETURN, SIZE(2), 0x14, SLOTS(SLOT("W", .value = AT({9, 7})))),
    ROW("stop", STOP, SIZE(2), 0x88, NO_SLOTS),
    ROW("trap", FAULT, SIZE(2), LW_APPLE_TRAP, NO_SLOTS),
    ROW("call", UNKNOWN, SIZE(2), 0x04, SLOTS(SLOT("W", .value = AT({9, 7})))),
    ROW("call", CALL, SIZE(6), 0xc010, SLOTS(TARGET(32))),
    ROW("jmp_incomplete", UNKNOWN, SIZE(4), 0, SLOTS(TARGET(8))),
    ROW("jmp_exec_any", JUMP, SIZE(6), 0xc000, SLOTS(TARGET(32))),
    ROW("jmp_exec_none", JUMP, SIZE(6), 0xc020, SLOTS(TARGET(32))),
    ROW("pop_exec", NEST, SIZE(6), 0x652, SLOTS(DEPTH, NUMBER(11, 2))),
    ROW("update_exec", NEST, SIZE(6), 0x42, SLOTS(DEPTH)),
    ROW("push_exec", NEST, SIZE(6), 0x42, SLOTS(DEPTH, NUMBER(11, 2))),
    INEST("if_icmp", 0), INEST("else_icmp", 1), INEST("while_icmp", 2),
    FNEST("if_fcmp", 0), FNEST("else_fcmp", 1), FNEST("while_fcmp", 2),
    ROW("icmpsel", SELECT, SIZES(8, 10), 0x12,
        SLOTS(NAME(integer_conditions, {61, 3}), D(76), S(16, 74), S(28, 72), CHOICE(40, 70), CHOICE(52, 68))),
    ROW("fcmpsel", SELECT, SIZES(8, 10), 0x02,
        SLOTS(NAME(float_conditions, {61, 3}), D(76), F(16, 74), F(28, 72), CHOICE(40, 70), CHOICE(52, 68))),

    IBALLOT("icmp_ballot", BIT(48)), IBALLOT("icmp_quad_ballot", 0),
    FBALLOT("fcmp_ballot", BIT(48)), FBALLOT("fcmp_quad_ballot", 0),
    SHUFFLES("", 0), SHUFFLES("_xor", PUT(1, 38)), SHUFFLES("_up", PUT(2, 38)),
    SHUFFLES("_down", PUT(3, 38)), SHUFFLES("_rotate_up", PUT(2, 38) | BIT(47)),
    MATRIX("simd_matrix_fmadd32", BIT(26)), MATRIX("simd_matrix_fmadd16", 0),
    ROW("simd_shuf_op", UNKNOWN, SIZE(6), 0x6f,
        SLOTS(BINARY(47, 1), BINARY(38, 2), BINARY(26, 2), D(44), S64(16, 42), S64(28, 40))),
    SCANS("iadd", BIT(47)), SCANS("fadd", BIT(28)), SCANS("fmul", BIT(28) | PUT(1, 38)),
    SCAN("and", 0), SCAN("or", PUT(1, 38)), SCAN("xor", PUT(2, 38)),
    SCAN("min.s", BIT(47) | PUT(2, 38)), SCAN("max.s", BIT(47) | PUT(3, 38)),
    SCAN("min.u", BIT(47) | PUT(6, 38)), SCAN("max.u", BIT(47) | PUT(7, 38)),
    TOTALS("min.f", BIT(28) | PUT(2, 38)), TOTALS("max.f", BIT(28) | PUT(3, 38)),
    ROW("simd_op", REDUCE, SIZE(6), 0x806f, SLOTS(BINARY(47, 1), BINARY(26, 16), D(44), S64(16, 42))),

    ROW("wait", WAIT, SIZE(2), 0x38, SLOTS(NUMBER(8, 1))),
    ROW("threadgroup_barrier", BARRIER, SIZE(2), 0x68, NO_SLOTS),
    ROW("memory_barrier", FENCE, SIZE(2), 0xf5, SLOTS(NUMBER(10, 2), NUMBER(8, 2), NUMBER(12, 4))),
    ROW("uniform_store", UNIFORM_STORE, MEMORY_SIZES, 0x45 | PUT(7, 27),
        SLOTS(NUMBER(25, 2), NAME(formats, {7, 2}), NAME(masks, {52, 4}), NUMBER(44, 3), DATA, INDEX, SCALE)),
    ROW("device_load", DEVICE, MEMORY_SIZES, 0x05 | BIT(26) | BIT(46), SLOTS(DEVICE)),
    ROW("device_store", DEVICE, MEMORY_SIZES, 0x45 | BIT(26) | BIT(46),
        SLOTS(DEVICE, SLOT("i", .value = AT({44, 1}), .optional = true))),
    ROW("device_load.TODO", DEVICE, MEMORY_SIZES, 0x05,
        SLOTS(DEVICE, NUMBER(26, 1), NUMBER(28, 2), NUMBER(44, 3), NUMBER(50, 2))),
    ROW("device_store.TODO", DEVICE, MEMORY_SIZES, 0x45,
        SLOTS(DEVICE, NUMBER(44, 1), NUMBER(26, 1), NUMBER(28, 2), NUMBER(45, 2), NUMBER(50, 2))),
    ROW("threadgroup_load", THREADGROUP, SIZES(6, 8), 0x69, THREADGROUP),
    ROW("threadgroup_store", THREADGROUP, SIZES(6, 8), 0x29, THREADGROUP),
    ROW("atomic", ATOMIC, SIZE(8), 0x15,
        SLOTS(NAME(atomics, {6, 4}), NUMBER(30, 1), SLOT("nw", SPLIT(10, 40), .type = AT({47, 1})), BASE, INDEX,
              NAME(signs, {25, 1}), UPDATE(48, 6), NUMBER(26, 1), NUMBER(28, 2), NUMBER(31, 1), NUMBER(42, 3), NUMBER(45, 2))),
    ROW("threadgroup_atomic", THREADGROUP_ATOMIC, SIZES(6, 10), 0x19,
        SLOTS(NAME(atomics, {24, 4}), SLOT("nnhw", SPLIT(9, 60), .type = AT({8, 1}, {38, 1})), NEAR_ADDRESS,
              UPDATE(64, 24), NUMBER(6, 2), NUMBER(35, 3), NUMBER(40, 8), NUMBER(72, 8))),
    ROW("stack_store", STACK, MEMORY_SIZES, 0xb5, SLOTS(STACK, DATA, INDEX, NUMBER(30, 1))),
    ROW("stack_load", STACK, MEMORY_SIZES, 0x35, SLOTS(DATA, STACK, INDEX, NUMBER(30, 1))),
    ROW("stack_get_ptr", UNKNOWN, MEMORY_SIZES, 0x35 | BIT(16) | BIT(49),
        SLOTS(FRAME, NUMBER(50, 6), NUMBER(44, 3), SLOT("w", SPLIT(10, 40)))),
    ROW("stack_adjust", STACK_ADJUST, MEMORY_SIZES, 0xb5 | BIT(16) | BIT(24) | BIT(26) | BIT(37), SLOTS(SLOT("s", SIXTEEN))),
    ROW("TODO.stack_adjust", UNKNOWN, MEMORY_SIZES, 0xb5 | BIT(16) | BIT(24),
        SLOTS(FRAME, NUMBER(44, 3), NUMBER(50, 6), SLOT("s", SIXTEEN))),
    ROW("TODO.stack_adjust2", UNKNOWN, MEMORY_SIZES, 0xb5 | BIT(16),
        SLOTS(FRAME, NUMBER(44, 3), NUMBER(50, 6), SLOT("w", .value = AT({20, 4}, {32, 4})))),
    ROW("async_load", UNKNOWN, SIZE(8), 0x25, COPY),
    ROW("async_store", UNKNOWN, SIZE(8), 0x65, COPY),

    ROW("texture_sample", GRAPHICS, SIZES(8, 12), 0x31, SAMPLING),
    ROW("texture_load", GRAPHICS, SIZES(8, 12), 0x71, SAMPLING),
    ROW("image_write", GRAPHICS, SIZES(6, 8), 0xf1,
        SLOTS(SLOT("Hv", SPLIT(9, 56), .type = AT({8, 1}), .counts = "4"), COORDINATES(58, 55), LEVEL, HEAP(48),
              TEXTURE(62), NAME(shapes, SHAPE(55)), NAME(image_roundings, {53, 1}), NUMBER(23, 1), NUMBER(30, 1),
              NUMBER(43, 4), NUMBER(54, 1))),
    ROW("image_write_block", GRAPHICS, SIZES(6, 10), 0xb1,
        SLOTS(SLOT("h", SPLIT(9, 56)), COORDINATES(58, 55), LEVEL, TEXTURE(62), NAME(shapes, SHAPE(55)),
              NAME(image_roundings, {53, 1}), NAME(formats, {8, 1}, {64, 3}), NUMBER(23, 1), NUMBER(43, 4), NUMBER(67, 1))),
    ROW("tex_state_store", GRAPHICS, SIZE(8), 0xed | BIT(20), STATE("t", 7)),
    ROW("sampler_state_store", GRAPHICS, SIZE(8), 0xad | BIT(20), STATE("S", 5)),
    ROW("ld_tile", GRAPHICS, SIZES(8, 10), 0x49, TILE),
    ROW("st_tile", GRAPHICS, SIZES(8, 10), 0x09, TILE),
    ROW("iter", GRAPHICS, SIZES(4, 8), 0x21, SLOTS(VARYING("4123"), ITERATION)),
    ROW("iterproj", GRAPHICS, SIZES(4, 8), 0x61, SLOTS(VARYING("4123"), SLOT("c", SPLIT(24, 60)), ITERATION)),
    ROW("TODO.ldcf", GRAPHICS, SIZES(4, 8), 0xa1, SLOTS(VARYING("c369"))),
    ROW("no_var", GRAPHICS, SIZE(4), 0x51, OUTPUT),
    ROW("st_var", GRAPHICS, SIZE(4), 0x11, OUTPUT),
    ROW("st_var_final", GRAPHICS, SIZE(4), 0x91, OUTPUT),
    ROW("wait_pix", GRAPHICS, SIZE(4), 0x48, SLOTS(NUMBER(8, 10), NUMBER(22, 2))),
    ROW("signal_pix", GRAPHICS, SIZE(4), 0x58, SLOTS(NUMBER(8, 10), NUMBER(22, 2))),
    ROW("sample_mask", GRAPHICS, SIZE(4), 0xc1, SLOTS(SAMPLES, SLOT("hi", SPLIT(16, 26), .type = AT({23, 1})))),
    ROW("zs_emit", GRAPHICS, SIZE(4), 0x41,
        SLOTS(SAMPLES, SLOT("H", SPLIT(16, 26), .counts = "0213", .by = AT({29, 2})), NUMBER(22, 2))),

    ROW("doorbell", SYSTEM, SIZE(2), 0x28, SLOTS(NUMBER(8, 8))),
    ROW("jmp_if_skipping_doorbell", SYSTEM, SIZE(4), 0x20, SLOTS(TARGET(8))),
    ROW("unmap", SYSTEM, SIZE(8), 0x75 | BIT(24) | BIT(47), SLOTS(MAPPING)),
    ROW("map", SYSTEM, SIZE(8), 0x75 | BIT(16) | BIT(24) | BIT(47), SLOTS(MAPPING)),
    ROW("TODO.map", UNKNOWN, SIZE(8), 0x75 | BIT(24) | BIT(47), SLOTS(NUMBER(16, 4), MAPPING)),
    ROW("TODO.unk75_alt", UNKNOWN, SIZE(8), 0x75 | BIT(47),
        SLOTS(NUMBER(16, 4), NUMBER(24, 2), NUMBER(27, 3), NUMBER(31, 1), PAGE)),
    ROW("TODO.after_sampling1", UNKNOWN, SIZE(2), 0x101c, NO_SLOTS),
    ROW("TODO.after_sampling2", UNKNOWN, SIZE(2), 0x62cc, NO_SLOTS),
    ROW("TODO.unk30C0", UNKNOWN, SIZE(6), 0xc030, SLOTS(NUMBER(16, 32))),
    ROW("TODO.unk40C0", UNKNOWN, SIZE(6), 0xc040, NO_SLOTS),
    ROW("TODO.unkC0000000", UNKNOWN, SIZE(4), 0xc0, NO_SLOTS),
    ROW("TODO.unkE800", UNKNOWN, SIZE(2), 0xe8, NO_SLOTS),
    ROW("TODO.unk0C00", UNKNOWN, SIZE(2), 0x0c, NO_SLOTS),
    ROW("TODO.sr_thing", UNKNOWN, SIZE(4), 0x8072, SLOTS(D(28), SPECIAL)),
    ROW("TODO.pop_exec2", UNKNOWN, SIZE(6), 0x652 | BIT(23), SLOTS(DEPTH, NUMBER(11, 2))),
    {0},
};
/* clang-format on */
