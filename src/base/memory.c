#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"

enum { CHUNK_SIZE = 32 * 1024, ARENA_ALIGNMENT = 16 };

struct lw_arena_chunk {
    struct lw_arena_chunk *previous;
    _Alignas(ARENA_ALIGNMENT) char data[];
};

static void *or_abort(void *memory) {
    if (!memory)
        abort();
    return memory;
}

void *lw_allocate(size_t count, size_t size) {
    return or_abort(calloc(count ? count : 1, size ? size : 1));
}

void *lw_allocate_aligned(size_t alignment, size_t size) {
    size = (size_t)lw_align_up(size ? size : 1, alignment);
    return memset(or_abort(aligned_alloc(alignment, size)), 0, size);
}

void *lw_reallocate(void *memory, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        abort();
    return or_abort(realloc(memory, total ? total : 1));
}

void *lw_arena_allocate(lw_arena *arena, size_t size) {
    size = (size_t)lw_align_up(size ? size : 1, ARENA_ALIGNMENT);
    if (size > arena->left) {
        bool own_chunk = size > CHUNK_SIZE / 4;
        struct lw_arena_chunk *chunk =
            lw_allocate(1, sizeof *chunk + (own_chunk ? size : CHUNK_SIZE));
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
        if (own_chunk)
            return chunk->data;
        arena->next = chunk->data;
        arena->left = CHUNK_SIZE;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *lw_arena_copy(lw_arena *arena, const void *data, size_t size) {
    void *copy = lw_arena_allocate(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *lw_arena_text(lw_arena *arena, const char *text, size_t length) {
    char *copy = lw_arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *lw_arena_string(lw_arena *arena, const char *string) {
    return string ? lw_arena_text(arena, string, strlen(string)) : NULL;
}

char *lw_arena_vprintf(lw_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = lw_arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *lw_arena_printf(lw_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void lw_arena_free(lw_arena *arena) {
    while (arena->chunks) {
        struct lw_arena_chunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (lw_arena){0};
}
