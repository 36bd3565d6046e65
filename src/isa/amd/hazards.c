/* RDNA3's hazards. Those in AMD's manual are errors, as is the use of a transcendental result,
 * which any such pair can meet. The rest are known only from what compilers avoid, with margins
 * that nobody has published, so they are warnings. */
#include "isa/amd/hazards.h"

#include "base/bits.h"
#include "isa/amd/lift/rules.h"

enum { RDNA3 = 1 << LW_AMD_RDNA3, RDNA3_AND_3_5 = RDNA3 | 1 << LW_AMD_RDNA3_5 };

#define AWAIT_VALU "`s_waitcnt_depctr depctr_va_vdst(0)`"

/* Compilers do not look across calls and returns, which take longer than any of these last. */
const lw_hazard_rule lw_amd_hazards[] = {
    {.severity = LW_ERROR,
     .generations = RDNA3_AND_3_5,
     .separators = LW_AMD_IS_FAR_JUMP,
     .steps = {{LW_AMD_IS_MATRIX, .holds = LW_HOLDS_RESULT, .text = "the result comes from here"},
               {LW_AMD_IS_MATRIX, LW_NEEDS_SPECIAL_READ, .windows = {{LW_AMD_IS_VALU, 0}},
                .text = "is read as matrix A or B straight after a WMMA wrote it"}},
     .fix = "put `v_nop`, or any other vector ALU instruction, between the two"},

    {.severity = LW_ERROR,
     .generations = RDNA3_AND_3_5,
     .separators = LW_AMD_IS_FAR_JUMP,
     .steps = {{LW_AMD_IS_CMPX, .text = "exec is written here"},
               {LW_AMD_IS_PERMUTE, .windows = {{LW_AMD_IS_VALU, 0}},
                .text = "a lane permute follows `v_cmpx` at once, and may see the old exec"}},
     .fix = "put a vector ALU instruction between the two, such as `v_mov_b32 v0, v0`"},

    {.severity = LW_WARNING,
     .generations = RDNA3_AND_3_5,
     .separators = LW_AMD_IS_FAR_JUMP | LW_AMD_IS_REAL_VALU,
     .steps = {{LW_AMD_IS_CMPX, .text = "exec is written here"},
               {LW_AMD_IS_V_NOP, .text = "AMD's manual allows this, but compilers do not trust it"},
               {LW_AMD_IS_PERMUTE,
                .text = "only `v_nop`, which the hardware may drop, parts this permute from "
                        "`v_cmpx`"}},
     .fix = "write `v_mov_b32 v0, v0` in place of `v_nop`"},

    {.severity = LW_ERROR,
     .generations = RDNA3,
     .separators = LW_AMD_IS_FAR_JUMP | LW_AMD_AWAITS_VALU,
     .steps = {{LW_AMD_IS_TRANSCENDENTAL, .holds = LW_HOLDS_RESULT,
                .text = "the result comes from here"},
               {LW_AMD_IS_VALU, LW_NEEDS_READ,
                .windows = {{LW_AMD_IS_VALU, 5}, {LW_AMD_IS_TRANSCENDENTAL, 1}},
                .text = "is read too soon after a transcendental instruction wrote it"}},
     .fix = "put " AWAIT_VALU " before this, or six vector ALU instructions between the two"},

    {.severity = LW_WARNING,
     .generations = RDNA3_AND_3_5,
     .wave_size = 64,
     .separators = LW_AMD_IS_FAR_JUMP | LW_AMD_AWAITS_VALU,
     .steps = {{LW_AMD_WRITES_VGPR, .holds = LW_HOLDS_RESULT, .text = "one is written here"},
               {LW_AMD_SALU_WRITES_EXEC, .windows = {{LW_AMD_IS_VALU, 2}},
                .text = "exec changes here"},
               {LW_AMD_WRITES_VGPR, .holds = LW_HOLDS_RESULT_TOO, .windows = {{LW_AMD_IS_VALU, 2}},
                .text = "the other is written here"},
               {LW_AMD_IS_VALU, LW_NEEDS_READ_OF_BOTH, .windows = {{LW_AMD_IS_VALU, 4}},
                .text = "are read just after being written on either side of a change of exec, "
                        "so half the wave may get an old value"}},
     .fix = "put " AWAIT_VALU " before this"},

    {.severity = LW_WARNING,
     .generations = RDNA3_AND_3_5,
     .wave_size = 64,
     .separators = LW_AMD_IS_FAR_JUMP | LW_AMD_AWAITS_SALU | LW_AMD_READS_SCALAR,
     .steps = {{LW_AMD_READS_MASK, .holds = LW_HOLDS_SPECIAL, .text = "it is a mask here"},
               {LW_AMD_IS_SALU, LW_NEEDS_WRITE, LW_HOLDS_RESULT, .text = "it is written here"},
               {LW_AMD_IS_SALU | LW_AMD_IS_VALU, LW_NEEDS_READ,
                .text = "was a lane mask, then written by the scalar ALU, and may still read as "
                        "the mask"}},
     .fix = "put `s_waitcnt_depctr depctr_sa_sdst(0)` after the write"},

    {0},
};

