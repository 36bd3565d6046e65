/* Cut and corrupted files give a message, or else a program that everything can work on. */
#include "objects.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/link.h"
#include "object/places.h"

enum { LARGEST_USED = 1 << 22 };

/* msgpack-c and the bundle reader allocate what a file claims, and check the result. */
const char *__asan_default_options(void);         // NOLINT(bugprone-reserved-identifier)
LW_API const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "allocator_may_return_null=1:max_allocation_size_mb=512";
}

static void use(lw_program *program, lw_report *report) {
    lw_bytes out = {0};
    assert_int_equal(lw_disassemble(program, NULL, report, &out), LW_OK);
    assert_contains(lw_bytes_text(&out), ".amdgcn_target");
    lw_program_write(program, LW_FORMAT_RELOCATABLE, report, &out);
    if (lw_program_link(program, report) == LW_OK && program->image_size <= LARGEST_USED) {
        lw_program_write(program, LW_FORMAT_LOADABLE, report, &out);
        uint8_t *image = lw_allocate(program->image_size + 1, 1);
        lw_program_place(program, UINT64_C(1) << 40, image);
        free(image);
        for (size_t i = 0; i < program->kernels.count; i++) {
            const lw_kernel *kernel = &program->kernels.items[i];
            uint64_t entry = program->sections.items[kernel->section].address + kernel->offset;
            assert_true(entry <= program->image_size);
            assert_non_null(lw_program_code_place(program, entry, &program->arena).file);
        }
    }
    lw_bytes_free(&out);
}

/* The copy is exactly as large as the file, so that a sanitizer sees any read beyond it. */
static lw_status try_file(const uint8_t *bytes, size_t size) {
    uint8_t *copy = lw_allocate(LW_MAX(size, 1), 1);
    memcpy(copy, bytes, size);
    lw_report *report = lw_report_create();
    lw_program *program;
    lw_status status = lw_program_load("damaged", copy, size, NULL, report, &program);
    assert_memory_equal(copy, bytes, size);
    free(copy);
    if (status == LW_OK) {
        use(program, report);
    } else {
        assert_true(status == LW_USAGE_ERROR || status == LW_UNSUPPORTED);
        assert_int_equal(lw_report_count(report), 1);
    }
    lw_program_destroy(program);
    lw_report_destroy(report);
    return status;
}

static void corrupt(uint8_t *bytes, size_t size, uint64_t *seed) {
    static const uint64_t extremes[] = {
        0, 1, 0x7fffffff, 0xff00, 0xfff1, 0xfff2, UINT64_MAX, UINT64_MAX - 7, UINT64_C(1) << 63};
    /* Headers are at the start and tables at the end. */
    uint32_t reach = (uint32_t)(random_below(seed, 2) ? size : LW_MIN(size, 2048));
    size_t at = random_below(seed, reach), width = 1U << random_below(seed, 4);
    at = random_below(seed, 2) ? at : size - 1 - at;
    at -= at % width;
    uint64_t value = random_below(seed, 2) ? extremes[random_below(seed, LW_COUNT(extremes))]
                                           : random_next(seed) >> random_below(seed, 64);
    memcpy(bytes + at, &value, LW_MIN(width, size - at));
}

static void damage(const char *path, uint64_t seed) {
    const char *more = getenv("LW_DAMAGE_ROUNDS");
    size_t rounds = more ? strtoul(more, NULL, 10) : 1500, refused = 0;
    lw_bytes file = read_bytes(path);
    assert_int_equal(try_file(file.data, file.size), LW_OK);
    for (size_t size = 0; size < file.size; size += 1 + size / 64)
        assert_int_equal(try_file(file.data, size), LW_USAGE_ERROR);
    uint8_t *bytes = lw_allocate(file.size, 1);
    for (size_t round = 0; round < rounds; round++) {
        memcpy(bytes, file.data, file.size);
        for (uint32_t i = random_below(&seed, 4); i < 4; i++)
            corrupt(bytes, file.size, &seed);
        refused += try_file(bytes, file.size) != LW_OK;
    }
    free(bytes);
    assert_true(refused > rounds / 50);
}

static void linked_objects(void **state) {
    (void)state;
    compile_tables("-gline-tables-only", "linked.o");
    damage("linked.o", 1);
}

static void relocatable_objects(void **state) {
    (void)state;
    compile_tables("-gline-tables-only -c", "unlinked.o");
    damage("unlinked.o", 2);
}

static void bundles_and_host_objects(void **state) {
    (void)state;
    compile_hip("k", "--offload-arch=gfx1100 --cuda-device-only", "plain.bundle");
    damage("plain.bundle", 3);
    compile_hip("k", "--offload-arch=gfx1100 --offload-compress", "host.o");
    damage("host.o", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linked_objects),
        cmocka_unit_test(relocatable_objects),
        cmocka_unit_test(bundles_and_host_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
