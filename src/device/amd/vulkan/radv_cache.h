/* The pipeline cache of RADV 22.3, when it holds one compute shader. No standard fixes its layout,
 * so a cache is believed only if everything that it says twice agrees. */
#ifndef LW_DEVICE_AMD_VULKAN_RADV_CACHE_H
#define LW_DEVICE_AMD_VULKAN_RADV_CACHE_H

#include "base/bytes.h"

enum { LW_RADV_SETS = 32 };

/* A run of user SGPRs. */
typedef struct lw_radv_sgprs {
    uint8_t first, count;
} lw_radv_sgprs;

typedef struct lw_radv_shader {
    const uint8_t *code;
    uint32_t code_bytes;        /* with its padding and constants */
    uint32_t instruction_bytes; /* without */
    uint32_t rsrc1, rsrc2, rsrc3, wave_scratch_bytes;

    uint32_t wave_size, threads[3];
    /* Pointers are 32 bits, below this: */
    lw_radv_sgprs sets[LW_RADV_SETS], push_pointer, set_table;
    lw_radv_sgprs push_words, group_counts;
    uint64_t pushed; /* a bit for each word of the push constants that is among `push_words` */
} lw_radv_shader;

/* The upper half of each of a shader's 32-bit pointers. */
#define LW_RADV_POINTER_BASE UINT64_C(0xffff800000000000)

/* `code` then points into the cache. An unknown layout is LW_UNSUPPORTED. */
lw_status lw_radv_read(const lw_bytes *cache, lw_report *report, lw_radv_shader *shader);

/* Replaces the code, the three registers and the scratch in a cache that lw_radv_read took. */
void lw_radv_replace(lw_bytes *cache, const lw_radv_shader *shader);
/* Whether the cache has the shader's code in it. */
bool lw_radv_holds(const lw_bytes *cache, const lw_radv_shader *shader);

#endif
