/* RDNA3's compute units. They come in pairs, and a descriptor says whether a group may spread over
 * both of a pair or must keep to one. */
#include "base/bits.h"
#include "isa/amd/lift/entry.h"
#include "object/hsa_descriptor.h"

static bool has_large_register_file(const lw_chip *chip) {
    return strcmp(chip->name, "gfx1100") == 0 || strcmp(chip->name, "gfx1101") == 0;
}

lw_core lw_amd_core(const lw_dispatch *dispatch) {
    enum { PAIR_MODE = 29 };
    uint32_t units = 2;
    if (dispatch->descriptor) {
        uint32_t rsrc1 = lw_load32(dispatch->descriptor + offsetof(lw_hsa_descriptor, rsrc1));
        units = 1 + lw_bit_field(rsrc1, PAIR_MODE, 1);
    }
    uint32_t granule = has_large_register_file(dispatch->target.chip) ? 24 : 16;
    granule /= dispatch->target.wave_size / 32;
    return (lw_core){.simds = 2 * units,
                     .waves_per_simd = 16,
                     .most_groups = 16 * units,
                     .vector_registers = 64 * granule,
                     .register_granule = granule,
                     .shared_bytes = 65536 * units,
                     .shared_granule = 1024,
                     .banks = 32,
                     .line_bytes = 128,
                     .one_cache = units == 1};
}
