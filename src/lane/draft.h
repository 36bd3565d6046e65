/* An instruction while it is being built: shared by the builder and its finishing passes. */
#ifndef LW_LANE_DRAFT_H
#define LW_LANE_DRAFT_H

#include "lane/builder.h"

/* Until the end, each temporary word has a number of its own, counted from here. */
enum { LW_FIRST_DRAFT_SLOT = 1024 };

typedef struct lw_draft_word {
    lw_value whole;   /* the temporary that it is part of */
    lw_value copy_of; /* set when a join only copied it */
    bool live;
    size_t last_use;
    uint16_t slot; /* the real one */
} lw_draft_word;

typedef struct lw_draft_write {
    lw_value reg, value;
    bool masked;
} lw_draft_write;

typedef LW_LIST(lw_register_use) lw_use_list;

struct lw_builder {
    lw_arena *arena;
    unsigned lanes;
    uint32_t mode;
    lw_instruction instruction;
    LW_LIST(lw_op) ops;
    LW_LIST(lw_op) indexed_writes;
    LW_LIST(lw_draft_write) pending;
    LW_LIST(lw_draft_word) words;
    lw_use_list reads, writes;
    lw_op control;
    bool has_control, stopped;
};

static inline bool lw_is_draft(lw_value value) {
    return value.kind >= LW_SCALAR && value.slot >= LW_FIRST_DRAFT_SLOT;
}

static inline lw_draft_word *lw_draft_word_of(lw_builder *builder, lw_value value, unsigned word) {
    return &builder->words.items[value.slot - LW_FIRST_DRAFT_SLOT + word];
}

static inline bool lw_same_slots(lw_value a, lw_value b) {
    return a.kind >= LW_SCALAR && a.kind == b.kind && a.slot == b.slot && a.words == b.words;
}

lw_value lw_draft_temporary(lw_builder *builder, lw_value_kind kind, unsigned words);
void lw_draft_move(lw_builder *builder, lw_value to, lw_value from, bool masked);

#endif
