/* Allocation. These calls are for bookkeeping and abort when memory runs out; whatever a user's
 * input sizes directly is checked against a limit first, or allocated with calloc and tested. */
#ifndef LW_BASE_MEMORY_H
#define LW_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define LW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Zeroed memory, released with free. */
__attribute__((returns_nonnull)) void *lw_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *lw_allocate_aligned(size_t alignment, size_t size);
__attribute__((returns_nonnull)) void *lw_reallocate(void *memory, size_t count, size_t size);

/* A growing array: `LW_LIST(int) numbers = {0}; LW_PUSH(numbers, 7); LW_LIST_FREE(numbers);` */
#define LW_LIST(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

#define LW_RESERVE(list, wanted) \
    ((list).items = (__typeof__((list).items))lw_list_reserve( \
         (void *)(list).items, &(list).capacity, (wanted), sizeof(__typeof__(*(list).items))))
#define LW_PUSH(list, ...) \
    (LW_RESERVE(list, (list).count + 1), (list).items[(list).count] = (__VA_ARGS__), \
     (void)(list).count++)
#define LW_LAST(list) ((list).items[(list).count - 1])
#define LW_LIST_FREE(list) \
    (free((void *)(list).items), (list).items = NULL, (void)((list).count = (list).capacity = 0))

__attribute__((returns_nonnull)) static inline void *lw_list_reserve(void *items, size_t *capacity,
                                                                     size_t wanted, size_t size) {
    if (items && wanted <= *capacity)
        return items;
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = wanted > doubled ? wanted : doubled;
    return lw_reallocate(items, *capacity, size);
}

/* Many small allocations that are freed together. Starts from zeros. */
typedef struct lw_arena {
    struct lw_arena_chunk *chunks;
    char *next;
    size_t left;
} lw_arena;

/* Zeroed, and aligned for any scalar type. */
__attribute__((returns_nonnull)) void *lw_arena_allocate(lw_arena *arena, size_t size);
void *lw_arena_copy(lw_arena *arena, const void *data, size_t size);
/* Adds the closing zero byte. */
char *lw_arena_text(lw_arena *arena, const char *text, size_t length);
/* NULL stays NULL. */
char *lw_arena_string(lw_arena *arena, const char *string);
LW_PRINTF(2) char *lw_arena_printf(lw_arena *arena, const char *format, ...);
char *lw_arena_vprintf(lw_arena *arena, const char *format, va_list arguments);
void lw_arena_free(lw_arena *arena);

#endif
