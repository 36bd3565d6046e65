#include "base/bits.h"
#include "device/amd/protocol.h"
#include "object/hsa_descriptor.h"
#include "support/support.h"
#include "vgpu/client.h"

#define CLIENT "'" BUILD_DIR "/tests/vgpu_driver_test'"
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__})

enum { ENTRY = CODE + 256, RSRC2 = 3 << 1 | 1 << 7, NO_REGISTER = 0 };
enum { RUN = LW_INITIATOR_COMPUTE_SHADER_EN | LW_INITIATOR_CS_W32_EN };

/* In groups of two, each thread adds 100 to its word. s[0:1] point to the arguments. */
static const char adding[] = "s_load_b64 s[4:5], s[0:1], 0\n"
                             "v_lshl_add_u32 v1, s3, 1, v0\n"
                             "v_lshlrev_b32 v1, 2, v1\n"
                             "s_waitcnt lgkmcnt(0)\n"
                             "global_load_b32 v2, v1, s[4:5]\n"
                             "s_waitcnt vmcnt(0)\n"
                             "v_add_nc_u32 v2, 100, v2\n"
                             "global_store_b32 v1, v2, s[4:5]\n"
                             "s_endpgm\n";

static void write_code(const char *source) {
    lw_report *report = lw_report_create();
    lw_program *program = NULL;
    lw_assemble_options options = {.target = "gfx1100"};
    assert_int_equal(lw_assemble("k.s", source, strlen(source), &options, report, &program), LW_OK);
    lw_bytes code = {0}, image = {0};
    assert_int_equal(lw_program_write(program, LW_FORMAT_RAW, report, &code), LW_OK);
    lw_hsa_descriptor descriptor = {.entry_offset = ENTRY - CODE,
                                    .rsrc2 = RSRC2,
                                    .properties = LW_HSA_KERNARG_POINTER | LW_HSA_WAVE32};
    lw_bytes_append(&image, &descriptor, sizeof descriptor);
    lw_bytes_fill(&image, 0, ENTRY - CODE - sizeof descriptor);
    lw_bytes_append(&image, code.data, code.size);
    write_bytes("code.bin", image.data, image.size);
    lw_bytes_free(&code);
    lw_bytes_free(&image);
    lw_program_destroy(program);
    lw_report_destroy(report);
}

static const uint32_t settings[][2] = {
    {LW_COMPUTE_PGM_LO, ENTRY >> 8},
    {LW_COMPUTE_PGM_HI, 0},
    {LW_COMPUTE_PGM_RSRC1, 0},
    {LW_COMPUTE_PGM_RSRC2, RSRC2},
    {LW_COMPUTE_PGM_RSRC3, 0},
    {LW_COMPUTE_RESOURCE_LIMITS, 0},
    {LW_COMPUTE_START_X, 0},
    {LW_COMPUTE_START_Y, 0},
    {LW_COMPUTE_START_Z, 0},
    {LW_COMPUTE_NUM_THREAD_X, 2 | 1 << 16},
    {LW_COMPUTE_NUM_THREAD_Y, 1},
    {LW_COMPUTE_NUM_THREAD_Z, 1},
    {LW_COMPUTE_USER_DATA_0, ARGUMENTS},
    {LW_COMPUTE_USER_DATA_0 + 1, 0},
    {LW_COMPUTE_USER_DATA_0 + 2, 0},
};

/* Sets every register but one, then has these words. */
static void write_pm4(uint32_t left_out, const uint32_t *words, size_t size) {
    lw_bytes stream = {0};
    for (size_t i = 0; i < LW_COUNT(settings); i++) {
        uint32_t packet[] = {lw_pm4_header(LW_PM4_SET_SH_REG, 2), settings[i][0], settings[i][1]};
        if (settings[i][0] != left_out)
            lw_bytes_append(&stream, packet, sizeof packet);
    }
    lw_bytes_append(&stream, words, size);
    while (stream.size % 32)
        lw_bytes_append(&stream, &(uint32_t){LW_PM4_PADDING}, 4);
    write_bytes("commands.bin", stream.data, stream.size);
    lw_bytes_free(&stream);
}

