/* Reading YAML with libyaml, into the values that LLVM's reader gives it. */
#include "object/node.h"

#include <yaml.h>

/* No deeper than msgpack-c reads back. */
enum { DEEPEST = 30 };

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    lw_arena *arena;
    lw_node_error *error;
} reader;

static lw_node *fail(reader *r, size_t line, size_t column, const char *message) {
    *r->error = (lw_node_error){message, NULL, (uint32_t)line, (uint32_t)column};
    return NULL;
}

static lw_node *fail_here(reader *r, const char *message) {
    return fail(r, r->event.start_mark.line, r->event.start_mark.column, message);
}

static bool advance(reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    fail(r, r->parser.problem_mark.line, r->parser.problem_mark.column,
         lw_arena_printf(r->arena, "the metadata is not YAML: %s",
                         r->parser.problem ? r->parser.problem : "it is too large"));
    return false;
}

static lw_node *read_scalar(reader *r, bool is_key) {
    const char *value = (const char *)r->event.data.scalar.value;
    const char *tag = (const char *)r->event.data.scalar.tag;
    size_t length = r->event.data.scalar.length;
    if (!length && !tag && !is_key && r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        return lw_node_create(r->arena, LW_NODE_LIST);
    lw_node *node = lw_node_string(r->arena, (lw_span){value, value + length});
    if (!tag || is_key || strcmp(tag, YAML_STR_TAG) == 0) {
        lw_node_interpret(node);
    } else if (strcmp(tag, "!nil") == 0) {
        node->kind = LW_NODE_NIL;
    } else if (strcmp(tag, "!float") == 0) {
        char *end;
        node->kind = LW_NODE_REAL;
        node->real = strtod(node->text.start, &end);
        if (end != node->text.end)
            return fail_here(r, "`!float` needs a number");
    } else if (strcmp(tag, "!int") == 0) {
        lw_node_interpret(node);
        if (node->kind > LW_NODE_UNSIGNED)
            return fail_here(r, "`!int` needs an integer");
    } else if (strcmp(tag, "!bool") == 0) {
        lw_node_interpret(node);
        if (node->kind != LW_NODE_BOOLEAN)
            return fail_here(r, "`!bool` needs `true` or `false`");
    }
    return node;
}

static lw_node *read_node(reader *r, unsigned depth, bool is_key);

static lw_node *read_list(reader *r, unsigned depth) {
    lw_node *list = lw_node_create(r->arena, LW_NODE_LIST);
    while (advance(r)) {
        if (r->event.type == YAML_SEQUENCE_END_EVENT)
            return list;
        lw_node *item = read_node(r, depth + 1, false);
        if (!item)
            break;
        lw_node_append(list, item);
    }
    return NULL;
}

static lw_node *read_map(reader *r, unsigned depth) {
    lw_node *map = lw_node_create(r->arena, LW_NODE_MAP);
    while (advance(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT)
            return map;
        lw_node *key = read_node(r, depth + 1, true);
        lw_node *value = key && advance(r) ? read_node(r, depth + 1, false) : NULL;
        if (!value)
            break;
        if (!lw_node_insert(map, key, value))
            return fail(r, key->line, key->column,
                        lw_arena_printf(r->arena, "`%s` is given twice", key->text.start));
    }
    return NULL;
}

static lw_node *read_node(reader *r, unsigned depth, bool is_key) {
    yaml_mark_t start = r->event.start_mark;
    lw_node *node;
    if (r->event.type == YAML_SCALAR_EVENT)
        node = read_scalar(r, is_key);
    else if (r->event.type == YAML_ALIAS_EVENT)
        return fail_here(r, "metadata cannot use YAML aliases");
    else if (is_key)
        return fail_here(r, "a key cannot be a list or a map");
    else if (depth >= DEEPEST)
        return fail_here(r, "the metadata is nested too deeply");
    else if (r->event.type == YAML_SEQUENCE_START_EVENT)
        node = read_list(r, depth);
    else
        node = read_map(r, depth);
    if (node) {
        node->line = (uint32_t)start.line;
        node->column = (uint32_t)start.column;
    }
    return node;
}

static lw_node *read_document(reader *r) {
    do {
        if (!advance(r))
            return NULL;
    } while (r->event.type == YAML_STREAM_START_EVENT ||
             r->event.type == YAML_DOCUMENT_START_EVENT);
    if (r->event.type == YAML_STREAM_END_EVENT)
        return fail(r, 0, 0, "the metadata is empty");
    lw_node *root = read_node(r, 0, false);
    return root && advance(r) ? root : NULL;
}

/* YAML forbids tabs in indentation; LLVM lets some through, as one space each. */
static void replace_leading_tabs(lw_bytes *text) {
    bool leading = true;
    for (size_t i = 0; i < text->size; i++) {
        uint8_t c = text->data[i];
        if (leading && c == '\t')
            text->data[i] = ' ';
        leading = c == '\n' || (leading && (c == ' ' || c == '\t' || c == '-'));
    }
}

lw_node *lw_node_parse_yaml(lw_arena *arena, lw_span text, lw_node_error *error) {
    reader r = {.arena = arena, .error = error};
    if (!yaml_parser_initialize(&r.parser))
        return fail(&r, 0, 0, "there is no memory to read the metadata");
    lw_bytes copy = {0};
    lw_bytes_append(&copy, text.start, lw_span_length(text));
    replace_leading_tabs(&copy);
    yaml_parser_set_input_string(&r.parser, copy.data, copy.size);
    lw_node *root = read_document(&r);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    lw_bytes_free(&copy);
    return root;
}
