/* Vector loads and stores, for passes whose active lanes all fall in one region. Anything else,
 * faults included, goes to lw_step_access_pass. */
#ifndef LW_EMU_VECTOR_MEMORY_STEPS_H
#define LW_EMU_VECTOR_MEMORY_STEPS_H

#include "emu/access.h"
#include "emu/vector/operands.h"

/* Lane l accesses `memory + start + offsets[l]`. Even an inactive lane's is safe to read. */
typedef struct reach {
    u32v offsets[CHUNKS];
    uint8_t *memory;
    int64_t start;
    const lw_region *region;
    lw_space space;
} reach;

/* Gathers take signed indices, so offsets are kept below this. */
#define FARTHEST INT32_MAX

/* Makes the offsets relative to `least`, and checks that active ones are then at most `span`. */
INLINE bool confine(reach *to, uint32_t lanes, uint32_t least, uint32_t span) {
    uint32_t outside = 0;
    EACH_CHUNK(i) {
        to->offsets[i] -= least;
        outside |= bits_of(to->offsets[i] > span) << (i * LW_WIDTH);
    }
    if (__builtin_expect(!outside, 1))
        return true;
    EACH_CHUNK(i) {
        to->offsets[i] &= (u32v)(to->offsets[i] <= span);
    }
    return !(outside & lanes);
}

INLINE bool reach_local(const lw_step *step, lw_wave *wave, uint32_t lanes, unsigned bytes,
                        reach *to) {
    bool shared = to->space == LW_SHARED;
    uint32_t size = shared ? wave->group->shared_size : wave->private_size;
    if (size < bytes || !confine(to, lanes, 0 - step->immediate, size - bytes))
        return false;
    to->memory = shared ? wave->group->shared : wave->private_memory;
    to->start = 0;
    to->region = NULL;
    if (shared)
        return true;
    u32v highest = {0};
    EACH_CHUNK(i) {
        highest = max_u32(highest, choose_by_bits(lanes >> (i * LW_WIDTH), to->offsets[i], highest),
                          highest);
        to->offsets[i] += (element_numbers() + i * LW_WIDTH + step->first_lane) * size;
    }
    if (step->origin->op->opcode == LW_STORE &&
        any_bit((u32v)(highest + bytes > wave->private_used))) {
        EACH_ELEMENT(i, LW_WIDTH) {
            wave->private_used = LW_MAX(wave->private_used, highest[i] + bytes);
        }
    }
    return true;
}

INLINE bool reach_global(const lw_step *step, lw_wave *wave, uint32_t lanes, unsigned bytes,
                         uint64_t base, bool storing, reach *to) {
    const lw_region *region = wave->worker->windows[step->window];
    uint32_t first = ((const uint32_t *)to->offsets)[lw_first_bit(lanes)];
    base += (uint64_t)(int32_t)step->immediate;
    if (__builtin_expect(!lw_region_holds(region, base + first, bytes), 0)) {
        region = lw_memory_find(wave->worker->machine->memory, base + first, bytes);
        if (!region)
            return false;
        wave->worker->windows[step->window] = region;
    }
    if (storing && !region->writable)
        return false;
    int64_t start = (int64_t)(base - region->address);
    int64_t least = LW_MAX(-start, 0);
    int64_t most = LW_MIN((int64_t)region->size - bytes - start, (int64_t)UINT32_MAX);
    if (most - least > FARTHEST) {
        /* In a huge buffer, look only around the first active lane. */
        least = LW_MAX(least, (int64_t)first - FARTHEST / 2);
        most = LW_MIN(most, least + FARTHEST);
    }
    to->memory = region->host;
    to->start = start + least;
    to->region = region;
    return confine(to, lanes, (uint32_t)least, (uint32_t)(most - least));
}

