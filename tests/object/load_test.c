/* Reading what clang and its bundler write. */
#include "objects.h"

#include <zlib.h>

#include "base/bits.h"
#include "base/report.h"
#include "object/link.h"
#include "object/places.h"

static const lw_kernel *kernel_named(const lw_program *program, const char *name) {
    const lw_kernel *kernel = NULL;
    lw_report *report = lw_report_create();
    assert_int_equal(lw_program_find_kernel(program, name, report, &kernel), LW_OK);
    lw_report_destroy(report);
    return kernel;
}

static void assert_parameter(const lw_kernel *kernel, size_t index, lw_parameter wanted) {
    const lw_parameter *parameter = &kernel->parameters.items[index];
    assert_string_equal(parameter->name, wanted.name);
    assert_int_equal(parameter->kind, wanted.kind);
    assert_int_equal(parameter->type, wanted.type);
    assert_int_equal(parameter->offset, wanted.offset);
    assert_int_equal(parameter->size, wanted.size);
    assert_int_equal(parameter->alignment, wanted.alignment);
}

static bool has_hidden(const lw_kernel *kernel, lw_hidden_kind kind, uint32_t axis) {
    for (size_t i = 0; i < kernel->hidden.count; i++)
        if (kernel->hidden.items[i].kind == kind && kernel->hidden.items[i].axis == axis)
            return true;
    return false;
}

static void kernels_are_described_in_every_version(void **state) {
    (void)state;
    for (uint32_t version = 4; version <= 6; version++) {
        compile_tables(format_text("-mcode-object-version=%u %s", version,
                                   version == 5 ? "-c -mwavefrontsize64" : ""),
                       "tables.o");
        lw_program *program = load_program("tables.o", NULL);
        assert_int_equal(program->object_version, version);
        assert_int_equal(program->kernels.count, 2);
        const lw_kernel *look_up = kernel_named(program, "look_up");
        const lw_kernel *spread = kernel_named(program, "spread");
        assert_int_equal(look_up->required_threads[0], 8);
        assert_int_equal(look_up->wave_size, version == 5 ? 64 : 32);
        assert_int_equal(spread->parameters.count, 3);
        assert_parameter(spread, 0, (lw_parameter){"out", LW_ARGUMENT_BUFFER, LW_TYPE_U8, 0, 8, 0});
        assert_parameter(spread, 1,
                         (lw_parameter){"tile", LW_ARGUMENT_SHARED, LW_TYPE_F32, 8, 4, 16});
        assert_parameter(spread, 2,
                         (lw_parameter){"scale", LW_ARGUMENT_VALUE, LW_TYPE_F64, 16, 8, 0});
        assert_true(spread->private_bytes >= 32);
        assert_int_equal(has_hidden(spread, LW_HIDDEN_GROUP_SIZE, 1), version > 4);
        uint32_t code = lw_program_find_symbol(program, lw_span_of("spread"));
        assert_int_equal(spread->offset, program->symbols.items[code].offset);
        lw_program_destroy(program);
    }
}

static uint64_t address_of(const lw_program *program, const char *name) {
    uint32_t index = lw_program_find_symbol(program, lw_span_of(name));
    assert_int_not_equal(index, LW_UNDEFINED);
    return lw_symbol_address(program, &program->symbols.items[index], 0);
}

static void pointers_and_lines_follow_the_image(void **state) {
    (void)state;
    const uint64_t base = UINT64_C(0x7f1200000000);
    const char *const options[] = {"-g", "-g -c", "-gdwarf-4"};
    for (size_t i = 0; i < LW_COUNT(options); i++) {
        compile_tables(options[i], "tables.o");
        lw_program *program = load_program("tables.o", NULL);
        lw_report *report = lw_report_create();
        assert_int_equal(lw_program_link(program, report), LW_OK);
        uint8_t *image = lw_allocate(program->image_size, 1);
        lw_program_place(program, base, image);
        const uint8_t *tables = image + address_of(program, "tables");
        assert_int_equal(lw_load64(tables), base + address_of(program, "fibonacci"));
        assert_int_equal(lw_load32(image + (lw_load64(tables + 8) - base)), 8);
        const lw_section *got = &program->sections.items[lw_program_find_section(program, ".got")];
        assert_int_equal(lw_load32(image + (lw_load64(image + got->address) - base)), 1000);

        lw_arena arena = {0};
        lw_place place = lw_program_code_place(program, address_of(program, "triple") + 4, &arena);
        assert_string_equal(place.symbol, "triple");
        assert_int_equal(place.offset, 4);
        assert_int_equal(place.line, 9);
        assert_string_equal(place.text, "    return fibonacci[i & 7] * 3;");
        lw_arena_free(&arena);
        free(image);
        lw_report_destroy(report);
        lw_program_destroy(program);
    }
}

