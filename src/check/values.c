/* A word counts as unset only where that is certain. Any operation that might discard the unset
 * bits gives a word that is set, so this finds less than a run does, and nothing else. */
#include "check/values.h"

#include "base/bits.h"
#include "check/descriptor.h"

static unsigned index_of(lw_value slots, unsigned word) {
    return (slots.kind == LW_VECTOR ? LW_SCALAR_SLOTS : 0U) + slots.slot + word;
}

static lw_word_facts facts_of(const lw_values *values, lw_value operand, unsigned word) {
    if (word >= operand.words || operand.kind == LW_NOTHING)
        return (lw_word_facts){.known = true};
    if (operand.kind == LW_CONSTANT)
        return (lw_word_facts){(uint32_t)(operand.constant >> (32 * (word & 1))), LW_SET, true};
    return values->words[index_of(operand, word)];
}

/* All ones in exec stand for the lanes that the wave started with. */
void lw_values_start(lw_values *values) {
    *values = (lw_values){0};
    for (unsigned slot = 0; slot < LW_SCALAR_REGISTERS; slot++)
        values->words[slot] = (lw_word_facts){slot, LW_UNSET, false};
    for (unsigned slot = LW_SCALAR_SLOTS; slot < LW_SCALAR_SLOTS + LW_VECTOR_REGISTERS; slot++)
        values->words[slot] = (lw_word_facts){slot, LW_UNSET, false};
    values->words[LW_SLOT_EXEC] = (lw_word_facts){UINT32_MAX, LW_SET, true};
    values->words[LW_SLOT_EXEC + 1] = values->words[LW_SLOT_EXEC];
}

bool lw_values_read(const lw_values *values, lw_value operand, uint64_t *number) {
    lw_word_facts low = facts_of(values, operand, 0), high = facts_of(values, operand, 1);
    *number = (uint64_t)high.value << 32 | low.value;
    return low.known && high.known;
}

static lw_word_facts more_unset(lw_word_facts a, lw_word_facts b) {
    return b.unset > a.unset ? b : a.unset ? a : (lw_word_facts){0};
}

/* For a result that depends on only some bits of a source. */
static lw_word_facts part_of(lw_word_facts source) {
    return source.unset == LW_UNSET ? (lw_word_facts){source.value, LW_PARTLY_UNSET, false}
                                    : (lw_word_facts){0};
}

static bool is_nonzero_constant(const lw_values *values, lw_value operand, unsigned word) {
    return operand.kind == LW_CONSTANT && facts_of(values, operand, word).value;
}

static lw_word_facts unset_in_result(const lw_values *values, const lw_op *op, unsigned word) {
    const lw_value *sources = op->sources;
    lw_word_facts a = facts_of(values, sources[0], word), b = facts_of(values, sources[1], word);
    lw_word_facts c = facts_of(values, sources[2], word), set = {0};
    /* Such as x ^ x, which is the same whatever x is. */
    bool cancels = lw_overlap(sources[0], sources[1]);
    if (lw_is_float(op->type) && op->opcode >= LW_ADD && op->opcode <= LW_MAD) {
        lw_word_facts worst = more_unset(more_unset(a, b), c);
        return worst.unset != LW_UNSET ? set : op->type < LW_F32 ? part_of(worst) : worst;
    }
    switch (op->opcode) {
    case LW_MOVE: return more_unset(a, set);
    case LW_ADD: return more_unset(a, b);
    case LW_SUB:
    case LW_XOR: return cancels ? set : more_unset(a, b);
    case LW_MAD:
    case LW_MAD_WIDE: return more_unset(c, set);
    case LW_AND: return is_nonzero_constant(values, sources[1], word) ? part_of(a) : set;
    case LW_SHL:
    case LW_SHR: return sources[0].words == 1 ? part_of(a) : set;
    case LW_TEST:
    case LW_BALLOT: return cancels || word ? set : part_of(more_unset(a, b));
    default: return set;
    }
}

static bool evaluate(const lw_values *values, const lw_op *op, uint64_t *result) {
    uint64_t operands[3];
    if (op->result.kind != LW_SCALAR || !lw_is_lanewise(op->opcode))
        return false;
    for (unsigned i = 0; i < 3; i++)
        if (!lw_values_read(values, op->sources[i], &operands[i]))
            return false;
    *result = lw_evaluate(op, operands[0], operands[1], operands[2]);
    return true;
}

