#include "object/hsa_schema.h"

#include "base/suggest.h"

typedef enum value_type { INTEGER, BOOLEAN, STRING, MAP } value_type;

enum { ANY_LENGTH = -1 };

/* Keys that no rule names are allowed. */
typedef struct rule {
    const char *key;
    value_type type;
    bool required;
    int length;                 /* if not 0, the value is a list of this many of `type` */
    const char *const *choices; /* for a string */
    const struct rule *rules;   /* for a map */
} rule;

static const char *const value_kinds[] = {"by_value",
                                          "global_buffer",
                                          "dynamic_shared_pointer",
                                          "sampler",
                                          "image",
                                          "pipe",
                                          "queue",
                                          "hidden_block_count_x",
                                          "hidden_block_count_y",
                                          "hidden_block_count_z",
                                          "hidden_group_size_x",
                                          "hidden_group_size_y",
                                          "hidden_group_size_z",
                                          "hidden_remainder_x",
                                          "hidden_remainder_y",
                                          "hidden_remainder_z",
                                          "hidden_global_offset_x",
                                          "hidden_global_offset_y",
                                          "hidden_global_offset_z",
                                          "hidden_grid_dims",
                                          "hidden_none",
                                          "hidden_printf_buffer",
                                          "hidden_hostcall_buffer",
                                          "hidden_heap_v1",
                                          "hidden_default_queue",
                                          "hidden_completion_action",
                                          "hidden_multigrid_sync_arg",
                                          "hidden_dynamic_lds_size",
                                          "hidden_private_base",
                                          "hidden_shared_base",
                                          "hidden_queue_ptr",
                                          NULL};
static const char *const address_spaces[] = {"private", "global", "constant", "local",
                                             "generic", "region", NULL};
static const char *const accesses[] = {"read_only", "write_only", "read_write", NULL};
static const char *const languages[] = {"OpenCL C", "OpenCL C++", "HCC", "HIP",
                                        "OpenMP",   "Assembler",  NULL};

static const rule argument_rules[] = {
    {".name", .type = STRING},
    {".type_name", .type = STRING},
    {".size", INTEGER, .required = true},
    {".offset", INTEGER, .required = true},
    {".value_kind", STRING, .required = true, .choices = value_kinds},
    {".pointee_align", .type = INTEGER},
    {".address_space", STRING, .choices = address_spaces},
    {".access", STRING, .choices = accesses},
    {".actual_access", STRING, .choices = accesses},
    {".is_const", .type = BOOLEAN},
    {".is_restrict", .type = BOOLEAN},
    {".is_volatile", .type = BOOLEAN},
    {".is_pipe", .type = BOOLEAN},
    {0},
};

static const rule kernel_rules[] = {
    {".name", STRING, .required = true},
    {".symbol", STRING, .required = true},
    {".language", STRING, .choices = languages},
    {".language_version", INTEGER, .length = 2},
    {".args", MAP, .length = ANY_LENGTH, .rules = argument_rules},
    {".reqd_workgroup_size", INTEGER, .length = 3},
    {".workgroup_size_hint", INTEGER, .length = 3},
    {".vec_type_hint", .type = STRING},
    {".device_enqueue_symbol", .type = STRING},
    {".kernarg_segment_size", INTEGER, .required = true},
    {".group_segment_fixed_size", INTEGER, .required = true},
    {".private_segment_fixed_size", INTEGER, .required = true},
    {".uses_dynamic_stack", .type = BOOLEAN},
    {".workgroup_processor_mode", .type = INTEGER},
    {".kernarg_segment_align", INTEGER, .required = true},
    {".wavefront_size", INTEGER, .required = true},
    {".sgpr_count", INTEGER, .required = true},
    {".vgpr_count", INTEGER, .required = true},
    {".max_flat_workgroup_size", INTEGER, .required = true},
    {".sgpr_spill_count", .type = INTEGER},
    {".vgpr_spill_count", .type = INTEGER},
    {".uniform_work_group_size", .type = INTEGER},
    {0},
};

