/* Runs the checks that depend only on a wave's path, at the cost of one lookup a block.
 *
 * A node is a block, entered from another with a certain pipeline. It remembers the block's
 * mistakes, the pipeline after it and the nodes that have followed it. All waves share the nodes,
 * so after a loop's first rounds they only walk from one to the next. */
#include "check/checker.h"
#include "check/descriptor.h"
#include "check/pipeline.h"

/* Beyond this, a wave on a new path works out each block for itself. */
enum { MEMO_BYTES = 16 << 20 };

typedef struct node {
    const struct edge *_Atomic edges;
    lw_mistakes mistakes;
    const lw_block *block;
    lw_pipeline pipeline;
    lw_flight flight;
} node;

typedef struct edge {
    const lw_block *block;
    node *to;
    const struct edge *next;
} edge;

/* A wave's own state. */
typedef struct walker {
    node *at;
    node own;
} walker;

typedef struct path_check {
    lw_check check;
    lw_subject subject;
    lw_map entries;
    node start;

    /* Under the checker's lock */
    lw_map index;
    LW_LIST(node *) nodes;
    lw_arena arena;
    size_t bytes;
    lw_bytes key;
} path_check;

typedef struct visit {
    path_check *paths;
    const lw_block *block;
} visit;

static const lw_instruction *last_instruction(const lw_block *block) {
    return block ? &block->instructions[block->instruction_count - 1] : NULL;
}

/* `to` may be `from`. */
static void work_out(const path_check *paths, const node *from, const lw_block *block, node *to) {
    const lw_instruction *previous = last_instruction(from->block);
    if (to != from) {
        lw_pipeline_copy(&to->pipeline, &from->pipeline);
        to->flight = from->flight;
    }
    to->block = block;
    to->mistakes.count = 0;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        if (previous)
            lw_check_arrival(&paths->subject, previous, instruction->address, &to->mistakes);
        lw_pipeline_step(&to->pipeline, &paths->subject, instruction, &to->mistakes);
        lw_flight_step(&to->flight, paths->subject.meaning, instruction);
        previous = instruction;
    }
}

/* So that a mistake which is allowed costs nothing each time round. */
static void drop_allowed(lw_findings *findings, lw_mistakes *mistakes) {
    size_t kept = 0;
    for (size_t i = 0; i < mistakes->count; i++)
        if (!lw_findings_allow(findings, &mistakes->items[i].site))
            mistakes->items[kept++] = mistakes->items[i];
    mistakes->count = kept;
}

/* NULL if it is new and there is no room. */
static node *intern(path_check *paths, const node *from, const lw_block *block) {
    lw_bytes *key = &paths->key;
    const lw_block *blocks[] = {from->block, block};
    key->size = 0;
    lw_bytes_append(key, (const void *)blocks, sizeof blocks);
    lw_bytes_append(key, &from->flight, sizeof from->flight);
    lw_pipeline_key(&from->pipeline, key);
    lw_span name = lw_span_of_bytes(key->data, key->size);
    const size_t *known = lw_map_find(&paths->index, name);
    if (known || paths->bytes > MEMO_BYTES)
        return known ? paths->nodes.items[*known] : NULL;

    node *made = lw_arena_allocate(&paths->arena, sizeof *made);
    work_out(paths, from, block, made);
    drop_allowed(paths->check.checker->findings, &made->mistakes);
    lw_map_put(&paths->index, name, paths->nodes.count);
    LW_PUSH(paths->nodes, made);
    paths->bytes += sizeof *made + key->size + made->mistakes.capacity * sizeof(lw_mistake) +
                    made->pipeline.loads.capacity * sizeof(lw_load) +
                    made->pipeline.sequences.capacity * sizeof(lw_sequence);
    return made;
}

static inline node *follow(const node *from, const lw_block *block) {
    const edge *way = atomic_load_explicit(&from->edges, memory_order_acquire);
    while (way && way->block != block)
        way = way->next;
    return way ? way->to : NULL;
}

__attribute__((noinline)) static node *explore(path_check *paths, walker *self,
                                               const lw_block *block) {
    node *from = self->at;
    pthread_mutex_lock(&paths->check.checker->lock);
    node *to = intern(paths, from, block);
    if (to && from != &self->own && !follow(from, block)) {
        edge way = {block, to, from->edges};
        from->edges = lw_arena_copy(&paths->arena, &way, sizeof way);
    }
    pthread_mutex_unlock(&paths->check.checker->lock);
    if (to)
        return to;
    work_out(paths, from, block, &self->own);
    return &self->own;
}

__attribute__((noinline)) static void report(const path_check *paths, const lw_wave *wave,
                                             const lw_mistakes *mistakes) {
    lw_checker *checker = paths->check.checker;
    for (size_t i = 0; i < mistakes->count; i++) {
        const lw_mistake *mistake = &mistakes->items[i];
        if (lw_checker_report(checker, wave, 0, mistake, &paths->subject) && lw_is_run_off(mistake))
            checker->ending_explained = true;
    }
}

static bool enter_block(lw_wave *wave, void *data) {
    const visit *here = data;
    walker *self = wave->observed[here->paths->check.observer.index];
    node *next = follow(self->at, here->block);
    self->at = next ? next : explore(here->paths, self, here->block);
    if (self->at->mistakes.count)
        report(here->paths, wave, &self->at->mistakes);
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    if (block->flags & LW_BLOCK_ENTRY)
        return;
    visit here = {(path_check *)observer, block};
    LW_PUSH(hooks->list, (lw_hook){.function = enter_block,
                                   .data = lw_arena_copy(hooks->arena, &here, sizeof here)});
}

static void group_starts(lw_observer *observer, lw_group *group) {
    for (uint32_t i = 0; i < group->wave_count; i++) {
        void **observed = &group->waves[i]->observed[observer->index];
        if (!*observed)
            *observed = lw_allocate(1, sizeof(walker));
        ((walker *)*observed)->at = &((path_check *)observer)->start;
    }
}

static void free_node(node *freed) {
    lw_pipeline_free(&freed->pipeline);
    LW_LIST_FREE(freed->mistakes);
}

static void release(lw_observer *observer, lw_group *group) {
    for (uint32_t i = 0; i < group->wave_count; i++) {
        walker *self = group->waves[i]->observed[observer->index];
        if (self)
            free_node(&self->own);
        free(self);
    }
}

static void destroy(lw_check *check) {
    path_check *paths = (path_check *)check;
    for (size_t i = 0; i < paths->nodes.count; i++)
        free_node(paths->nodes.items[i]);
    LW_LIST_FREE(paths->nodes);
    lw_map_free(&paths->index);
    lw_map_free(&paths->entries);
    lw_arena_free(&paths->arena);
    lw_bytes_free(&paths->key);
    free(paths);
}

lw_check *lw_check_paths(lw_checker *checker) {
    path_check *paths = lw_allocate(1, sizeof *paths);
    paths->check = (lw_check){
        .observer = {.instrument = instrument, .group_starts = group_starts, .release = release},
        .destroy = destroy};
    const lw_machine *machine = checker->machine;
    lw_map_entries(machine->program, &paths->entries);
    paths->subject = lw_subject_of(machine->program, &machine->dispatch, &paths->entries);
    checker->paths = &paths->check;
    return &paths->check;
}

const lw_flight *lw_wave_flight(const lw_checker *checker, const lw_wave *wave) {
    const walker *self = wave->observed[checker->paths->observer.index];
    return &self->at->flight;
}