INLINE bool find_reach(const lw_step *step, lw_wave *wave, lw_space space, uint32_t lanes,
                       unsigned bytes, bool storing, reach *to) {
    const uint16_t *base_words = step->sources[LW_STEP_BASE];
    uint64_t base = 0;
    unsigned offsets = step->sources[LW_STEP_OFFSET_AND_LANES][0];
    if (space == LW_GLOBAL || space == LW_GENERIC) {
        if (base_words[0] < LW_FILE_VECTORS) {
            base = wave->file[base_words[0]] | (uint64_t)wave->file[base_words[1]] << 32;
        } else {
            /* Pointers into one buffer nearly always share their upper word. */
            uint32_t upper = wave->file[base_words[1] + lw_first_bit(lanes)];
            uint32_t others = 0;
            EACH_CHUNK(i) {
                others |= bits_of(SOURCE(LW_STEP_BASE, 1, i) != upper) << (i * LW_WIDTH);
            }
            if (others & lanes)
                return false;
            base = (uint64_t)upper << 32;
            offsets = base_words[0];
        }
    }
    EACH_CHUNK(i) {
        to->offsets[i] = vectors_at(wave, offsets)[i];
    }
    to->space = space;
    if (space == LW_GENERIC) {
        to->space = base == (uint64_t)LW_SHARED_APERTURE << 32    ? LW_SHARED
                    : base == (uint64_t)LW_PRIVATE_APERTURE << 32 ? LW_PRIVATE
                                                                  : LW_GLOBAL;
    }
    return to->space == LW_GLOBAL ? reach_global(step, wave, lanes, bytes, base, storing, to)
                                  : reach_local(step, wave, lanes, bytes, to);
}

/* Whether the offsets rise from the first by `stride`. */
INLINE bool has_stride(const u32v *offsets, unsigned chunks, uint32_t stride) {
    u32v misses = {0};
    EACH_ELEMENT(i, chunks) {
        misses |= offsets[i] ^ (offsets[0][0] + (element_numbers() + i * LW_WIDTH) * stride);
    }
    return !any_bit(misses);
}

__attribute__((noinline)) static void announce(const lw_step *step, lw_wave *wave, uint32_t lanes,
                                               const reach *to) {
    const lw_op *op = step->origin->op;
    lw_shape shape = lanes != UINT32_MAX                                 ? LW_SCATTERED
                     : has_stride(to->offsets, CHUNKS, op->access.bytes) ? LW_CONTIGUOUS
                     : has_stride(to->offsets, CHUNKS, 0)                ? LW_BROADCAST
                                                                         : LW_SCATTERED;
    lw_touch touch = {.op = op,
                      .instruction = step->origin->instruction,
                      .instructions_after = step->origin->instructions_after,
                      .space = to->space,
                      .region = to->region,
                      .start = to->start,
                      .memory = to->memory,
                      .offsets = (const uint32_t *)to->offsets,
                      .lanes = lanes,
                      .first_lane = step->first_lane,
                      .shape = shape};
    leave_vector_code();
    lw_announce_touch(wave, &touch);
}

INLINE u32v gather_words(const uint8_t *host, u32v offsets) {
    u32v words = {0};
    EACH_ELEMENT(i, LW_WIDTH) {
        words[i] = lw_load32(host + offsets[i]);
    }
    return words;
}

INLINE u32v gather_narrow(const uint8_t *host, u32v offsets, unsigned bytes) {
    u32v words = {0};
    EACH_ELEMENT(i, LW_WIDTH) {
        const uint8_t *from = host + offsets[i];
        words[i] = bytes == 1 ? from[0] : (uint32_t)(from[0] | from[1] << 8);
    }
    return words;
}

/* Word w of the chunk's lanes goes to `out[w * CHUNKS]`. */
INLINE void load_chunk(const uint8_t *host, const u32v *offsets, unsigned bytes, u32v *out) {
    const uint8_t *first = host + (*offsets)[0];
    if (bytes < 4) {
        *out = bytes == 1 ? gather_narrow(host, *offsets, 1) : gather_narrow(host, *offsets, 2);
    } else if (bytes == 4 && has_stride(offsets, 1, 4)) {
        memcpy(out, first, sizeof *out);
    } else if (has_stride(offsets, 1, 0)) {
        for (unsigned word = 0; word < bytes / 4; word++)
            out[word * CHUNKS] = splat(lw_load32(first + 4 * word));
    } else {
        for (unsigned word = 0; word < bytes / 4; word++)
            out[word * CHUNKS] = gather_words(host + 4 * word, *offsets);
    }
}

