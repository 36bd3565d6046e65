/* Synchronisation as clang compiles it is clean, and the same kernels without it are not. */
#include "support/support.h"

static void is_clean_until_broken(void **path) {
    static const char *const builds[] = {"", "--wave64", "--clang=-mcumode", "--clang=-O1"};
    const char *file = *path;
    for (size_t i = 0; i < LW_COUNT(builds); i++)
        assert_null(strstr(run_ok("lanewise run '%s' %s", file, builds[i]).err, "[race]"));
    command_result broken = run_command("lanewise run '%s' -DBROKEN", file);
    assert_int_equal(broken.status, 1);
    assert_contains(broken.err, "[race]");
}

static void is_clean_unoptimised(void **path) {
    assert_string_equal(run_ok("lanewise run '%s' --clang=-O0", (const char *)*path).err, "");
}

int main(void) {
    return test_each_file("tests/check/atomics/*.cl", is_clean_until_broken) +
           test_each_file("tests/check/atomics/first_guess.cl", is_clean_unoptimised);
}
