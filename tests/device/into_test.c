/* `as --into`, on programs whose HIP runtime only prints the code that they register. */
#include "support/support.h"

static const char runtime[] =
    "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n"
    "void *__hipRegisterFatBinary(const char *const *wrapper) {\n"
    "    const char *bundle = wrapper[1], *entry = bundle + 32;\n"
    "    uint64_t field[3];\n"
    "    for (;; entry += 24 + field[2]) {\n"
    "        memcpy(field, entry, sizeof field);\n"
    "        if (field[1]) break;\n"
    "    }\n"
    "    fwrite(bundle + field[0], 1, field[1], stdout);\n"
    "    return stdout;\n"
    "}\n"
    "void __hipRegisterFunction(void) {}\nvoid __hipUnregisterFatBinary(void) {}\n"
    "void __hipPopCallConfiguration(void) {}\nvoid hipLaunchKernel(void) {}\n"
    "int main(void) { return 0; }\n";

static int compile_parts(void **state) {
    (void)state;
    write_text("runtime.c", runtime);
    write_text("part.hip",
               "struct dim3 { unsigned x, y, z; };\n"
               "extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **,"
               " unsigned long, void *);\n"
               "extern \"C\" __attribute__((global)) void NAME(int *p) { *p = 0x1234; }\n");
    run_ok("for name in first second; do clang-22 -x hip --offload-arch=gfx1100 -nogpuinc "
           "-nogpulib --no-offload-new-driver -O2 -fPIC -DNAME=$name -c part.hip -o $name.o "
           "|| exit; done; cc -c -fPIC runtime.c");
    return 0;
}

static void the_program_registers_the_new_code(void **state) {
    (void)state;
    static const char *const links[] = {"-pie", "-no-pie", "-pie -Wl,-z,pack-relative-relocs"};
    for (size_t i = 0; i < LW_COUNT(links); i++) {
        run_ok("cc %s first.o second.o runtime.o -o program", links[i]);
        run_ok(
            "for n in 1 2; do lanewise dis program --target gfx1100@$n |"
            " sed s/0x1234/0x4321/ > $n.s; printf '.text\\n.fill 5000, 4, 0xbf800000\\n' >> $n.s;"
            " lanewise as $n.s || exit; done");
        run_ok("lanewise as 1.s --into program -o half && lanewise as 2.s --into half -o whole");
        run_ok("./whole > registered && cat 1.hsaco 2.hsaco | cmp - registered");
        assert_contains(run_ok("lanewise dis half --target gfx1100@1").out, "0x4321");
        assert_contains(run_ok("lanewise dis half --target gfx1100@2").out, "0x1234");
    }
}

static void assert_refused(const char *arguments, const char *message) {
    command_result result = run_command("lanewise as other.s %s", arguments);
    assert_contains(result.err, message);
    assert_int_equal(result.status, 2);
    run_ok("test ! -e out");
}

static void what_does_not_match_is_refused(void **state) {
    (void)state;
    write_text("other.s", ".target gfx1100\n.kernel first\ns_endpgm\n");
    run_ok("cc first.o runtime.o -o one && cc second.o runtime.o -o two && cc runtime.o -o none");
    assert_refused("--into two -o out", "none of its code objects");
    assert_refused("--into one -o out --target gfx1101", "none of its code objects for gfx1101");
    assert_refused("--into none -o out", "not a linked HIP program");
    assert_refused("--into runtime.c -o out", "not a linked HIP program");
    assert_refused("--into first.o -o out", "not a linked HIP program");
    assert_refused("--into one", "needs -o");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_registers_the_new_code),
        cmocka_unit_test(what_does_not_match_is_refused),
    };
    return cmocka_run_group_tests(tests, compile_parts, NULL);
}