#define PACKET(name, ...) \
    lw_pm4_header(LW_PM4_##name, sizeof((uint32_t[]){__VA_ARGS__}) / 4), __VA_ARGS__
#define PM4(...) write_pm4(NO_REGISTER, WORDS(__VA_ARGS__))
#define DISPATCH PACKET(DISPATCH_DIRECT, 3, 1, 1, RUN)

static void expect_data(const char *way, const char *data) {
    command_result result = run_ok("lanewise vgpu -- " CLIENT " %s", way);
    assert_string_equal(result.out, format_text("%s\n", data));
    assert_string_equal(result.err, "");
}

static void expect_failure(const char *options, const char *way, int status, const char *message) {
    command_result result = run_command("lanewise vgpu %s -- " CLIENT " %s", options, way);
    assert_contains(result.err, message);
    assert_int_equal(result.status, status);
}

static int use_adding(void **state) {
    (void)state;
    write_code(adding);
    PM4(DISPATCH);
    return 0;
}

static void dispatches_follow_the_registers(void **state) {
    (void)state;
    expect_data("pm4", "100 101 102 103 104 105 6 7");
    PM4(PACKET(SET_SH_REG, LW_COMPUTE_START_X, 1), DISPATCH);
    expect_data("pm4", "0 1 102 103 104 105 6 7");
    PM4(PACKET(DISPATCH_DIRECT, 3, 1, 1, RUN | LW_INITIATOR_PARTIAL_TG_EN));
    expect_data("pm4", "100 101 102 103 104 5 6 7");
    PM4(PACKET(WRITE_DATA, 5 << 8, DATA + 64, 0, 2, 1, 1),
        PACKET(DISPATCH_INDIRECT, DATA + 64, 0, RUN));
    expect_data("pm4", "100 101 102 103 4 5 6 7");
}

static void packets_move_words(void **state) {
    (void)state;
    PM4(PACKET(DMA_DATA, 0, DATA + 40, 0, DATA, 0, 8),
        PACKET(DMA_DATA, 2 << 29, 9, 0, DATA + 8, 0, 8),
        PACKET(COPY_DATA, 1 | 5 << 8, DATA + 80, 0, DATA + 16, 0),
        PACKET(RELEASE_MEM, 0, LW_RELEASE_32_BITS << 29, DATA + 20, 0, 77, 0, 0),
        PACKET(WAIT_REG_MEM, 3 | 1 << 4, DATA + 20, 0, 77, UINT32_MAX, 4),
        PACKET(COND_EXEC, CONTROL, 0, 0, 5), DISPATCH);
    expect_data("pm4", "10 11 9 9 20 77 6 7");
}

static void each_unset_register_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < LW_COUNT(settings); i++) {
        write_pm4(settings[i][0], WORDS(DISPATCH));
        if (settings[i][0] - LW_COMPUTE_USER_DATA_0 < 2)
            expect_failure("--check", "pm4", 1, "[uninitialized]");
        else
            expect_failure("", "pm4", 1, "which the submission has not set");
    }
}

static void malformed_packets_fail(void **state) {
    (void)state;
    PM4(0x12345678);
    expect_failure("", "pm4", 1, "0x12345678 at 0x3000b4 is no PM4 header");
    PM4(PACKET(DISPATCH_DIRECT, 3, 1, 1));
    expect_failure("", "pm4", 1, "has the wrong length");
    PM4(lw_pm4_header(LW_PM4_NOP, 100));
    expect_failure("", "pm4", 1, "runs past the end");
    PM4(PACKET(CLEAR_STATE, 0));
    expect_failure("", "pm4", 1, "is not for a compute ring");
    PM4(PACKET(DISPATCH_DIRECT, 3, 1, 1, 0));
    expect_failure("", "pm4", 1, "COMPUTE_SHADER_EN");
    PM4(PACKET(SET_SH_REG, LW_COMPUTE_NUM_THREAD_X, 1025), DISPATCH);
    expect_failure("", "pm4", 1, "1025 x 1 x 1 threads");
    PM4(PACKET(INDIRECT_BUFFER, COMMANDS + sizeof settings / 2 * 3, 0, 4 | 1 << 20));
    expect_failure("", "pm4", 1, "chained in a loop");
    PM4(lw_pm4_header(0x2d, 2), 3, 2);
    expect_failure("", "pm4", 3, "opcode 0x2d");
}

static void unreachable_memory_fails(void **state) {
    (void)state;
    PM4(PACKET(WRITE_DATA, 5 << 8, DATA + 4096, 0, 1));
    expect_failure("", "pm4", 1, "0x201000, where nothing is mapped");
    PM4(PACKET(WRITE_DATA, 5 << 8, UNLISTED, 0, 1));
    expect_failure("", "pm4", 1, "the submission does not list");
    PM4(PACKET(WRITE_DATA, 5 << 8, CODE, 0, 1));
    expect_failure("", "pm4", 1, "read-only");
    PM4(PACKET(SET_SH_REG, LW_COMPUTE_PGM_LO, DATA >> 8), DISPATCH);
    expect_failure("", "pm4", 1, "not mapped as executable");
    PM4(PACKET(DISPATCH_DIRECT, 513, 1, 1, RUN));
    expect_failure("", "pm4", 1, "4 bytes past its end [out-of-bounds]");
}

static const lw_aql_dispatch five_threads = {.header = LW_AQL_DISPATCH,
                                             .dimensions = 1,
                                             .threads = {2, 1, 1},
                                             .grid = {5, 1, 1},
                                             .descriptor = CODE,
                                             .arguments = ARGUMENTS};

static void write_aql(lw_aql_dispatch packet) {
    lw_aql_dispatch ring[] = {packet, packet, {.header = LW_AQL_BARRIER_AND, .signal = SIGNAL}};
    write_bytes("commands.bin", ring, sizeof ring);
}

#define EXPECT_AQL_FAILURE(change, message) \
    do { \
        lw_aql_dispatch packet = five_threads; \
        packet.change; \
        write_aql(packet); \
        expect_failure("", "aql", 1, message); \
    } while (0)

