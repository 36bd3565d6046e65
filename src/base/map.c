#include "base/map.h"

struct lw_map_entry {
    const char *key;
    size_t length, value;
    uint32_t hash;
};

/* FNV-1a. */
uint32_t lw_hash(lw_span text) {
    uint32_t hash = 2166136261U;
    for (const char *at = text.start; at < text.end; at++)
        hash = (hash ^ (uint8_t)*at) * 16777619U;
    return hash;
}

/* The entry that holds the key, or the empty one where it belongs. */
static struct lw_map_entry *probe(const lw_map *map, lw_span key, uint32_t hash) {
    size_t length = lw_span_length(key);
    for (size_t index = hash;; index++) {
        struct lw_map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            (!length || memcmp(entry->key, key.start, length) == 0)))
            return entry;
    }
}

static void grow(lw_map *map) {
    struct lw_map_entry *old = map->entries;
    size_t old_capacity = map->capacity;
    map->capacity = old_capacity ? old_capacity * 2 : 16;
    map->entries = lw_allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *probe(map, (lw_span){old[i].key, old[i].key + old[i].length}, old[i].hash) = old[i];
    free(old);
}

size_t *lw_map_find(const lw_map *map, lw_span key) {
    if (!map->count)
        return NULL;
    struct lw_map_entry *entry = probe(map, key, lw_hash(key));
    return entry->key ? &entry->value : NULL;
}

void lw_map_put(lw_map *map, lw_span key, size_t value) {
    if (map->count * 2 >= map->capacity)
        grow(map);
    uint32_t hash = lw_hash(key);
    struct lw_map_entry *entry = probe(map, key, hash);
    if (!entry->key) {
        entry->length = lw_span_length(key);
        entry->key = lw_arena_text(&map->keys, key.start, entry->length);
        entry->hash = hash;
        map->count++;
    }
    entry->value = value;
}

void lw_map_free(lw_map *map) {
    free(map->entries);
    lw_arena_free(&map->keys);
    *map = (lw_map){0};
}
