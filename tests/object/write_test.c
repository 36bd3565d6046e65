/* What `as` writes, judged by LLVM's assembler, linker and readers. */
#include "objects.h"

#define TARGET ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
#define LOADED ".note .dynamic .rodata .text .data.rel.ro .got .data .bss"

/* Sorted, and without their numbers, which depend on the order in the file. */
static const char *dynamic_symbols(const char *path, const char *option) {
    return format_text("llvm-readelf-22 %s %s | awk '/GLOBAL/ { sub(/^[^:]*: */, \"\"); $6 = \"\"; "
                       "print }' | sort",
                       option, path);
}

static const char *line_rows(const char *path) {
    return format_text(
        "llvm-dwarfdump-22 --debug-line %s | awk '/^0x/ && !/end_seq/ "
        "{ row[$1] = $2 \" \" $3 \" \" $4 } END { for (a in row) print a, row[a] }' | sort",
        path);
}

static void a_loadable_object_is_what_the_linker_makes(void **state) {
    (void)state;
    compile_tables("-S", "tables.s");
    run_ok(LLVM_MC " tables.s -o llvm.o && ld.lld-22 -shared llvm.o -o llvm.hsaco");
    run_ok("lanewise as tables.s -o ours.hsaco");
    assert_well_formed("ours.hsaco");
    assert_same_sections("llvm.hsaco", "ours.hsaco", LOADED);
    assert_same_output(dynamic_symbols("llvm.hsaco", "--dyn-syms"),
                       dynamic_symbols("ours.hsaco", "--dyn-syms"));
    assert_same_output(dynamic_symbols("llvm.hsaco", "--hash-symbols"),
                       dynamic_symbols("ours.hsaco", "--hash-symbols"));
    assert_same_output("llvm-readelf-22 -r llvm.hsaco | cut -c 1-16,35-",
                       "llvm-readelf-22 -r ours.hsaco | cut -c 1-16,35-");
    assert_same_output(
        "llvm-readelf-22 -hl llvm.hsaco | grep -E 'ABI|Flags|DYN|NOTE|LOAD.* R [ E]'",
        "llvm-readelf-22 -hl ours.hsaco | grep -E 'ABI|Flags|DYN|NOTE|LOAD.* R [ E]'");

    run_ok("lanewise as -c tables.s -o ours.o && ld.lld-22 -shared ours.o -o linked.hsaco");
    assert_well_formed("ours.o");
    assert_same_sections("llvm.hsaco", "linked.hsaco", LOADED);
}

static void a_compilers_debug_information_is_kept(void **state) {
    (void)state;
    const char *const options[] = {"-S -g", "-S -gdwarf-4"};
    for (size_t i = 0; i < LW_COUNT(options); i++) {
        compile_tables(options[i], "tables.s");
        run_ok(LLVM_MC " tables.s -o llvm.o && ld.lld-22 -shared llvm.o -o llvm.hsaco");
        run_ok("lanewise as tables.s -o ours.hsaco && lanewise as -c tables.s -o ours.o");
        assert_well_formed("ours.hsaco");
        assert_well_formed("ours.o");
        assert_same_output(line_rows("llvm.hsaco"), line_rows("ours.hsaco"));
        assert_same_output("llvm-dwarfdump-22 --name triple llvm.hsaco | tail -n +2",
                           "llvm-dwarfdump-22 --name triple ours.hsaco | tail -n +2");
    }
}

static void source_lines_reach_other_tools_and_come_back(void **state) {
    (void)state;
    write_text("tail.s", "s_nop 2\n");
    write_text("k.s", ".target gfx1100\n.kernel k\n  s_nop 1\n.fill 40, 4, 0xbf800000\n"
                      "\n\n\n\n\n\n\n\n\n\n\n\n  s_nop 3\n.include \"tail.s\"\n"
                      ".section .text.more, \"ax\"\nmore: s_endpgm\n");
    const char *const options[] = {"", "-c"};
    for (size_t i = 0; i < LW_COUNT(options); i++) {
        run_ok("lanewise as %s k.s -o k.o", options[i]);
        assert_well_formed("k.o");
        const char *listing = run_ok("llvm-objdump-22 -d -l k.o").out;
        assert_contains(listing, "k.s:3\n\ts_nop 1");
        assert_contains(listing, "k.s:17\n\ts_nop 3");
        assert_contains(listing, "tail.s:1\n\ts_nop 2");
        assert_contains(listing, "k.s:20\n\ts_endpgm");

        lw_program *program = load_program("k.o", NULL);
        const lw_section *text = &program->sections.items[program->kernels.items[0].section];
        assert_int_equal(text->lines.items[0].line, 3);
        assert_int_equal(text->lines.items[0].column, 3);
        lw_program_destroy(program);
    }
}

static void only_addresses_can_be_left_to_the_loader(void **state) {
    (void)state;
    write_text("import.s",
               TARGET ".globl outside\n"
                      "s_add_u32 s0, s0, outside@gotpcrel32@lo+4\n"
                      "s_mov_b32 s0, inside@abs32@lo\n.data\ninside: .quad outside+8\n");
    run_ok("lanewise as import.s -o import.hsaco");
    assert_well_formed("import.hsaco");
    const char *tables = run_ok("llvm-readelf-22 -r --dyn-syms import.hsaco").out;
    assert_contains(tables, "outside + 8");
    assert_contains(tables, "outside + 0");
    assert_contains(tables, "R_AMDGPU_ABS32_LO");
    assert_contains(tables, "OBJECT  LOCAL");

    write_text("call.s", TARGET ".globl outside\ns_add_u32 s0, s0, outside@rel32@lo+4\n");
    command_result result = run_command("lanewise as call.s -o call.hsaco");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "call.s:3:1: error: `outside` is not defined");
    assert_contains(run_ok("lanewise as -c call.s -o call.o && llvm-readelf-22 -r call.o").out,
                    "outside + 4");
}

static void bare_code_has_its_own_distances_and_says_what_it_lacks(void **state) {
    (void)state;
    write_text("raw.s", TARGET ".globl f\ns_add_u32 s0, s0, f@rel32@lo+4\n"
                               "f: s_add_u32 s0, s0, table@rel32@lo+4\n.rodata\ntable: .long 1\n");
    assert_contains(run_ok("lanewise as --raw raw.s -o raw.bin").err, "warning: bare code");
    const uint32_t wanted[] = {0x8000ff00, 8, 0x8000ff00, 0};
    lw_bytes bytes = read_bytes("raw.bin");
    assert_int_equal(bytes.size, sizeof wanted);
    assert_memory_equal(bytes.data, wanted, sizeof wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loadable_object_is_what_the_linker_makes),
        cmocka_unit_test(a_compilers_debug_information_is_kept),
        cmocka_unit_test(source_lines_reach_other_tools_and_come_back),
        cmocka_unit_test(only_addresses_can_be_left_to_the_loader),
        cmocka_unit_test(bare_code_has_its_own_distances_and_says_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
