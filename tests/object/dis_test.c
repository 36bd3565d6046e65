/* Listings assemble to the same bytes, with either assembler, and are safe to edit. */
#include "objects.h"

#include "base/bits.h"

#define LOADED ".note .rodata .text .data.rel.ro .got .data .bss"

static void assert_round_trip(const char *path, bool linked, const char *llvm_options,
                              const char *sections) {
    run_ok("lanewise dis %s -o again.s", path);
    run_ok("lanewise as %s again.s -o ours.o", linked ? "" : "-c");
    assert_same_sections(path, "ours.o", sections);
    assert_same_output("cat again.s", "lanewise dis ours.o");
    run_ok(LLVM_MC " -mattr=+real-true16%s again.s -o llvm.o", llvm_options);
    if (linked)
        run_ok("ld.lld-22 -shared llvm.o -o llvm.o");
    assert_same_sections(path, "llvm.o", sections);
}

static void compiled_objects_come_back(void **state) {
    (void)state;
    compile_tables("", "tables.o");
    assert_round_trip("tables.o", true, "", LOADED);
    const char *text = lw_bytes_text((lw_bytes[]){read_bytes("again.s")});
    assert_contains(text, "triple@rel32@lo+4");
    assert_contains(text, "tables@rel32@hi+12");
    assert_contains(text, "bias@gotpcrel32@lo+4");
    assert_contains(text, ".quad countdown+4");
    assert_contains(text, ".amdhsa_kernel look_up");

    compile_tables("-O0 -mwavefrontsize64 -mcode-object-version=4", "tables.o");
    assert_round_trip("tables.o", true, ",+wavefrontsize64", LOADED);

    compile_tables("-c", "tables.o");
    assert_round_trip("tables.o", false, "", ".note .rodata .text .data.rel.ro .data .bss");
    run_ok("ld.lld-22 -shared tables.o -o first.hsaco && ld.lld-22 -shared ours.o -o second.hsaco");
    assert_same_sections("first.hsaco", "second.hsaco", LOADED);
}

static void awkward_sources_come_back(void **state) {
    (void)state;
    run_ok(LLVM_MC " '%s' -o awkward.o", SAMPLE("awkward.s"));
    assert_round_trip("awkward.o", false, "", ".text .rodata .data");
    const char *text = run_ok("lanewise dis awkward.o").out;
    assert_contains(text, "s_cbranch_scc1 1000\n    s_branch \"two words\"");
    assert_contains(text, "s_add_u32 s0, (.L");
    assert_contains(text, ")>>32");
    assert_contains(text, "s_add_i32 s6, (.L");
    assert_contains(text, "inline_data:\n    .long 0xbfb00000");
    assert_contains(text, ".quad entry-.+16");
    run_ok("lanewise as '%s' -o awkward.hsaco", SAMPLE("awkward.s"));
    run_ok("lanewise dis awkward.hsaco | lanewise as - -o again.hsaco");
    assert_same_sections("awkward.hsaco", "again.hsaco", ".text .rodata .data .rela.dyn");
}

static void an_inserted_instruction_changes_no_result(void **state) {
    (void)state;
    const char *const run = "--kernel look_up --threads 8 --arg out=i32x8 --arg n=i32:3 "
                            "--expect out=i32x8:1009,1027,1015,1036,1030,1060,1069,1123";
    const char *const builds[] = {"", "-O0", "-Wl,--strip-all"};
    for (size_t i = 0; i < LW_COUNT(builds); i++) {
        compile_tables(builds[i], "tables.hsaco");
        run_ok("lanewise run tables.hsaco %s", run);
        run_ok("lanewise dis tables.hsaco | sed 's/^ *s_getpc_b64/s_nop 0\\n&/' > edited.s");
        run_ok("lanewise run edited.s %s", run);
        run_ok("lanewise as edited.s -o edited.hsaco && lanewise run edited.hsaco %s", run);
    }
}

static void any_bytes_come_back(void **state) {
    (void)state;
    uint64_t seed = 5;
    uint8_t bytes[40003];
    for (size_t i = 0; i + 4 <= sizeof bytes; i += 4) {
        uint32_t word = (uint32_t)random_next(&seed), choice = random_below(&seed, 16);
        uint32_t branch = 0xbfa00000 | (uint16_t)(random_below(&seed, 64) - 32);
        lw_store32(bytes + i, choice ? word : branch);
    }
    memset(bytes + sizeof bytes - 3, 7, 3);
    write_bytes("random.bin", bytes, sizeof bytes);
    const char *const options[] = {"", "--wave64", "--plain"};
    for (size_t i = 0; i < LW_COUNT(options); i++) {
        run_ok("lanewise dis --raw --target gfx1100 %s random.bin -o random.s", options[i]);
        run_ok("lanewise as --raw %s random.s -o again.bin && cmp random.bin again.bin",
               i == 2 ? "--target gfx1100" : "");
        run_ok(LLVM_MC " -mattr=+real-true16%s random.s -o again.o && llvm-objcopy-22 -O binary "
                       "-j .text again.o again.bin && cmp random.bin again.bin",
               i == 1 ? ",+wavefrontsize64" : "");
    }
}

static void plain_text_is_llvms(void **state) {
    (void)state;
    const char *const builds[] = {"", "-c"};
    for (size_t i = 0; i < LW_COUNT(builds); i++) {
        compile_tables(builds[i], "tables.o");
        assert_same_output("lanewise dis --plain tables.o",
                           "llvm-objdump-22 -d --mattr=+real-true16 tables.o | "
                           "sed -n 's/^\\t\\(.*[^ ]\\) *\\/\\/.*/\\1/p'");
    }
}

static void each_kernel_has_its_own_wave_size(void **state) {
    (void)state;
    const char *const masks[] = {"vcc_lo", "vcc"};
    for (int i = 0; i < 2; i++) {
        write_text("k.s", format_text(".target gfx1100, wave%d\n.kernel k%d\n"
                                      "v_cmp_eq_u32 %s, v0, v0\ns_endpgm\n",
                                      32 << i, i, masks[i]));
        run_ok("lanewise as -c k.s -o k%d.o", i);
    }
    run_ok("ld.lld-22 -shared k0.o k1.o -o both.hsaco && lanewise dis both.hsaco -o both.s");
    const char *text = run_ok("cat both.s").out;
    assert_contains(text, "k0:\n    v_cmp_eq_u32_e32 vcc_lo,");
    assert_contains(text, "k1:\n    v_cmp_eq_u32_e32 vcc,");
    run_ok("lanewise as both.s -o again.hsaco");
    assert_same_output("lanewise dis --plain both.hsaco", "lanewise dis --plain again.hsaco");
    run_ok("lanewise run again.hsaco --kernel k1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_objects_come_back),
        cmocka_unit_test(awkward_sources_come_back),
        cmocka_unit_test(an_inserted_instruction_changes_no_result),
        cmocka_unit_test(any_bytes_come_back),
        cmocka_unit_test(plain_text_is_llvms),
        cmocka_unit_test(each_kernel_has_its_own_wave_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
