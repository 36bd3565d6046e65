/* What needs RADV: `--device vulkan`, `as --pipeline-cache`, and SPIR-V. */
#include "device/amd/protocol.h"
#include "device/amd/vulkan/radv_cache.h"
#include "device/paths.h"

#define EXAMPLES "'" SOURCE_DIR "/examples'"

static void compile(const char *path, const char *options) {
    run_ok("glslangValidator -V %s '%s/%s' -o shader.spv", options, SOURCE_DIR, path);
}

static void compile_text(const char *text) {
    write_text("shader.comp", format_text("#version 450\n%s", text));
    run_ok("glslangValidator -V shader.comp -o shader.spv");
}

static void each_failed_call_exits_cleanly(void **state) {
    (void)state;
    assert_in_range(fail_each_call("vulkan"), 20, 1000);
}

/* The last value of each compute register before the kernel, from the virtual GPU's trace. */
static void write_registers(const char *options, const char *device) {
    command_result result = on_vgpu("--trace", format_text("run %s --device %s", options, device));
    assert_int_equal(result.status, 0);
    write_text("trace", result.err);
    run_ok("awk '/ COMPUTE_/ { now[$3] = $5 } /initiator/ { now[\"DISPATCH\"] = $3 $5 }"
           " END { for (name in now) print name, now[name] }' trace | sort > %s",
           device);
}

static unsigned long register_value(const char *device, const char *name) {
    return strtoul(run_ok("grep '^%s ' %s | cut -d' ' -f2", name, device).out, NULL, 16);
}

/* docs/devices.md explains those that are left out. */
static void our_registers_agree_with_radvs(void **state) {
    (void)state;
    static const char *const launches[] = {EXAMPLES "/saxpy.s", EXAMPLES "/matmul.s",
                                           "'" SOURCE_DIR
                                           "/tests/opencl/kernels/private_arrays.cl' --wave64"};
    const unsigned long user_sgprs = lw_in_field(UINT32_MAX, LW_RSRC2_USER_SGPR);
    const unsigned long wave_size = lw_in_field(UINT32_MAX, LW_TMPRING_WAVESIZE);
    for (size_t i = 0; i < LW_COUNT(launches); i++) {
        write_registers(launches[i], "drm");
        write_registers(launches[i], "vulkan");
        run_ok("grep -q DISPATCH drm && grep -q RSRC1 vulkan");
        assert_string_equal(
            run_command("diff drm vulkan | grep '^[<>]' | grep -Ev "
                        "'PGM_LO|PGM_HI|SCRATCH_BASE|USER_DATA|RSRC2|TMPRING|TUNNEL'")
                .out,
            "");
        assert_int_equal(register_value("drm", "COMPUTE_PGM_RSRC2") & ~user_sgprs,
                         register_value("vulkan", "COMPUTE_PGM_RSRC2") & ~user_sgprs);
        if (register_value("drm", "COMPUTE_TMPRING_SIZE"))
            assert_int_equal(register_value("drm", "COMPUTE_TMPRING_SIZE") & wave_size,
                             register_value("vulkan", "COMPUTE_TMPRING_SIZE") & wave_size);
    }
}

static lw_bytes make_cache(void) {
    assert_int_equal(on_vgpu("", "as " EXAMPLES "/saxpy.s --pipeline-cache --threads 64").status,
                     0);
    return read_bytes("saxpy.cache");
}

static void another_program_runs_the_cache(void **state) {
    (void)state;
    const char *command = "lanewise vgpu -- '" BUILD_DIR "/tests/vulkan_saxpy'";
    lw_bytes cache = make_cache();
    run_ok("spirv-val --target-env vulkan1.2 saxpy.cache.spv");
    assert_string_equal(run_ok("%s saxpy.cache saxpy.cache.spv", command).out,
                        "y = 1 3 5 ... 511\n");
    cache.data[16] ^= 1; /* the driver's identity */
    write_bytes("foreign.cache", cache.data, cache.size);
    assert_fails(run_command("%s foreign.cache saxpy.cache.spv", command), 1, "another card");
}

