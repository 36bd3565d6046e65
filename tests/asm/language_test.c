/* The source language, judged by llvm-mc. */
#include <inttypes.h>

#include "asm/judge.h"

static void a_file_agrees_and_so_does_its_expansion(void **path) {
    lw_bytes source = read_bytes(*path);
    assert_agrees(lw_bytes_text(&source));
    run_ok("lanewise as -S --target gfx1100 agree.s -o flat.s && " LLVM_MC " flat.s -o flat.o");
    assert_same_objects("ours.o", "flat.o", false);
}

static void crlf_and_a_byte_order_mark_change_nothing(void **path) {
    run_ok("{ printf '\\357\\273\\277'; sed 's/$/\\r/' '%s'; } > dos.s", (const char *)*path);
    run_ok("lanewise as -c --target gfx1100 dos.s -o dos.o");
    run_ok("lanewise as -c --target gfx1100 '%s' -o unix.o", (const char *)*path);
    assert_same_objects("dos.o", "unix.o", false);
}

static const char *pick(uint64_t *seed, const char *const *choices, size_t count) {
    return choices[random_below(seed, (uint32_t)count)];
}

static void add_expression(uint64_t *seed, int depth, bool later, lw_bytes *out);

static void add_operand(uint64_t *seed, int depth, bool later, lw_bytes *out) {
    static const char *const signs[] = {"", "", "", "", "-", "~", "!", "+", "- ", "-~"};
    static const char *const names[] = {"early", "'x'", "(b - a)", "late", "(d - c)"};
    lw_bytes_puts(out, pick(seed, signs, LW_COUNT(signs)));
    uint64_t number = random_next(seed) >> random_below(seed, 64);
    switch (random_below(seed, depth ? 8 : 5)) {
    case 0: lw_bytes_printf(out, "%u", random_below(seed, 4)); break;
    case 1: lw_bytes_printf(out, "%" PRIu64, number); break;
    case 2: lw_bytes_printf(out, "0x%" PRIx64, number); break;
    case 3: lw_bytes_printf(out, "0%" PRIo64, number); break;
    case 4: lw_bytes_puts(out, pick(seed, names, later ? 5 : 3)); break;
    case 5:
        lw_bytes_puts(out, number & 1 ? "(max(" : "(or(");
        add_expression(seed, depth - 1, later, out);
        lw_bytes_puts(out, ", ");
        add_expression(seed, depth - 1, later, out);
        lw_bytes_puts(out, "))");
        break;
    default:
        lw_bytes_puts(out, "(");
        add_expression(seed, depth - 1, later, out);
        lw_bytes_puts(out, ")");
    }
}

/* Divisors and shift counts are kept to those whose results llvm-mc defines. */
static void add_expression(uint64_t *seed, int depth, bool later, lw_bytes *out) {
    static const char *const operators[] = {
        "+", "-", "*", "&", "|", "^", "!", "==", "!=", "<>", "<", "<=", ">", ">=", "&&", "||"};
    static const char *const guarded[] = {"/", "%", "/ -", "% -", "<<", ">>"};
    add_operand(seed, depth, later, out);
    for (uint32_t count = random_below(seed, 5); count--;) {
        if (random_below(seed, 4) == 0) {
            lw_bytes_printf(out, "%s", pick(seed, guarded, LW_COUNT(guarded)));
            lw_bytes_printf(out, "%u", 2 + random_below(seed, 62));
        } else {
            lw_bytes_printf(out, " %s ", pick(seed, operators, LW_COUNT(operators)));
            add_operand(seed, depth, later, out);
        }
    }
}

static void random_expressions_agree(void **state) {
    (void)state;
    uint64_t seed = 1;
    lw_bytes source = {0};
    lw_bytes_puts(&source, ".data\nearly = -77\na: .zero 24\nb:\n");
    for (int i = 0; i < 4000; i++) {
        lw_bytes_puts(&source, ".quad ");
        add_expression(&seed, 2, i % 2, &source);
        lw_bytes_puts(&source, "\n");
    }
    lw_bytes_puts(&source, "c: .zero 8\nd:\nlate = 0x123456789\n");
    assert_agrees(lw_bytes_text(&source));
    lw_bytes_free(&source);
}