static void assert_holds(const char *path, const char *target, const char *chip,
                         const char *kernel) {
    lw_program *program = load_program(path, target);
    assert_string_equal(lw_program_target(program), chip);
    assert_string_equal(kernel_named(program, NULL)->name, kernel);
    lw_program_destroy(program);
}

static void assert_refused(const char *arguments, int status, const char *message) {
    command_result result = run_command("lanewise dis %s", arguments);
    assert_int_equal(result.status, status);
    assert_string_equal(result.out, "");
    assert_contains(result.err, message);
}

static void a_target_picks_from_a_hip_library(void **state) {
    (void)state;
    compile_hip("one", "--offload-arch=gfx1100 --offload-arch=gfx1101 --offload-arch=gfx90a",
                "1.o");
    compile_hip("two", "--offload-arch=gfx1100 --offload-arch=gfx11-generic --offload-compress",
                "2.o");
    run_ok("ld.lld-22 -shared 1.o 2.o -o both.so");
    assert_holds("both.so", "gfx1101", "gfx1101", "one");
    assert_holds("both.so", "gfx1100@1", "gfx1100", "one");
    assert_holds("both.so", "gfx1100@2", "gfx1100", "two");
    assert_holds("both.so", "gfx1102", "gfx11-generic", "two");
    assert_refused("1.o", 2, "gfx1100, gfx1101, gfx90a");
    assert_refused("1.o --target gfx1102", 2, "no code for gfx1102");
    assert_refused("both.so --target gfx1100", 2, "gfx1100@1 to gfx1100@2");
    assert_refused("both.so --target gfx1100@3", 2, "no gfx1100@3");
    assert_refused("both.so --target gfx1100@x", 2, "a number");
    assert_refused("both.so --target gfx90a", 3, "gfx90a");
}

/* Debian's bundler reads zlib's form, but writes only zstd's. */
static void compress_with_zlib(const char *path, const char *output) {
    enum { HEADER = 24 };
    lw_bytes plain = read_bytes(path);
    uLongf size = compressBound(plain.size);
    uint8_t *bytes = lw_allocate(HEADER + size, 1);
    assert_int_equal(compress(bytes + HEADER, &size, plain.data, plain.size), Z_OK);
    const uint32_t fields[] = {lw_load32("CCOB"), 2, (uint32_t)(HEADER + size),
                               (uint32_t)plain.size};
    memcpy(bytes, fields, sizeof fields);
    write_bytes(output, bytes, HEADER + size);
    free(bytes);
    assert_contains(run_ok("clang-offload-bundler-22 --list --type=o --input=%s", output).out,
                    "gfx1100");
}

static void bundles_are_read_in_each_form(void **state) {
    (void)state;
    write_text("k.s", ".text\nk: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n"
                      ".amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n");
    run_ok(LLVM_MC " k.s -o k.o");
    const char *const forms[] = {
        "clang-offload-bundler-22", "clang-offload-bundler-22 --compress",
        "COMPRESSED_BUNDLE_FORMAT_VERSION=2 clang-offload-bundler-22 --compress"};
    for (size_t i = 0; i < LW_COUNT(forms); i++) {
        run_ok("%s --type=o --input=/dev/null --input=k.o --output=k.bundle "
               "--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1100",
               forms[i]);
        assert_holds("k.bundle", NULL, "gfx1100", "k");
        if (i == 0)
            compress_with_zlib("k.bundle", "zlib.bundle");
    }
    assert_holds("zlib.bundle", NULL, "gfx1100", "k");
    run_ok("clang-offload-packager-22 -o k.package "
           "--image=file=k.o,triple=amdgcn-amd-amdhsa,arch=gfx1100,kind=hip");
    assert_holds("k.package", NULL, "gfx1100", "k");
}

static void what_cannot_be_read_is_named(void **state) {
    (void)state;
    run_ok(
        "echo s_endpgm | llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o m.o");
    assert_refused("m.o", 3, "gfx942");
    run_ok("echo s_endpgm | " LLVM_MC " | head -c 300 > cut.o");
    assert_refused("cut.o", 2, "damaged");
    assert_refused("/bin/sh", 2, "no AMD code object");
    assert_refused(write_text("text", "s_endpgm\n"), 2, "--raw");
    assert_refused("--raw text", 2, "--target");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_described_in_every_version),
        cmocka_unit_test(pointers_and_lines_follow_the_image),
        cmocka_unit_test(a_target_picks_from_a_hip_library),
        cmocka_unit_test(bundles_are_read_in_each_form),
        cmocka_unit_test(what_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
