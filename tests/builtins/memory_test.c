/* The built-in functions that use memory, and private arrays: the kernels of memory.cl. */
#include "support/opencl.h"

#include "base/bits.h"

enum { GROUPS = 3, THREADS = 64, WORDS = GROUPS * THREADS * 32 };

static void agrees_with_pocl(void **state) {
    const char *source = SOURCE_DIR "/tests/builtins/memory.cl";
    static uint32_t in[WORDS], wanted[WORDS], got[WORDS];
    uint64_t seed = 1;
    for (size_t i = 0; i < WORDS; i++)
        in[i] = (uint32_t)random_next(&seed);
    memset(wanted, 0, sizeof wanted);
    opencl_argument arguments[] = {{LW_ARGUMENT_BUFFER, in, sizeof in},
                                   {LW_ARGUMENT_BUFFER, wanted, sizeof wanted}};
    opencl_launch launch = {*state, {GROUPS}, {THREADS}, arguments, 2};
    run_on_pocl(source, "-cl-std=CL1.2", &launch);
    arguments[1].data = got;
    bool newer = strcmp(*state, "newer_atomics") == 0 || strcmp(*state, "group_copies") == 0;
    const char *language = newer ? "-cl-std=CL2.0" : "";
    for (unsigned form = 0; form < 4; form++) {
        memset(got, 0, sizeof got);
        run_on_emulator(
            compile_opencl(source, format_text("%s -O%u", language, form & 2), form & 1 ? 64 : 32),
            &launch, NULL);
        for (size_t i = 0; i < WORDS; i++)
            if (got[i] != wanted[i])
                fail_msg("form %u: word %zu is %#x, not %#x", form, i, got[i], wanted[i]);
    }
}

int main(void) {
#define KERNEL(name) \
    { \
        name, agrees_with_pocl, .initial_state = name \
    }
    const struct CMUnitTest tests[] = {
        KERNEL("atomic_of_int"),  KERNEL("atomic_of_uint"), KERNEL("atom_of_long"),
        KERNEL("atom_of_ulong"),  KERNEL("newer_atomics"),  KERNEL("vectors_in_every_space"),
        KERNEL("private_arrays"), KERNEL("group_copies"),   KERNEL("work_items"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
