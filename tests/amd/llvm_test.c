/* Random instructions and damaged lines, judged by llvm-mc. LW_SEED picks another sample. */
#include "amd/lines.h"
#include "isa/amd/tables.h"

static uint64_t first_seed(void) {
    const char *chosen = getenv("LW_SEED");
    return chosen ? strtoull(chosen, NULL, 0) : 1100;
}

static bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

typedef struct score {
    const char *what;
    size_t agreed, total;
} score;

static void tally(score *kept, bool agreed, const char *line) {
    kept->agreed += agreed;
    kept->total++;
    if (!agreed && kept->total - kept->agreed <= 5)
        print_message("differs in %s: %s\n", kept->what, line);
}

static void require(score kept, size_t least_total, double least_share) {
    print_message("%s: %zu of %zu\n", kept.what, kept.agreed, kept.total);
    assert_true(kept.total >= least_total);
    assert_true((double)kept.agreed >= least_share * (double)kept.total);
}

static void check_sample(uint32_t wave_size, size_t per_form) {
    uint64_t seed = first_seed() + wave_size;
    texts hexes = {0};
    for (size_t i = 0; i < per_form * (form_count() - 1); i++)
        LW_PUSH(hexes, random_encoding(&seed, wave_size, 1 + i / per_form));
    texts lines = llvm_disassemble(wave_size, hexes);
    /* LLVM marks what it cannot name with a comment. */
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i] && strstr(lines.items[i], "/*"))
            lines.items[i] = NULL;
    texts again = llvm_assemble(wave_size, lines);

    score assembling = {.what = "assembling"};
    score printing = {.what = "disassembling"};
    for (size_t i = 0; i < hexes.count; i++) {
        const char *hex = hexes.items[i];
        const char *line = lines.items[i];
        uint32_t size;
        const char *printed = disassemble_hex(wave_size, hex, &size);
        if (printed &&
            !same(assemble_line(wave_size, printed).hex, format_text("%.*s", 2 * (int)size, hex)))
            fail_msg("%s is printed as `%s`, which assembles to other bytes", hex, printed);
        if (!again.items[i])
            continue;
        const char *ours = assemble_line(wave_size, line).hex;
        if (ours && !same(ours, again.items[i]))
            fail_msg("`%s` is %s, not %s", line, again.items[i], ours);
        if (strncmp(hex, again.items[i], strlen(again.items[i])) != 0)
            continue;
        tally(&assembling, ours, line);
        tally(&printing, same(printed, line), line);
    }
    require(assembling, hexes.count / 4, 0.998);
    require(printing, hexes.count / 4, 0.998);
    LW_LIST_FREE(hexes);
    LW_LIST_FREE(lines);
    LW_LIST_FREE(again);
}

static void random_instructions_in_wave32(void **state) {
    (void)state;
    check_sample(32, 10);
}

static void random_instructions_in_wave64(void **state) {
    (void)state;
    check_sample(64, 4);
}

/* A line for this form, or NULL if chance gives none. */
static const char *random_line(uint64_t *seed, size_t form) {
    const char *line = NULL;
    uint32_t size;
    for (unsigned tries = 0; !line && tries < 50; tries++)
        line = disassemble_hex(32, random_encoding(seed, 32, form), &size);
    return line;
}

static const char *pick(uint64_t *seed, const char *choices) {
    const char *at = choices + random_below(seed, (uint32_t)strlen(choices));
    while (at > choices && at[-1] != ' ')
        at--;
    return format_text("%.*s", (int)strcspn(at, " "), at);
}

static const char *replace(const char *line, const char *start, const char *end, const char *with) {
    return format_text("%.*s%s%s", (int)(start - line), line, with, end);
}

static const char *without(const char *line, const char *part) {
    for (const char *at; (at = strstr(line, part));)
        line = replace(line, at, at + strlen(part), "");
    return line;
}

static const char *damage(uint64_t *seed, const char *line) {
    static const char operands[] =
        "v0 v127 v128 v255 v1.l v200.h v[2:3] v[3:4] v[4:7] s0 s1 s105 s[2:3] s[3:4] s[4:7] s[2:5] "
        "ttmp1 vcc vcc_lo vcc_hi exec exec_lo m0 null [s2,s3] -v1 |v1| -|s1| abs(v1.h) 0 64 65 -16 "
        "-17 0xffff -32768 0x3c00 0x3f80 0x3f800000 0x3ff00000 0xffffffff 0x100000000 -0.0 1.0 0.1 "
        "0.15915494 70000.0 1e-7 1e40 neg(1) abs(-2.0) -|0.1| neg(0x1234)";
    static const char modifiers[] =
        "clamp mul:2 op_sel:[1,0] op_sel:[0,0,1] op_sel_hi:[0,1] neg_lo:[1,0,1] glc slc gds tfe "
        "d16 "
        "a16 offen offset:8 offset:-8 offset1:255 row_shl:1 dpp8:[0,1,2,3,4,5,6,7] fi:1 done";
    if (random_below(seed, 2))
        line = without(without(without(line, "_e32"), "_e64"), "_dpp");
    const char *start = strchrnul(line + random_below(seed, (uint32_t)strlen(line)), ' ');
    const char *end = *start ? strchrnul(start + 1, ' ') : start;
    bool at_operand = start[-1] == ',' || start == strchr(line, ' ');
    switch (random_below(seed, at_operand ? 8 : 3)) {
    case 0: return without(without(line, ".l"), ".h");
    case 1: return replace(line, start, end, "");
    case 2: return format_text("%s %s", line, pick(seed, modifiers));
    default:
        return replace(line, start, end,
                       format_text(" %s%s", pick(seed, operands), end[-1] == ',' ? "," : ""));
    }
}

