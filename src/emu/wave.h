/* The state of running waves and groups. */
#ifndef LW_EMU_WAVE_H
#define LW_EMU_WAVE_H

#include "emu/memory.h"
#include "lane/ir.h"
#include "lanewise.h"

enum { LW_MAX_OBSERVERS = 10, LW_MAX_GROUP_WAVES = 64 };

/* The interpreter works on 32 lanes at a time, and so takes a 64-lane wave in two passes. */
enum { LW_PASS_LANES = 32 };

/* A wave's file of words. Constants lie in it too, so that every operand is just an offset. */
enum {
    LW_FILE_ONES = LW_SCALAR_SLOTS, /* the mask of what is not masked */
    LW_FILE_SPARE_SCALARS,
    LW_FILE_SCALAR_CONSTANTS = LW_SCALAR_SLOTS + 32,
    LW_FILE_ZEROS = LW_FILE_SCALAR_CONSTANTS + 512, /* a vector, as are all that follow */
    LW_FILE_VECTOR_CONSTANTS = LW_FILE_ZEROS + LW_PASS_LANES,
    LW_FILE_SPARE_VECTORS = LW_FILE_VECTOR_CONSTANTS + 128 * LW_PASS_LANES,
    LW_FILE_VECTORS = LW_FILE_SPARE_VECTORS + 16 * LW_PASS_LANES
};

_Static_assert(LW_FILE_ZEROS % LW_PASS_LANES == 0, "vectors must be aligned");

typedef enum lw_wave_state { LW_WAVE_READY, LW_WAVE_AT_BARRIER, LW_WAVE_ENDED } lw_wave_state;

typedef struct lw_wave {
    uint64_t pc;    /* the next instruction; exact whenever the wave is not running */
    uint64_t steps; /* instructions run */
    lw_wave_state state;
    uint32_t index, lanes;
    uint32_t constant_count; /* how many of the code's constants the file holds */

    uint8_t *private_memory; /* one lane's after another's */
    uint32_t private_size;   /* for each lane */
    uint32_t private_used;   /* nothing from here on has been written */

    struct lw_group *group;
    struct lw_worker *worker;
    struct lw_block *next_block;      /* the one at `pc`, if known */
    void *observed[LW_MAX_OBSERVERS]; /* each observer's own state */
    void *allocation;

    _Alignas(64) uint32_t file[];
} lw_wave;

typedef struct lw_group {
    uint64_t number; /* its place in launch order */
    uint32_t id[3];
    uint32_t wave_count, live_waves, waiting_waves;
    uint32_t current;    /* the wave whose turn it is */
    uint64_t turn_start; /* its step count then */
    uint32_t turn_did;   /* LW_BLOCK_ flags of what it has run since */
    uint64_t slice_steps;
    uint32_t slice_did;

    /* From here on, the same for every group that this storage serves. */
    uint8_t *shared;
    uint32_t shared_size;
    lw_wave *waves[LW_MAX_GROUP_WAVES];
    void *observed[LW_MAX_OBSERVERS];
} lw_group;

static inline size_t lw_file_words(unsigned lanes) {
    return LW_FILE_VECTORS + (size_t)LW_VECTOR_SLOTS * lanes;
}

static inline uint32_t *lw_wave_vector(lw_wave *wave, unsigned slot) {
    return &wave->file[LW_FILE_VECTORS + slot * wave->lanes];
}

static inline uint64_t lw_wave_exec(const lw_wave *wave) {
    return wave->file[LW_SLOT_EXEC] |
           (wave->lanes == 64 ? (uint64_t)wave->file[LW_SLOT_EXEC + 1] << 32 : 0);
}

/* One word of a value as one lane has it; zero past the value's width. */
static inline uint32_t lw_wave_word(const lw_wave *wave, lw_value value, unsigned word,
                                    unsigned lane) {
    if (word >= value.words)
        return 0;
    if (value.kind == LW_CONSTANT)
        return (uint32_t)(value.constant >> (32 * (word & 1)));
    unsigned slot = value.slot + word;
    return wave->file[value.kind == LW_SCALAR ? slot : LW_FILE_VECTORS + slot * wave->lanes + lane];
}

static inline uint64_t lw_wave_read(const lw_wave *wave, lw_value value, unsigned lane) {
    return lw_wave_word(wave, value, 0, lane) | (uint64_t)lw_wave_word(wave, value, 1, lane) << 32;
}

static inline void lw_wave_set_word(lw_wave *wave, lw_value slots, unsigned word, unsigned lane,
                                    uint32_t value) {
    if (slots.kind == LW_SCALAR)
        wave->file[slots.slot + word] = value;
    else
        lw_wave_vector(wave, slots.slot + word)[lane] = value;
}

static inline void lw_wave_write(lw_wave *wave, lw_value slots, unsigned lane, uint64_t value) {
    for (unsigned word = 0; word < slots.words; word++, value >>= 32)
        lw_wave_set_word(wave, slots, word, lane, (uint32_t)value);
}

static inline lw_wave_id lw_wave_identify(const lw_wave *wave) {
    const uint32_t *id = wave->group->id;
    return (lw_wave_id){{id[0], id[1], id[2]}, wave->index};
}

#endif