static uint32_t trait_if(const lw_amd_operation *operation, const char *names, uint32_t trait) {
    return lw_amd_names_include(names, operation->opcode->name) ? trait : 0;
}

static lw_register_use use_of(lw_amd_operand operand) {
    bool vector = lw_amd_is_vgpr(operand);
    return (lw_register_use){vector ? LW_VECTOR : LW_SCALAR, operand.count,
                             (uint16_t)(operand.code - (vector ? LW_AMD_VGPR0 : 0)),
                             LW_BOTH_HALVES};
}

static uint32_t source_traits(const lw_amd_operation *operation, lw_instruction *out) {
    uint32_t traits = 0;
    for (unsigned role = LW_AMD_SRC0; role <= LW_AMD_SRC2; role++) {
        lw_amd_operand source = operation->operands[role];
        if (!source.count || lw_amd_is_vgpr(source))
            continue;
        if (source.code == LW_AMD_LITERAL || !lw_amd_is_constant(source))
            traits |= LW_AMD_READS_SCALAR;
        if (source.type == LW_AMD_MASK && source.code <= LW_AMD_VCC_HI) {
            traits |= LW_AMD_READS_MASK;
            out->special[0] = use_of(source);
        }
    }
    if (trait_if(operation, "v_div_fmas_*", true)) {
        traits |= LW_AMD_READS_SCALAR | LW_AMD_READS_MASK;
        out->special[0] = use_of((lw_amd_operand){.code = LW_AMD_VCC_LO, .count = 2});
    }
    return traits;
}

static uint32_t vector_traits(const lw_amd_operation *operation, lw_instruction *out) {
    uint32_t traits =
        LW_AMD_IS_VALU | source_traits(operation, out) |
        trait_if(operation, "v_{exp,log,rcp,rsq,sqrt,sin,cos}_*", LW_AMD_IS_TRANSCENDENTAL) |
        trait_if(operation, "v_wmma_*", LW_AMD_IS_MATRIX) |
        trait_if(operation, "v_cmpx_*", LW_AMD_IS_CMPX) |
        trait_if(operation, "v_permlane*", LW_AMD_IS_PERMUTE);
    traits |= trait_if(operation, "v_nop", true) ? LW_AMD_IS_V_NOP : LW_AMD_IS_REAL_VALU;
    if (lw_amd_is_vgpr(operation->operands[LW_AMD_DST]))
        traits |= LW_AMD_WRITES_VGPR;
    for (unsigned i = 0; (traits & LW_AMD_IS_MATRIX) && i < 2; i++)
        out->special[i] = use_of(operation->operands[LW_AMD_SRC0 + i]);
    return traits;
}

static uint32_t scalar_traits(const lw_amd_operation *operation, uint32_t immediate) {
    uint32_t traits = LW_AMD_IS_SALU |
                      trait_if(operation, "s_{call,setpc,swappc}_b64", LW_AMD_IS_FAR_JUMP) |
                      trait_if(operation, "s_wait_idle", LW_AMD_AWAITS_VALU | LW_AMD_AWAITS_SALU);
    if (trait_if(operation, "s_waitcnt_depctr", true))
        traits |= (lw_bit_field(immediate, 12, 4) ? 0 : LW_AMD_AWAITS_VALU) |
                  (immediate & 1 ? 0 : LW_AMD_AWAITS_SALU);
    lw_amd_operand result = operation->operands[LW_AMD_DST];
    if (strstr(operation->opcode->name, "exec_b"))
        traits |= LW_AMD_SALU_WRITES_EXEC |
                  (result.count == 2 ? LW_AMD_SAVES_EXEC_64 : LW_AMD_SAVES_EXEC_32);
    if (result.count && (result.code == LW_AMD_EXEC_LO || result.code == LW_AMD_EXEC_HI))
        traits |= LW_AMD_SALU_WRITES_EXEC;
    return traits;
}

void lw_amd_classify(const lw_amd_instruction *decoded, lw_instruction *out) {
    unsigned family = decoded->x.opcode->family;
    if (family <= LW_AMD_SOPP)
        out->traits = scalar_traits(&decoded->x, (uint32_t)decoded->modifiers[LW_AMD_IMMEDIATE]);
    else if (family >= LW_AMD_DS)
        out->traits = LW_AMD_AWAITS_VALU;
    else if (family != LW_AMD_SMEM)
        out->traits = vector_traits(&decoded->x, out);
    if (decoded->y.opcode)
        out->traits |= vector_traits(&decoded->y, out);
}
