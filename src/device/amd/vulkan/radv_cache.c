#include "device/amd/vulkan/radv_cache.h"

#include "base/bits.h"
#include "base/report.h"
#include "device/amd/protocol.h"

/* Offsets in the cache. */
enum {
    HEADER_BYTES = 0x00,
    VENDOR = 0x08,
    ENTRY = 0x20,
    ENTRY_BINARY_BYTES = 0x48,
    BINARY = 0xe8,
    KIND = 0xe8,
    STAGE = 0xec,
    WAVE_SCRATCH_BYTES = 0x118,
    RSRC1 = 0x11c,
    RSRC2 = 0x120,
    RSRC3 = 0x124,
    PUSHED = 0x128,
    WAVE_SIZE = 0x13b,
    SETS = 0x140,
    PUSH_POINTER = 0x182,
    PUSH_WORDS = 0x184,
    SET_TABLE = 0x186,
    GROUP_COUNTS = 0x196,
    THREADS = 0x3f4,
    BINARY_BYTES = 0x5f8,
    CODE_BYTES = 0x600,
    INSTRUCTION_BYTES = 0x604,
    CODE = 0x614,
    TAIL_BYTES = 4 /* after the code */
};

static bool is_known(const lw_bytes *cache) {
    enum { AMD = 0x1002, PLAIN_CODE = 0, COMPUTE = 5 };
    if (cache->size < CODE + TAIL_BYTES)
        return false;
    const uint8_t *data = cache->data;
    uint32_t binary_bytes = lw_load32(data + BINARY_BYTES);
    uint32_t code_bytes = lw_load32(data + CODE_BYTES);
    return lw_load32(data + HEADER_BYTES) == ENTRY && lw_load32(data + VENDOR) == AMD &&
           lw_load32(data + KIND) == PLAIN_CODE && lw_load32(data + STAGE) == COMPUTE &&
           lw_load32(data + ENTRY_BINARY_BYTES) == binary_bytes &&
           cache->size - BINARY - binary_bytes < 8 &&
           (uint64_t)binary_bytes + BINARY == (uint64_t)code_bytes + CODE + TAIL_BYTES &&
           lw_load32(data + INSTRUCTION_BYTES) <= code_bytes &&
           (data[WAVE_SIZE] == 32 || data[WAVE_SIZE] == 64);
}

static lw_radv_sgprs read_sgprs(const uint8_t *from) {
    return from[0] < LW_COMPUTE_USER_DATA_COUNT ? (lw_radv_sgprs){from[0], from[1]}
                                                : (lw_radv_sgprs){0};
}

/* Each user SGPR but the two for scratch has one purpose. */
static bool explains_sgprs(const lw_radv_shader *shader) {
    unsigned count = 2U + shader->push_pointer.count + shader->set_table.count +
                     shader->push_words.count + shader->group_counts.count;
    for (size_t set = 0; set < LW_RADV_SETS; set++)
        count += shader->sets[set].count;
    return count == lw_bit_field(shader->rsrc2, LW_RSRC2_USER_SGPR) &&
           __builtin_popcountll(shader->pushed) == shader->push_words.count;
}

static void read_shader(const uint8_t *data, lw_radv_shader *shader) {
    *shader = (lw_radv_shader){.code = data + CODE,
                               .code_bytes = lw_load32(data + CODE_BYTES),
                               .instruction_bytes = lw_load32(data + INSTRUCTION_BYTES),
                               .rsrc1 = lw_load32(data + RSRC1),
                               .rsrc2 = lw_load32(data + RSRC2),
                               .rsrc3 = lw_load32(data + RSRC3),
                               .wave_scratch_bytes = lw_load32(data + WAVE_SCRATCH_BYTES),
                               .wave_size = data[WAVE_SIZE],
                               .push_pointer = read_sgprs(data + PUSH_POINTER),
                               .set_table = read_sgprs(data + SET_TABLE),
                               .push_words = read_sgprs(data + PUSH_WORDS),
                               .group_counts = read_sgprs(data + GROUP_COUNTS)};
    shader->pushed = shader->push_words.count ? lw_load64(data + PUSHED) : 0;
    memcpy(shader->threads, data + THREADS, sizeof shader->threads);
    for (size_t set = 0; set < LW_RADV_SETS; set++)
        shader->sets[set] = read_sgprs(data + SETS + 2 * set);
}

lw_status lw_radv_read(const lw_bytes *cache, lw_report *report, lw_radv_shader *shader) {
    *shader = (lw_radv_shader){0};
    if (cache->size <= ENTRY)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "RADV left its pipeline cache empty; is RADV_DEBUG set?");
    if (is_known(cache)) {
        read_shader(cache->data, shader);
        if (explains_sgprs(shader))
            return LW_OK;
    }
    return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                          "this driver's pipeline cache has an unknown layout; only that of "
                          "Mesa 22.3 is supported");
}

void lw_radv_replace(lw_bytes *cache, const lw_radv_shader *shader) {
    uint32_t code_bytes = (uint32_t)lw_align_up(shader->code_bytes, 8);
    lw_bytes_truncate(cache, CODE);
    lw_bytes_append(cache, shader->code, shader->code_bytes);
    lw_bytes_fill(cache, 0, code_bytes - shader->code_bytes + TAIL_BYTES);
    uint8_t *data = cache->data;
    lw_store32(data + ENTRY_BINARY_BYTES, (uint32_t)cache->size - BINARY);
    lw_store32(data + BINARY_BYTES, (uint32_t)cache->size - BINARY);
    lw_store32(data + CODE_BYTES, code_bytes);
    lw_store32(data + INSTRUCTION_BYTES, shader->instruction_bytes);
    lw_store32(data + RSRC1, shader->rsrc1);
    lw_store32(data + RSRC2, shader->rsrc2);
    lw_store32(data + RSRC3, shader->rsrc3);
    lw_store32(data + WAVE_SCRATCH_BYTES, shader->wave_scratch_bytes);
}

bool lw_radv_holds(const lw_bytes *cache, const lw_radv_shader *shader) {
    return is_known(cache) && lw_load32(cache->data + CODE_BYTES) >= shader->code_bytes &&
           lw_load32(cache->data + RSRC2) == shader->rsrc2 &&
           memcmp(cache->data + CODE, shader->code, shader->code_bytes) == 0;
}