/* The few that differ are lines that LLVM takes only by cutting a value short or by reading a
 * modifier as a symbol, and spellings that only lanewise takes. */
static void damaged_lines_fare_alike(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    texts lines = {0};
    for (size_t form = 1; form < form_count(); form++) {
        const char *line = random_line(&seed, form);
        for (unsigned i = 0; line && i < 5; i++)
            LW_PUSH(lines, damage(&seed, line));
    }
    texts theirs = llvm_assemble(32, lines);
    score accepting = {.what = "accepting"};
    score refusing = {.what = "refusing"};
    for (size_t i = 0; i < lines.count; i++) {
        assembled ours = assemble_line(32, lines.items[i]);
        if (ours.hex && theirs.items[i] && !ours.encoded.fixup.kind &&
            !same(ours.hex, theirs.items[i]))
            fail_msg("`%s` is %s, not %s", lines.items[i], theirs.items[i], ours.hex);
        tally(theirs.items[i] ? &accepting : &refusing, !ours.hex == !theirs.items[i],
              lines.items[i]);
    }
    require(accepting, 2000, 0.99);
    require(refusing, 2000, 0.99);
    LW_LIST_FREE(lines);
    LW_LIST_FREE(theirs);
}

static const char *line_for_row(uint64_t *seed, const lw_amd_row *row) {
    const uint16_t *forms = row->forms[LW_AMD_RDNA3];
    for (unsigned tries = 0; tries < 1000; tries++) {
        const char *line =
            random_line(seed, forms[LW_AMD_SHORT] ? forms[LW_AMD_SHORT] : forms[LW_AMD_LONG]);
        size_t length = strlen(row->opcode.mnemonic);
        if (line && strncmp(line, row->opcode.mnemonic, length) == 0 &&
            (!line[length] || line[length] == ' ' || strncmp(line + length, "_e32", 4) == 0))
            return line + length;
    }
    fail_msg("`%s` is never printed", row->opcode.mnemonic);
    return "";
}

static void every_mnemonic_and_alias_is_llvms(void **state) {
    (void)state;
    uint64_t seed = 3;
    texts lines = {0};
    for (const lw_amd_spelling *next = lw_amd_spellings; next < lw_amd_spellings + LW_AMD_SPELLINGS;
         next++) {
        const lw_amd_row *row = &lw_amd_rows[next->row];
        for (unsigned i = 0; i < 3 && next->length && !(row->flags & LW_AMD_SECOND_ONLY); i++)
            LW_PUSH(lines, format_text("%s%s", &lw_amd_spelling_text[next->text],
                                       line_for_row(&seed, row)));
    }
    texts theirs = llvm_assemble(32, lines);
    for (size_t first = 0; first < lines.count; first += 3) {
        bool agreed = false;
        for (size_t i = first; i < first + 3; i++)
            agreed |= same(assemble_line(32, lines.items[i]).hex, theirs.items[i]);
        if (!agreed)
            fail_msg("LLVM differs on `%s`", lines.items[first]);
    }
    LW_LIST_FREE(lines);
    LW_LIST_FREE(theirs);
}

/* Each prefix ends its own allocation, so that a sanitizer sees any step past it. */
static void lines_cut_short_are_safe(void **state) {
    (void)state;
    uint64_t seed = first_seed();
    size_t refused = 0;
    for (size_t form = 1; form < form_count(); form += 3) {
        const char *line = random_line(&seed, form);
        for (size_t length = 0; line && line[length]; length++) {
            char *prefix = strndup(line, length);
            refused += length >= strcspn(line, " ") && !assemble_line(32, prefix).hex;
            free(prefix);
        }
    }
    assert_true(refused > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_instructions_in_wave32),
        cmocka_unit_test(random_instructions_in_wave64),
        cmocka_unit_test(damaged_lines_fare_alike),
        cmocka_unit_test(every_mnemonic_and_alias_is_llvms),
        cmocka_unit_test(lines_cut_short_are_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
