/* A tree of metadata: YAML in source text, MessagePack in an object. It lives in an arena. */
#ifndef LW_OBJECT_NODE_H
#define LW_OBJECT_NODE_H

#include "base/bytes.h"
#include "base/span.h"

/* In the order in which LLVM sorts keys of different kinds. */
typedef enum lw_node_kind {
    LW_NODE_SIGNED,
    LW_NODE_UNSIGNED,
    LW_NODE_NIL,
    LW_NODE_BOOLEAN,
    LW_NODE_REAL,
    LW_NODE_STRING,
    LW_NODE_LIST,
    LW_NODE_MAP
} lw_node_kind;

typedef struct lw_node lw_node;
struct lw_node {
    lw_node_kind kind;
    uint64_t integer; /* also a boolean */
    double real;
    lw_span text;          /* a zero byte follows it */
    lw_node *first, *last; /* of a list, or of a map's values in the order of their keys */
    size_t count;
    lw_node *key, *next;
    uint32_t line, column; /* in the YAML, from 0 */
};

#define LW_EACH_NODE(child, parent) \
    for (lw_node *child = (parent) ? (parent)->first : NULL; child; child = child->next)

typedef struct lw_node_error {
    const char *message, *fix;
    uint32_t line, column;
} lw_node_error;

lw_node *lw_node_create(lw_arena *arena, lw_node_kind kind);
lw_node *lw_node_unsigned(lw_arena *arena, uint64_t value);
lw_node *lw_node_string(lw_arena *arena, lw_span text);

void lw_node_append(lw_node *list, lw_node *item);
/* Returns false, and changes nothing, if the key is there already. */
bool lw_node_insert(lw_node *map, lw_node *key, lw_node *value);
/* NULL if the key is absent, or if `map` is NULL or no map. */
lw_node *lw_node_get(const lw_node *map, const char *key);

/* Turns a string into the number or boolean that it spells, if it spells one. */
void lw_node_interpret(lw_node *node);

void lw_node_print_yaml(const lw_node *root, lw_bytes *out);

/* The adapters. Those that read return NULL for bad input. */
lw_node *lw_node_parse_yaml(lw_arena *arena, lw_span text, lw_node_error *error);
lw_node *lw_node_unpack(lw_arena *arena, const void *bytes, size_t size);
void lw_node_pack(const lw_node *root, lw_bytes *out);

#endif
