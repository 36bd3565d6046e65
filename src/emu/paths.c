/* Which vector paths this host can run. */
#include <string.h>

#include "emu/step.h"

extern const lw_path lw_path_avx512, lw_path_avx2, lw_path_neon, lw_path_portable;

static const lw_path *path_at(size_t index) {
    const lw_path *paths[3];
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        paths[count++] = &lw_path_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        paths[count++] = &lw_path_avx2;
#elif defined(__aarch64__)
    paths[count++] = &lw_path_neon;
#endif
    paths[count++] = &lw_path_portable;
    return index < count ? paths[index] : NULL;
}

const char *lw_vector_path(size_t index) {
    const lw_path *path = path_at(index);
    return path ? path->name : NULL;
}

const lw_path *lw_find_path(const char *name) {
    size_t index = 0;
    while (name && path_at(index) && strcmp(path_at(index)->name, name) != 0)
        index++;
    return path_at(index);
}