static void random_macro_arguments_split_alike(void **state) {
    static const char *const pieces[] = {
        "a", "v1", "12", ".x", "0x1f", "(1, 2)", "( a b )", "\"s, t\"", "[3]", ":", "+", "-",
        "*", "<<", "|",  "&",  "~",    "!=",     "%",       " ",        " ",   " ", ",", ", "};
    (void)state;
    uint64_t seed = 2;
    lw_bytes source = {0};
    lw_bytes_puts(&source, ".data\n.macro m p q=Q r s t u w x y z\n"
                           ".ascii \"{\\p}{\\q}{\\r}{\\s}{\\t}{\\u}{\\w}{\\x}{\\y}{\\z}\"\n"
                           ".balign 16\n.endm\n");
    for (int i = 0; i < 3000; i++) {
        lw_bytes_puts(&source, "m a");
        for (uint32_t count = random_below(&seed, 10); count--;)
            lw_bytes_puts(&source, pick(&seed, pieces, LW_COUNT(pieces)));
        lw_bytes_puts(&source, "\n");
    }
    assert_agrees(lw_bytes_text(&source));
    lw_bytes_free(&source);
}

static void both_refuse(void **state) {
    static const char *const sources[] = {
        ".byte 256",
        ".short -32769",
        ".long 1.5",
        ".long 08",
        ".quad 0x10000000000000000",
        ".quad 1/0",
        ".ascii \"\\q\"",
        ".ascii \"open",
        ".balign 3",
        ".org 8\n.org 4",
        "a:\na:",
        "a:\na = 1",
        "a = 1\n.equiv a, 2",
        "a = a + 1",
        ".if later\n.endif\nlater = 1",
        ".if 1",
        ".else",
        ".endr",
        ".rept -1\n.endr",
        ".macro m",
        ".macro m a, a\n.endm",
        ".macro m a:req\n.endm\nm",
        ".macro m a\n.endm\nm 1, 2",
        ".macro m a\n.endm\nm b=1",
        ".macro m\n.endm\n.macro m\n.endm",
        ".purgem m",
        ".popsection",
        ".bss\n.byte 1",
        "s_branch 1b",
        "s_branch 1f",
        "s_branch .Lnowhere",
        "s_branch far\n.zero 131072\nfar:",
        "a:\n.data\nb:\n.rodata\n.long a - b",
        "a: .long a * 2",
        ".loc 1 1",
        "s_nop 0 /* open",
    };
    (void)state;
    for (size_t i = 0; i < LW_COUNT(sources); i++) {
        assert_contains(findings_for(sources[i], NULL, LW_KERNEL_ERROR), "[syntax]");
        write_text("bad.s", format_text("%s\n", sources[i]));
        if (run_command(LLVM_MC " bad.s -o bad.o").status != 1)
            fail_msg("llvm-mc does not refuse\n%s", sources[i]);
    }
}

static void files_are_included_from_each_directory(void **state) {
    (void)state;
    run_ok("mkdir -p lib src");
    write_text("lib/values.inc", ".macro put x\n.long \\x + GIVEN\n.endm\n.include \"deep.inc\"");
    write_text("deep.inc", "deep = 5");
    write_text("lib/blob.bin", "0123456789");
    write_text("src/main.s", ".include \"values.inc\"\n.data\nput deep\n"
                             ".incbin \"blob.bin\"\n.incbin \"blob.bin\", 2, 3\n");
    run_ok("lanewise as -c --target gfx1100 -I lib --defsym GIVEN=0x10 src/main.s -o ours.o");
    run_ok(LLVM_MC " -I lib --defsym GIVEN=0x10 src/main.s -o theirs.o");
    assert_same_objects("ours.o", "theirs.o", false);
    run_ok("cp src/main.s lib && lanewise as -c --target gfx1100 --defsym GIVEN=16 lib/main.s");
    assert_same_objects("main.o", "theirs.o", false);
}

/* llvm-mc leaves a relocation here that no linker accepts. */
static void a_later_constant_is_a_literal(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly("s_mov_b32 s0, later + 1\nlater = 4");
    assert_memory_equal(program->sections.items[0].bytes.data, "\xff\x00\x80\xbe\5\0\0\0", 8);
    assert_int_equal(program->sections.items[0].relocations.count, 0);
    lw_program_destroy(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_expressions_agree),
        cmocka_unit_test(random_macro_arguments_split_alike),
        cmocka_unit_test(both_refuse),
        cmocka_unit_test(files_are_included_from_each_directory),
        cmocka_unit_test(a_later_constant_is_a_literal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           test_each_file("tests/asm/language/*.s", a_file_agrees_and_so_does_its_expansion) +
           test_each_file("tests/asm/language/*.s", crlf_and_a_byte_order_mark_change_nothing);
}
