#include "object/node.h"

#include <errno.h>
#include <inttypes.h>

#include "base/bits.h"

lw_node *lw_node_create(lw_arena *arena, lw_node_kind kind) {
    lw_node *node = lw_arena_allocate(arena, sizeof *node);
    node->kind = kind;
    node->text = lw_span_of("");
    return node;
}

lw_node *lw_node_unsigned(lw_arena *arena, uint64_t value) {
    lw_node *node = lw_node_create(arena, LW_NODE_UNSIGNED);
    node->integer = value;
    return node;
}

lw_node *lw_node_string(lw_arena *arena, lw_span text) {
    lw_node *node = lw_node_create(arena, LW_NODE_STRING);
    node->text.start = lw_arena_text(arena, text.start, lw_span_length(text));
    node->text.end = node->text.start + lw_span_length(text);
    return node;
}

void lw_node_append(lw_node *list, lw_node *item) {
    *(list->last ? &list->last->next : &list->first) = item;
    list->last = item;
    list->count++;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const lw_node *a, const lw_node *b) {
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    if (a->kind == LW_NODE_SIGNED)
        return ORDER((int64_t)a->integer, (int64_t)b->integer);
    if (a->kind == LW_NODE_REAL)
        return ORDER(a->real, b->real);
    if (a->kind != LW_NODE_STRING)
        return ORDER(a->integer, b->integer);
    size_t a_length = lw_span_length(a->text), b_length = lw_span_length(b->text);
    int order = memcmp(a->text.start, b->text.start, LW_MIN(a_length, b_length));
    return order ? order : ORDER(a_length, b_length);
}

bool lw_node_insert(lw_node *map, lw_node *key, lw_node *value) {
    value->key = key;
    if (!map->last || compare_keys(map->last->key, key) < 0) {
        lw_node_append(map, value);
        return true;
    }
    lw_node **link = &map->first;
    while (compare_keys((*link)->key, key) < 0)
        link = &(*link)->next;
    if (compare_keys((*link)->key, key) == 0)
        return false;
    value->next = *link;
    *link = value;
    map->count++;
    return true;
}

lw_node *lw_node_get(const lw_node *map, const char *key) {
    if (!map || map->kind != LW_NODE_MAP)
        return NULL;
    LW_EACH_NODE(value, map) {
        if (value->key->kind == LW_NODE_STRING && lw_span_is(value->key->text, key))
            return value;
    }
    return NULL;
}

static bool parse_unsigned(lw_span text, uint64_t *value) {
    int base = 10;
    if (lw_span_length(text) > 1 && text.start[0] == '0') {
        char mark = text.start[1];
        base = mark == 'x' || mark == 'X' ? 16 : mark == 'b' || mark == 'B' ? 2 : 8;
        text.start += base != 8 || mark == 'o' ? 2 : 1;
    }
    if (lw_span_empty(text) || strspn(text.start, "0123456789abcdefABCDEF") < lw_span_length(text))
        return false;
    char *end;
    errno = 0;
    *value = strtoull(text.start, &end, base);
    return end == text.end && !errno;
}

/* As LLVM does it, for which even an empty string is a real number. */
void lw_node_interpret(lw_node *node) {
    if (node->kind != LW_NODE_STRING)
        return;
    lw_span text = node->text;
    uint64_t value;
    if (parse_unsigned(text, &value)) {
        node->kind = LW_NODE_UNSIGNED;
        node->integer = value;
    } else if (text.start[0] == '-' &&
               parse_unsigned((lw_span){text.start + 1, text.end}, &value) &&
               value <= (uint64_t)INT64_MAX + 1) {
        node->kind = LW_NODE_SIGNED;
        node->integer = -value;
    } else if (lw_span_is(text, "true") || lw_span_is(text, "false")) {
        node->kind = LW_NODE_BOOLEAN;
        node->integer = text.start[0] == 't';
    } else {
        char *end;
        node->real = strtod(text.start, &end);
        if (end == text.end)
            node->kind = LW_NODE_REAL;
    }
}

static bool made_of(lw_span text, const char *punctuation) {
    for (const char *at = text.start; at < text.end; at++)
        if (!lw_continues_name(*at) && (!*at || !strchr(punctuation, *at)))
            return false;
    return true;
}

/* An assembler takes `;` and `//` for comments, except between double quotes. */
static void print_string(lw_span text, lw_bytes *out) {
    if (lw_starts_name(*text.start) && text.end[-1] != ' ' && made_of(text, " -")) {
        lw_bytes_puts(out, text.start);
    } else if (made_of(text, " -*+:%<>()[],")) {
        lw_bytes_printf(out, "'%s'", text.start);
    } else {
        lw_bytes_putc(out, '"');
        for (const char *at = text.start; at < text.end; at++) {
            if ((uint8_t)*at < ' ' || *at == '"' || *at == '\\' || *at == 0x7f)
                lw_bytes_printf(out, "\\x%02x", *at);
            else
                lw_bytes_putc(out, *at);
        }
        lw_bytes_putc(out, '"');
    }
}

static void print_scalar(const lw_node *node, lw_bytes *out) {
    switch (node->kind) {
    case LW_NODE_SIGNED: lw_bytes_printf(out, "%" PRId64, (int64_t)node->integer); break;
    case LW_NODE_UNSIGNED: lw_bytes_printf(out, "%" PRIu64, node->integer); break;
    case LW_NODE_NIL: lw_bytes_puts(out, "!nil ''"); break;
    case LW_NODE_BOOLEAN: lw_bytes_puts(out, node->integer ? "true" : "false"); break;
    case LW_NODE_REAL: lw_bytes_printf(out, "%.16e", node->real); break;
    case LW_NODE_LIST: lw_bytes_puts(out, "[]"); break;
    case LW_NODE_MAP: lw_bytes_puts(out, "{}"); break;
    case LW_NODE_STRING: {
        lw_node untagged = *node;
        lw_node_interpret(&untagged);
        if (untagged.kind != LW_NODE_STRING)
            lw_bytes_puts(out, "!str ");
        print_string(node->text, out);
    }
    }
}

/* The caller has indented the first line. */
static void print_node(const lw_node *node, size_t indent, lw_bytes *out) {
    if (!node->count) {
        print_scalar(node, out);
        lw_bytes_putc(out, '\n');
    }
    LW_EACH_NODE(child, node) {
        if (child != node->first)
            lw_bytes_fill(out, ' ', indent);
        if (node->kind == LW_NODE_LIST) {
            lw_bytes_puts(out, "- ");
        } else {
            print_scalar(child->key, out);
            lw_bytes_puts(out, child->count ? ":\n" : ": ");
            lw_bytes_fill(out, ' ', child->count ? indent + 2 : 0);
        }
        print_node(child, indent + 2, out);
    }
}

void lw_node_print_yaml(const lw_node *root, lw_bytes *out) {
    lw_bytes_puts(out, "---\n");
    print_node(root, 0, out);
    lw_bytes_puts(out, "...\n");
}
