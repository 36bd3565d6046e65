/* Small integer helpers. Every supported host is little-endian, like every supported GPU. */
#ifndef LW_BASE_BITS_H
#define LW_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanewise needs a little-endian host");

#define LW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* `count` ones, for 0 to 64. */
static inline uint64_t lw_low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint32_t lw_bit_field(uint64_t value, unsigned first, unsigned count) {
    return (uint32_t)((value >> first) & lw_low_bits(count));
}

/* For a width of 1 to 64. */
static inline int64_t lw_sign_extend(uint64_t value, unsigned width) {
    uint64_t sign = UINT64_C(1) << ((width - 1) & 63);
    return (int64_t)(((value & lw_low_bits(width)) ^ sign) - sign);
}

static inline uint64_t lw_align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

/* The index of the lowest one; `bits` must have one. */
static inline unsigned lw_first_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline uint32_t lw_load32(const void *from) {
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t lw_load64(const void *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void lw_store32(void *to, uint32_t value) {
    memcpy(to, &value, sizeof value);
}

static inline void lw_store64(void *to, uint64_t value) {
    memcpy(to, &value, sizeof value);
}

#endif