static void apply(lw_values *values, const lw_op *op, unsigned lanes) {
    if (op->opcode == LW_WRITE_INDEXED) {
        lw_value first = op->sources[0];
        unsigned count = first.kind == LW_VECTOR ? LW_VECTOR_REGISTERS : LW_SCALAR_REGISTERS;
        for (unsigned word = 0; first.slot + word < count; word++)
            values->words[index_of(first, word)] = (lw_word_facts){0};
        return;
    }
    uint64_t number = 0, exec = 0;
    bool known = evaluate(values, op, &number);
    bool all_lanes =
        !op->masked || (lw_values_read(values, lw_scalar(LW_SLOT_EXEC, lanes / 32), &exec) &&
                        exec == lw_low_bits(lanes));
    lw_word_facts results[2];
    for (unsigned word = 0; word < 2; word++)
        results[word] = known ? (lw_word_facts){(uint32_t)(number >> (32 * word)), LW_SET, true}
                              : unset_in_result(values, op, word);
    for (unsigned word = 0; word < op->result.words; word++) {
        lw_word_facts *facts = &values->words[index_of(op->result, word)];
        lw_word_facts result = word < 2 ? results[word] : (lw_word_facts){0};
        /* The lanes that are used later may be those that keep their value. */
        if (!all_lanes && op->result.slot < LW_VECTOR_REGISTERS)
            result.unset = LW_MIN(result.unset, facts->unset);
        *facts = result;
    }
}

enum { IN_ADDRESS, IN_BRANCH, IN_STORE };

static void word_unset(const lw_mistake *mistake, const lw_subject *subject, lw_findings *findings,
                       lw_finding *finding) {
    static const char *const uses[] = {"address", "branch", "stored value"};
    const char *name = lw_mistake_register(mistake, 0, subject, findings);
    lw_findings_say(findings, finding, "this %s depends on %s, which nothing had written",
                    uses[mistake->kind], name);
    lw_findings_fix(findings, finding, "give %s a value before it is first read", name);
}

static lw_word_facts most_unset(const lw_values *values, lw_value a, lw_value b) {
    lw_word_facts worst = {0};
    for (unsigned word = 0; word < 2; word++)
        worst = more_unset(worst, more_unset(facts_of(values, a, word), facts_of(values, b, word)));
    return worst;
}

/* Compilers store a structure's padding along with the rest. */
static lw_word_facts unset_in_data(const lw_values *values, lw_value data) {
    for (unsigned word = 0; word < data.words; word++)
        if (facts_of(values, data, word).unset != LW_UNSET)
            return (lw_word_facts){0};
    return facts_of(values, data, 0);
}

static void check_use(const lw_values *values, const lw_instruction *instruction, const lw_op *op,
                      lw_mistakes *mistakes) {
    const lw_value *sources = op->sources;
    unsigned use = lw_is_memory(op->opcode) ? IN_ADDRESS : IN_BRANCH;
    lw_word_facts facts = op->opcode == LW_BRANCH ? most_unset(values, sources[1], sources[2])
                                                  : most_unset(values, sources[0], sources[1]);
    if (!facts.unset && use == IN_ADDRESS && op->access.space == LW_GLOBAL) {
        facts = unset_in_data(values, sources[LW_DATA]);
        use = IN_STORE;
    }
    if (!facts.unset)
        return;
    bool vector = facts.value >= LW_SCALAR_SLOTS;
    lw_register_use origin = {vector ? LW_VECTOR : LW_SCALAR, 1,
                              (uint16_t)(facts.value - (vector ? LW_SCALAR_SLOTS : 0)),
                              LW_BOTH_HALVES};
    LW_PUSH(*mistakes,
            (lw_mistake){.site = {"uninitialized", LW_ERROR, lw_instruction_place(instruction)},
                         .word = word_unset,
                         .registers = {origin},
                         .kind = use});
}

static void check_address(const lw_values *values, const lw_subject *subject,
                          const lw_instruction *instruction, const lw_op *op,
                          lw_mistakes *mistakes) {
    uint64_t base = 0, offset = 0;
    lw_mistake mistake;
    if (op->access.space == LW_GLOBAL && lw_values_read(values, op->sources[LW_BASE], &base) &&
        lw_values_read(values, op->sources[LW_OFFSET], &offset) &&
        lw_check_argument_access(subject, instruction,
                                 base + offset + (uint64_t)(int64_t)op->access.displacement,
                                 &mistake))
        LW_PUSH(*mistakes, mistake);
}

void lw_values_step(lw_values *values, const lw_subject *subject, const lw_instruction *instruction,
                    lw_mistakes *mistakes) {
    for (unsigned i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        if (lw_is_memory(op->opcode) || op->opcode == LW_JUMP || op->opcode == LW_BRANCH)
            check_use(values, instruction, op, mistakes);
        if (lw_is_memory(op->opcode))
            check_address(values, subject, instruction, op, mistakes);
        apply(values, op, subject->dispatch->target.wave_size);
    }
}

bool lw_values_join(lw_values *to, const lw_values *from) {
    bool changed = false;
    for (size_t i = 0; i < LW_COUNT(to->words); i++) {
        lw_word_facts *mine = &to->words[i];
        lw_word_facts other = from->words[i];
        bool known = mine->known && other.known && mine->value == other.value;
        changed |= known != mine->known || other.unset < mine->unset;
        mine->known = known;
        mine->unset = LW_MIN(mine->unset, other.unset);
    }
    return changed;
}

void lw_values_forget_unset(lw_values *values) {
    for (size_t i = 0; i < LW_COUNT(values->words); i++)
        values->words[i].unset = LW_SET;
}
