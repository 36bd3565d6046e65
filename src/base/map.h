/* A hash table from byte strings to indices. It keeps its own copy of each key. */
#ifndef LW_BASE_MAP_H
#define LW_BASE_MAP_H

#include <stdint.h>

#include "base/memory.h"
#include "base/span.h"

typedef struct lw_map {
    struct lw_map_entry *entries;
    size_t count, capacity;
    lw_arena keys;
} lw_map;

/* NULL if the key is absent. The pointer lasts until the next lw_map_put. */
size_t *lw_map_find(const lw_map *map, lw_span key);
void lw_map_put(lw_map *map, lw_span key, size_t value);
void lw_map_free(lw_map *map);

uint32_t lw_hash(lw_span text);

#endif