INLINE uint32_t active_lanes(const lw_step *step, const lw_wave *wave) {
    return wave->file[step->sources[LW_STEP_OFFSET_AND_LANES][1]];
}

/* Both of these return false, having done nothing, if the pass is irregular. */

INLINE bool load(const lw_step *step, lw_wave *wave, lw_space space, unsigned bytes) {
    uint32_t lanes = active_lanes(step, wave);
    reach from;
    if (!lanes || !find_reach(step, wave, space, lanes, bytes, false, &from))
        return false;
    if (wave->worker->announces_loads)
        announce(step, wave, lanes, &from);
    u32v loaded[LW_WIDEST_VECTOR_ACCESS / 4 * CHUNKS];
    EACH_CHUNK(i) {
        load_chunk(from.memory + from.start, &from.offsets[i], bytes, &loaded[i]);
    }
    uint32_t mask = wave->file[step->mask];
    for (unsigned word = 0; word * 4 < bytes; word++) {
        u32v *words = &loaded[word * CHUNKS];
        if (lanes != mask) {
            EACH_CHUNK(i) {
                words[i] = choose_by_bits(lanes >> (i * LW_WIDTH), words[i], splat(0));
            }
        }
        put(wave, step->result[0] + word * wave->lanes, mask, words);
    }
    return true;
}

INLINE bool store(const lw_step *step, lw_wave *wave, lw_space space, unsigned bytes) {
    uint32_t lanes = active_lanes(step, wave);
    reach to;
    if (!lanes || !find_reach(step, wave, space, lanes, bytes, true, &to))
        return false;
    if (wave->worker->touch_observers)
        announce(step, wave, lanes, &to);
    uint8_t *host = to.memory + to.start;
    const uint32_t *offsets = (const uint32_t *)to.offsets;
    const uint32_t *data = &wave->file[step->sources[LW_STEP_DATA][0]];
    if (bytes == 4 && lanes == UINT32_MAX && has_stride(to.offsets, CHUNKS, 4)) {
        EACH_CHUNK(i) {
            memcpy(host + offsets[0] + i * sizeof(u32v), &SOURCE(LW_STEP_DATA, 0, i), sizeof(u32v));
        }
        return true;
    }
    unsigned stride = wave->lanes;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = lw_first_bit(lanes);
        if (bytes == 1)
            host[offsets[lane]] = (uint8_t)data[lane];
        if (bytes == 2)
            memcpy(host + offsets[lane], &data[lane], 2);
        for (unsigned word = 0; word < bytes / 4; word++)
            lw_store32(host + offsets[lane] + 4 * word, data[word * stride + lane]);
    }
    return true;
}

/* The work is a function apart, since a frame that lends out its address prevents a tail call. One
 * word is by far the commonest size, and gets code of its own. */
#define MEMORY_STEP(direction, name, space) \
    __attribute__((noinline)) static bool try_##direction##_##name(const lw_step *step, \
                                                                   lw_wave *wave) { \
        unsigned bytes = step->bytes; \
        return bytes == 4 ? direction(step, wave, space, 4) : direction(step, wave, space, bytes); \
    } \
    static LW_STEP(direction##_##name) { \
        if (try_##direction##_##name(step, wave)) \
            LW_NEXT_STEP; \
        leave_vector_code(); \
        return lw_step_access_pass(step, wave); \
    }

MEMORY_STEP(load, global, LW_GLOBAL)
MEMORY_STEP(load, shared, LW_SHARED)
MEMORY_STEP(load, private, LW_PRIVATE)
MEMORY_STEP(load, generic, LW_GENERIC)
MEMORY_STEP(store, global, LW_GLOBAL)
MEMORY_STEP(store, shared, LW_SHARED)
MEMORY_STEP(store, private, LW_PRIVATE)
MEMORY_STEP(store, generic, LW_GENERIC)

#endif