static void an_unknown_layout_is_refused(void **state) {
    (void)state;
    lw_bytes cache = make_cache(), shifted = {0};
    lw_bytes_append(&shifted, cache.data, 0x100);
    lw_bytes_fill(&shifted, 0, 8);
    lw_bytes_append(&shifted, cache.data + 0x100, cache.size - 0x100);
    lw_report *report = lw_report_create();
    lw_radv_shader shader;
    assert_int_equal(lw_radv_read(&shifted, report, &shader), LW_UNSUPPORTED);
    lw_report_destroy(report);
    lw_bytes_free(&shifted);
}

static void a_shader_runs_and_disassembles(void **state) {
    (void)state;
    compile("examples/vulkan/scale.comp", "");
    assert_string_equal(
        run_ok("lanewise run shader.spv --groups 2 --arg y=f32x8 --arg x=f32x8:iota --arg a=f32:3")
            .out,
        "y = f32[8]\n[ 0  3  6  9 12 15 18 21]\n");
    for (int chip = 1100; chip <= 1103; chip++)
        assert_contains(run_ok("lanewise dis shader.spv --target gfx%d", chip).out, "v_mul_f32");
    assert_fails(
        on_vgpu("", "run shader.spv --device drm --arg y=f32x8 --arg x=f32x8 --arg a=f32:3"), 3,
        "only on the emulator");
}

static void every_kind_of_input_reaches_a_shader(void **state) {
    (void)state;
    lw_bytes expected = {0};
    for (unsigned i = 0; i < 16; i++)
        lw_bytes_printf(&expected, "%s%u", i ? "," : "",
                        (i ^ 7) + 100 + 300 + (i < 8 ? 1000 : 2000) + 20000 + 1600000);
    static const char *const versions[] = {"vulkan1.0", "vulkan1.3"};
    for (size_t i = 0; i < LW_COUNT(versions); i++) {
        compile("tests/device/radv/layout.comp", format_text("--target-env %s", versions[i]));
        run_ok("lanewise run shader.spv --groups 1,2 --arg result=u32x16 --arg extra=u32x1:100 "
               "--arg source=u32x16:iota --arg count=u32:16 --arg pair=u32:0,300 "
               "--arg table=u32:1000,2000,0,0 --expect result=u32x16:%s",
               lw_bytes_text(&expected));
    }
    lw_bytes_free(&expected);
}

static void a_race_in_a_shader_is_found(void **state) {
    (void)state;
    compile_text(
        "layout(local_size_x = 128) in;\n"
        "layout(binding = 0) buffer B { uint y[]; };\n"
        "shared uint s[128];\n"
        "void main() { uint i = gl_LocalInvocationIndex; s[i] = i; y[i] = s[127 - i]; }\n");
    assert_fails(run_command("lanewise run shader.spv --arg y=u32x128"), 1, "[race]");
}

static void bad_shaders_get_a_message(void **state) {
    (void)state;
    compile_text("layout(binding = 0, r32f) uniform image2D picture;\n"
                 "void main() { imageStore(picture, ivec2(0), vec4(1)); }\n");
    assert_fails(run_command("lanewise run shader.spv"), 3, "not images");
    compile("examples/vulkan/scale.comp", "");
    lw_bytes good = read_bytes("shader.spv");
    write_bytes("short.spv", good.data, good.size / 2);
    assert_fails(run_command("lanewise dis short.spv"), 2, "not a whole SPIR-V module");
    uint64_t seed = 1;
    for (int i = 0; i < 30; i++) {
        uint8_t *byte = &good.data[4 * random_below(&seed, (uint32_t)good.size / 4)];
        uint8_t flip = (uint8_t)(1 + random_below(&seed, 63));
        *byte ^= flip;
        write_bytes("damaged.spv", good.data, good.size);
        *byte ^= flip;
        command_result result = run_command("lanewise dis damaged.spv");
        assert_in_range(result.status, 0, 3);
        assert_contains(result.status ? result.err : result.out,
                        result.status ? "error: " : "s_endpgm");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_call_exits_cleanly),
        cmocka_unit_test(our_registers_agree_with_radvs),
        cmocka_unit_test(another_program_runs_the_cache),
        cmocka_unit_test(an_unknown_layout_is_refused),
        cmocka_unit_test(a_shader_runs_and_disassembles),
        cmocka_unit_test(every_kind_of_input_reaches_a_shader),
        cmocka_unit_test(a_race_in_a_shader_is_found),
        cmocka_unit_test(bad_shaders_get_a_message),
    };
    return test_path("vulkan") + cmocka_run_group_tests(tests, NULL, NULL);
}
