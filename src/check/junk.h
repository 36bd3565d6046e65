/* Which bits of a wave's registers were never given a value, and where that junk came from. */
#ifndef LW_CHECK_JUNK_H
#define LW_CHECK_JUNK_H

#include "emu/wave.h"

typedef enum lw_junk_source {
    LW_JUNK_SHARED, /* first, so that zeroed memory says so */
    LW_JUNK_PRIVATE,
    LW_JUNK_ARGUMENTS,
    LW_JUNK_SCALAR,
    LW_JUNK_VECTOR
} lw_junk_source;

typedef struct lw_junk_origin {
    uint32_t reader; /* the image address of the instruction that first read it, or 0 */
    uint16_t slot;   /* of a register */
    uint16_t source; /* lw_junk_source */
} lw_junk_origin;

/* Of one word, or of two. */
typedef struct lw_junk {
    uint64_t bits;
    lw_junk_origin origin;
} lw_junk;

/* Scalar slots, then vector slots. */
enum { LW_JUNK_SLOTS = LW_SCALAR_SLOTS + LW_VECTOR_SLOTS };

typedef struct lw_slot_set {
    uint64_t words[(LW_JUNK_SLOTS + 127) / 128 * 2];
} lw_slot_set;

static inline unsigned lw_junk_slot(lw_value value, unsigned word) {
    return (value.kind == LW_VECTOR ? LW_SCALAR_SLOTS : 0U) + value.slot + word;
}

static inline bool lw_slot_set_has(const lw_slot_set *set, unsigned slot) {
    return set->words[slot / 64] >> slot % 64 & 1;
}

static inline void lw_slot_set_put(lw_slot_set *set, unsigned slot, bool member) {
    uint64_t bit = UINT64_C(1) << slot % 64;
    set->words[slot / 64] = member ? set->words[slot / 64] | bit : set->words[slot / 64] & ~bit;
}

/* A slot's junk is nearly always the same in every lane that has any, so it is kept once, and lane
 * by lane only after lanes come to differ. A scalar counts as having it in every lane. */
typedef struct lw_junk_registers {
    lw_slot_set dirty;    /* has junk; nothing below means anything for other slots */
    lw_slot_set touched;  /* `lanes` is set; otherwise it is all of them */
    lw_slot_set assigned; /* `common` is set; otherwise the slot is as the wave started */
    lw_slot_set varied;   /* `by_lane` holds, in place of `common` */
    uint64_t all_lanes;
    uint64_t lanes[LW_JUNK_SLOTS];
    lw_junk common[LW_JUNK_SLOTS];
    lw_junk *by_lane[LW_JUNK_SLOTS];
} lw_junk_registers;

/* `unwritten` is the set of slots that start as junk. */
void lw_junk_reset(lw_junk_registers *registers, const lw_slot_set *unwritten, unsigned lanes);
void lw_junk_free(lw_junk_registers *registers);

static inline uint64_t lw_junk_slot_lanes(const lw_junk_registers *registers, unsigned slot) {
    if (!lw_slot_set_has(&registers->dirty, slot))
        return 0;
    return lw_slot_set_has(&registers->touched, slot) ? registers->lanes[slot]
                                                      : registers->all_lanes;
}

/* The lanes in which any word of the value has junk. */
static inline uint64_t lw_junk_lanes(const lw_junk_registers *registers, lw_value value) {
    uint64_t lanes = 0;
    for (unsigned word = 0; value.kind >= LW_SCALAR && word < value.words; word++)
        lanes |= lw_junk_slot_lanes(registers, lw_junk_slot(value, word));
    return lanes;
}

static inline void lw_junk_clear_slot(lw_junk_registers *registers, unsigned slot, uint64_t lanes) {
    uint64_t left = slot < LW_SCALAR_SLOTS ? 0 : lw_junk_slot_lanes(registers, slot) & ~lanes;
    registers->lanes[slot] = left;
    lw_slot_set_put(&registers->touched, slot, true);
    lw_slot_set_put(&registers->dirty, slot, left);
}

/* Whether all of `lanes` are sure to have the same junk, or none. */
bool lw_junk_is_even(const lw_junk_registers *registers, lw_value value, uint64_t lanes);

/* Both are for values of one or two words. */
lw_junk lw_junk_get(const lw_junk_registers *registers, lw_value value, unsigned lane);
void lw_junk_set(lw_junk_registers *registers, lw_value value, uint64_t lanes, lw_junk junk);

/* junk_flow.c: gives the result of an operation that is about to run its junk. Not for memory or
 * control. `reader` is the instruction's image address. */
void lw_junk_flow(lw_junk_registers *registers, const lw_wave *wave, const lw_op *op,
                  uint32_t reader);

/* junk_rules.c */

/* One lane's operands. A rule sets `depends_on_lane` when it looks at anything that another
 * lane has differently. */
typedef struct lw_junk_operands {
    const lw_wave *wave;
    const lw_op *op;
    unsigned lane;
    uint64_t junk[3];
    bool depends_on_lane;
} lw_junk_operands;

/* The result's junk bits, for a lanewise operation, a branch, or one that takes or gives a mask;
 * of a mask or a branch, bit 0 stands for this lane's. */
uint64_t lw_junk_rule(lw_junk_operands *operands);

/* junk_memory.c: the same for shared and private memory. */
typedef struct lw_junk_memory {
    uint8_t *known;          /* a set bit has a value */
    lw_junk_origin *origins; /* of each word; made when junk is first stored */
    size_t size;
    size_t known_below; /* every bit below this byte has a value */
    bool has_origins;
} lw_junk_memory;

void lw_junk_memory_init(lw_junk_memory *memory, size_t size);
void lw_junk_memory_free(lw_junk_memory *memory);
/* Makes `length` bytes unwritten again, at the start of every `stride`. */
void lw_junk_memory_reset(lw_junk_memory *memory, size_t stride, size_t length);

bool lw_junk_memory_all_known(lw_junk_memory *memory);
struct lw_touch;
/* The touch's lanes that reach any junk. */
uint32_t lw_junk_memory_lanes(const lw_junk_memory *memory, const struct lw_touch *touch);
void lw_junk_memory_define(lw_junk_memory *memory, const struct lw_touch *touch);
/* Both are for up to four bytes. An origin with no reader means that they were never written. */
lw_junk lw_junk_memory_get(const lw_junk_memory *memory, size_t at, unsigned bytes);
void lw_junk_memory_set(lw_junk_memory *memory, size_t at, unsigned bytes, lw_junk junk);

#endif