static const rule root_rules[] = {
    {"amdhsa.version", INTEGER, .required = true, .length = 2},
    {"amdhsa.printf", STRING, .length = ANY_LENGTH},
    {"amdhsa.kernels", MAP, .required = true, .length = ANY_LENGTH, .rules = kernel_rules},
    {0},
};

typedef struct checker {
    lw_arena *arena;
    lw_node_error *error;
} checker;

LW_PRINTF(3) static bool fail(checker *c, const lw_node *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *c->error =
        (lw_node_error){lw_arena_vprintf(c->arena, format, arguments), NULL, at->line, at->column};
    va_end(arguments);
    return false;
}

static bool check_choice(checker *c, const lw_node *value, const rule *wanted) {
    lw_suggestion suggestion = lw_suggest(value->text);
    for (const char *const *choice = wanted->choices; *choice; choice++)
        if (lw_span_is(value->text, *choice))
            return true;
    for (const char *const *choice = wanted->choices; *choice; choice++)
        lw_suggest_offer(&suggestion, *choice);
    fail(c, value, "`%s` cannot be `%s`", wanted->key, value->text.start);
    if (suggestion.best)
        c->error->fix = lw_arena_printf(c->arena, "did you mean `%s`?", suggestion.best);
    else
        c->error->fix = lw_arena_printf(c->arena, "write a value such as `%s` or `%s`",
                                        wanted->choices[0], wanted->choices[1]);
    return false;
}

static bool report_missing(checker *c, const lw_node *map, const char *key) {
    lw_suggestion suggestion = lw_suggest(lw_span_of(key));
    LW_EACH_NODE(value, map) {
        lw_suggest_offer(&suggestion, value->key->text.start);
    }
    fail(c, map, "the metadata needs `%s` here", key);
    if (suggestion.best)
        c->error->fix =
            lw_arena_printf(c->arena, "add it, or see whether `%s` is misspelt", suggestion.best);
    return false;
}

static bool check_entry(checker *c, lw_node *value, const rule *wanted);

static bool check_map(checker *c, const lw_node *map, const rule *rules) {
    for (const rule *wanted = rules; wanted->key; wanted++) {
        lw_node *value = lw_node_get(map, wanted->key);
        if (!value && wanted->required)
            return report_missing(c, map, wanted->key);
        if (value && !check_entry(c, value, wanted))
            return false;
    }
    return true;
}

static bool check_value(checker *c, lw_node *value, const rule *wanted) {
    if (wanted->type == MAP)
        return value->kind == LW_NODE_MAP
                   ? check_map(c, value, wanted->rules)
                   : fail(c, value, "each item of `%s` must have keys and values", wanted->key);
    if (wanted->type == STRING) {
        if (value->kind == LW_NODE_STRING)
            return !wanted->choices || check_choice(c, value, wanted);
        fail(c, value, "`%s` must be a string", wanted->key);
        if (value->kind < LW_NODE_STRING)
            c->error->fix = "put `!str` before a string that reads as a number or a boolean";
        return false;
    }
    lw_node_interpret(value);
    if (wanted->type == BOOLEAN)
        return value->kind == LW_NODE_BOOLEAN ||
               fail(c, value, "`%s` must be `true` or `false`", wanted->key);
    return value->kind <= LW_NODE_UNSIGNED ||
           fail(c, value, "`%s` must be an integer", wanted->key);
}

static bool check_entry(checker *c, lw_node *value, const rule *wanted) {
    if (!wanted->length)
        return check_value(c, value, wanted);
    if (value->kind != LW_NODE_LIST)
        return fail(c, value, "`%s` must be a list", wanted->key);
    if (wanted->length != ANY_LENGTH && value->count != (size_t)wanted->length)
        return fail(c, value, "`%s` must have %d items, not %zu", wanted->key, wanted->length,
                    value->count);
    LW_EACH_NODE(item, value) {
        if (!check_value(c, item, wanted))
            return false;
    }
    return true;
}

bool lw_hsa_check_metadata(lw_node *root, lw_arena *arena, lw_node_error *error) {
    checker c = {arena, error};
    if (root->kind != LW_NODE_MAP)
        return fail(&c, root, "the metadata must have keys and values, such as `amdhsa.version`");
    return check_map(&c, root, root_rules);
}
