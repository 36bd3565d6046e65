/* MessagePack, with msgpack-c. */
#include "object/node.h"

#include <float.h>
#include <math.h>
#include <msgpack.h>

static int append(void *out, const char *data, size_t size) {
    lw_bytes_append(out, data, size);
    return 0;
}

static void pack(msgpack_packer *packer, const lw_node *node) {
    switch (node->kind) {
    case LW_NODE_SIGNED: msgpack_pack_int64(packer, (int64_t)node->integer); break;
    case LW_NODE_UNSIGNED: msgpack_pack_uint64(packer, node->integer); break;
    case LW_NODE_NIL: msgpack_pack_nil(packer); break;
    case LW_NODE_BOOLEAN: (node->integer ? msgpack_pack_true : msgpack_pack_false)(packer); break;
    case LW_NODE_REAL:
        /* LLVM narrows whatever lies in a float's range. */
        if (fabs(node->real) >= FLT_MIN && fabs(node->real) <= FLT_MAX)
            msgpack_pack_float(packer, (float)node->real);
        else
            msgpack_pack_double(packer, node->real);
        break;
    case LW_NODE_STRING:
        msgpack_pack_str_with_body(packer, node->text.start, lw_span_length(node->text));
        break;
    case LW_NODE_LIST: msgpack_pack_array(packer, node->count); break;
    case LW_NODE_MAP: msgpack_pack_map(packer, node->count); break;
    }
    LW_EACH_NODE(child, node) {
        if (node->kind == LW_NODE_MAP)
            pack(packer, child->key);
        pack(packer, child);
    }
}

void lw_node_pack(const lw_node *root, lw_bytes *out) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, append);
    pack(&packer, root);
}

static lw_node *convert(lw_arena *arena, const msgpack_object *object);

static lw_node *convert_list(lw_arena *arena, const msgpack_object_array *array) {
    lw_node *list = lw_node_create(arena, LW_NODE_LIST);
    for (uint32_t i = 0; i < array->size; i++) {
        lw_node *item = convert(arena, &array->ptr[i]);
        if (!item)
            return NULL;
        lw_node_append(list, item);
    }
    return list;
}

static lw_node *convert_map(lw_arena *arena, const msgpack_object_map *pairs) {
    lw_node *map = lw_node_create(arena, LW_NODE_MAP);
    for (uint32_t i = 0; i < pairs->size; i++) {
        lw_node *key = convert(arena, &pairs->ptr[i].key);
        lw_node *value = convert(arena, &pairs->ptr[i].val);
        if (!key || !value || key->kind >= LW_NODE_LIST || !lw_node_insert(map, key, value))
            return NULL;
    }
    return map;
}

static lw_node *scalar(lw_arena *arena, lw_node_kind kind, uint64_t integer, double real) {
    lw_node *node = lw_node_create(arena, kind);
    node->integer = integer;
    node->real = real;
    return node;
}

static lw_node *convert(lw_arena *arena, const msgpack_object *object) {
    const msgpack_object_union *via = &object->via;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL: return lw_node_create(arena, LW_NODE_NIL);
    case MSGPACK_OBJECT_BOOLEAN: return scalar(arena, LW_NODE_BOOLEAN, via->boolean, 0);
    case MSGPACK_OBJECT_POSITIVE_INTEGER: return lw_node_unsigned(arena, via->u64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return scalar(arena, LW_NODE_SIGNED, via->u64, 0);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return scalar(arena, LW_NODE_REAL, 0, via->f64);
    case MSGPACK_OBJECT_STR:
        return lw_node_string(arena, via->str.size
                                         ? (lw_span){via->str.ptr, via->str.ptr + via->str.size}
                                         : lw_span_of(""));
    case MSGPACK_OBJECT_ARRAY: return convert_list(arena, &via->array);
    case MSGPACK_OBJECT_MAP: return convert_map(arena, &via->map);
    default: return NULL;
    }
}

lw_node *lw_node_unpack(lw_arena *arena, const void *bytes, size_t size) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    lw_node *root = NULL;
    if (msgpack_unpack_next(&unpacked, bytes, size, NULL) > 0)
        root = convert(arena, &unpacked.data);
    msgpack_unpacked_destroy(&unpacked);
    return root;
}