static void aql_queue_runs_and_signals(void **state) {
    (void)state;
    write_aql(five_threads);
    expect_data("aql", "200 201 202 203 204 5 6 7");
    EXPECT_AQL_FAILURE(header = 9, "the type 9");
    EXPECT_AQL_FAILURE(dimensions = 0, "0 dimensions");
    EXPECT_AQL_FAILURE(grid[1] = 2, "2 threads along y");
    EXPECT_AQL_FAILURE(descriptor = 64, "where nothing is mapped");
    EXPECT_AQL_FAILURE(arguments += 8, "not a multiple of 16");
    EXPECT_AQL_FAILURE(shared_bytes = 65537, "65537 bytes of shared memory");
    EXPECT_AQL_FAILURE(private_bytes = 4, "the queue has too few");
    EXPECT_AQL_FAILURE(signal = ARGUMENTS, "is not a user signal");
}

static void sdma_queue_copies_and_signals(void **state) {
    (void)state;
    const uint32_t copy[] = {1, 7, 0, DATA + 40, 0, DATA, 0};
    const uint32_t fill[] = {11 | 2U << 30, DATA + 12, 0, 42, 4};
    const uint32_t subtract[] = {10 | 47 << 25, SIGNAL + 8, 0, UINT32_MAX, UINT32_MAX, 0, 0, 0};
    lw_bytes ring = {0};
    lw_bytes_append(&ring, copy, sizeof copy);
    lw_bytes_append(&ring, fill, sizeof fill);
    lw_bytes_append(&ring, subtract, sizeof subtract);
    lw_bytes_append(&ring, WORDS(6, 1));
    write_bytes("commands.bin", ring.data, ring.size);
    lw_bytes_free(&ring);
    expect_data("sdma", "10 11 2 42 42 5 6 7");
    write_bytes("commands.bin", copy, sizeof copy - 4);
    expect_failure("", "sdma", 1, "runs past its queue's write index");
}

static void checker_reports_once_and_sets_the_status(void **state) {
    (void)state;
    assert_string_equal(run_ok("lanewise vgpu --check -- " CLIENT " pm4").err, "");
    write_code("s_load_b64 s[4:5], s[0:1], 0\ns_mov_b32 s6, s4\ns_endpgm\n");
    PM4(DISPATCH, DISPATCH);
    command_result result = run_command("lanewise vgpu --check -- " CLIENT " pm4");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "0 1 2 3 4 5 6 7\n");
    assert_contains(result.err, "[missing-wait]");
    assert_null(strstr(strstr(result.err, "[missing-wait]") + 1, "[missing-wait]"));
    run_ok("lanewise vgpu --check --allow missing-wait -- " CLIENT " pm4");
    write_code("again: s_branch again\n");
    expect_failure("--max-steps 1000", "pm4", 1, "[step-limit]");
}

static void failures_and_leaks_are_for_testing(void **state) {
    (void)state;
    expect_failure("--fail-call 1", "pm4", 2, "call 1, drm open, fails as asked");
    expect_failure("--fail-call 2", "pm4", 2, "GEM_CREATE: Cannot allocate memory");
    expect_failure("--fail-call 5", "pm4", 2, "mmap: Cannot allocate memory");
    run_ok("lanewise vgpu --leaks --fail-call 25 -- " CLIENT " pm4");
    expect_failure("--leaks", "leak", 1, "drm buffer 5 was never freed");
    expect_failure("--trace", "pm4", 0, "COMPUTE_PGM_LO = 0x00001001");
}

static void command_passes_the_status_on_and_tidies_up(void **state) {
    (void)state;
    assert_int_equal(run_command("lanewise vgpu -- sh -c 'exit 7'").status, 7);
    assert_int_equal(run_command("lanewise vgpu -- ./absent").status, 2);
    assert_int_equal(run_command("lanewise vgpu true").status, 2);
    assert_int_equal(run_command("lanewise vgpu --allow nothing -- true").status, 2);
    expect_failure("--debug k", "pm4", 2, "launched no kernel named `k`");
    expect_failure("--capture saved", "pm4", 3, "cannot capture");
    run_ok("mkdir t && TMPDIR=$PWD/t lanewise vgpu -- sh -c 'test -c /dev/kfd' && rmdir t");
}

int main(int count, char **words) {
    if (count > 1)
        return run_client(words[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(dispatches_follow_the_registers, use_adding),
        cmocka_unit_test_setup(packets_move_words, use_adding),
        cmocka_unit_test_setup(each_unset_register_fails, use_adding),
        cmocka_unit_test_setup(malformed_packets_fail, use_adding),
        cmocka_unit_test_setup(unreachable_memory_fails, use_adding),
        cmocka_unit_test_setup(aql_queue_runs_and_signals, use_adding),
        cmocka_unit_test_setup(sdma_queue_copies_and_signals, use_adding),
        cmocka_unit_test_setup(checker_reports_once_and_sets_the_status, use_adding),
        cmocka_unit_test_setup(failures_and_leaks_are_for_testing, use_adding),
        cmocka_unit_test_setup(command_passes_the_status_on_and_tidies_up, use_adding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
