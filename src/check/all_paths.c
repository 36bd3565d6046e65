/* Joins the pipelines and values of all paths at each block until nothing changes, then goes
 * through every block once more to report.
 *
 * A function is followed afresh for each chain of calls, so that it returns only to its caller.
 * Where a call cannot be followed, the caller goes on knowing nothing, which finds nothing. */
#include "check/all_paths.h"

#include "check/descriptor.h"
#include "check/graph.h"
#include "check/pipeline.h"
#include "check/values.h"

enum {
    MOST_CALLS = 64,
    MOST_BLOCKS = 1 << 15,
    VISITS_PER_INSTRUCTION = 100, /* on average; ordinary code needs two to four */
    BLOCK_COST = 8,               /* joining, in instructions */
    /* Values of `call` that stand for none in particular */
    IN_KERNEL = 0,
    IN_ANY_CALL = 1
};

typedef struct call {
    const lw_vertex *site;
    size_t caller;
} call;

typedef struct state {
    lw_pipeline pipeline;
    lw_values values;
} state;

typedef struct block {
    const lw_vertex *first;
    size_t call;
    bool stale;
    state on_entry;
} block;

typedef struct analysis {
    const lw_subject *subject;
    lw_graph graph;
    LW_LIST(call) calls;
    LW_LIST(block *) blocks;
    lw_map index;
    size_t work, most_findings;
    bool gave_up, reporting;

    state now;
    lw_mistakes mistakes, value_mistakes;
} analysis;

static void flow_to(analysis *a, const lw_vertex *first, size_t in_call) {
    if (!first || a->reporting)
        return;
    a->work += BLOCK_COST;
    uint64_t key[] = {first->instruction.address, in_call};
    lw_span name = lw_span_of_bytes(key, sizeof key);
    const size_t *known = lw_map_find(&a->index, name);
    if (known) {
        block *to = a->blocks.items[*known];
        to->stale |= lw_pipeline_join(&to->on_entry.pipeline, &a->now.pipeline);
        to->stale |= lw_values_join(&to->on_entry.values, &a->now.values);
    } else if (a->blocks.count < MOST_BLOCKS) {
        block *to = lw_allocate(1, sizeof *to);
        *to = (block){first, in_call, true, {.values = a->now.values}};
        lw_pipeline_copy(&to->on_entry.pipeline, &a->now.pipeline);
        lw_map_put(&a->index, name, a->blocks.count);
        LW_PUSH(a->blocks, to);
    } else {
        a->gave_up = true;
    }
}

static void forget_everything(state *now) {
    now->pipeline.loads.count = now->pipeline.sequences.count = 0;
    now->values = (lw_values){0};
}

static size_t enter_call(analysis *a, const lw_vertex *site, size_t caller) {
    for (size_t i = IN_ANY_CALL + 1; i < a->calls.count; i++)
        if (a->calls.items[i].site == site && a->calls.items[i].caller == caller)
            return i;
    for (size_t outer = caller; outer != IN_KERNEL; outer = a->calls.items[outer].caller)
        if (outer == IN_ANY_CALL || a->calls.items[outer].site == site)
            return IN_ANY_CALL;
    if (a->calls.count == MOST_CALLS)
        return IN_ANY_CALL;
    LW_PUSH(a->calls, (call){site, caller});
    return a->calls.count - 1;
}

static void follow_call(analysis *a, const lw_vertex *site, size_t caller) {
    uint64_t target = 0;
    const lw_vertex *function = lw_values_read(&a->now.values, site->control->sources[0], &target)
                                    ? lw_graph_reach(&a->graph, target)
                                    : NULL;
    size_t callee = function ? enter_call(a, site, caller) : IN_ANY_CALL;
    /* An argument may be unset here if the function does not use it in this call. */
    lw_values_forget_unset(&a->now.values);
    flow_to(a, function, callee);
    if (callee == IN_ANY_CALL) {
        forget_everything(&a->now);
        flow_to(a, site->next, caller);
    }
}

/* A function may have kept its return address anywhere, but it returns through the same registers
 * that it came in. */
static bool returns(const lw_vertex *jump, const lw_vertex *site, const uint64_t *target) {
    const lw_instruction *from = &site->instruction;
    if (target)
        return *target == from->address + from->size;
    return lw_find_overlap(jump->instruction.reads, jump->instruction.read_count, from->writes[0]);
}

static void follow_jump(analysis *a, const lw_vertex *jump, size_t in_call) {
    uint64_t target = 0;
    bool known = lw_values_read(&a->now.values, jump->control->sources[0], &target);
    call current = a->calls.items[in_call];
    bool computed = jump->control->sources[0].kind != LW_CONSTANT;
    if (current.site && computed && returns(jump, current.site, known ? &target : NULL)) {
        flow_to(a, current.site->next, current.caller);
    } else if (computed && in_call == IN_ANY_CALL) {
        return; /* perhaps a return, and the callers have gone on by themselves */
    } else if (known && !lw_check_arrival(a->subject, &jump->instruction, target, &a->mistakes)) {
        flow_to(a, lw_graph_reach(&a->graph, target), in_call);
    }
}

static void word_invalid(const lw_mistake *mistake, const lw_subject *subject,
                         lw_findings *findings, lw_finding *finding) {
    (void)subject;
    lw_findings_say(findings, finding, "%s", mistake->text);
}

static void fall_through(analysis *a, const lw_vertex *last, size_t in_call) {
    const lw_instruction *instruction = &last->instruction;
    if (!last->next)
        lw_check_arrival(a->subject, instruction, instruction->address + instruction->size,
                         &a->mistakes);
    flow_to(a, last->next, in_call);
}

static void leave_block(analysis *a, const lw_vertex *last, size_t in_call) {
    const lw_op *control = last->control;
    switch (control ? control->opcode : LW_YIELD) {
    case LW_END: return;
    case LW_JUMP: (lw_is_call(last) ? follow_call : follow_jump)(a, last, in_call); return;
    case LW_BRANCH: follow_jump(a, last, in_call); break;
    case LW_STOP:
        if (control->parameter == LW_STOP_INVALID)
            LW_PUSH(a->mistakes, (lw_mistake){.site = {"syntax", LW_ERROR,
                                                       lw_instruction_place(&last->instruction)},
                                              .word = word_invalid,
                                              .text = control->message});
        if (control->parameter != LW_STOP_UNSUPPORTED)
            return;
        forget_everything(&a->now);
        break;
    default: break;
    }
    fall_through(a, last, in_call);
}

static void visit(analysis *a, block *visited) {
    visited->stale = false;
    a->mistakes.count = a->value_mistakes.count = 0;
    lw_pipeline_copy(&a->now.pipeline, &visited->on_entry.pipeline);
    a->now.values = visited->on_entry.values;
    const lw_vertex *vertex = visited->first;
    for (;; vertex = vertex->next) {
        a->work++;
        lw_pipeline_step(&a->now.pipeline, a->subject, &vertex->instruction, &a->mistakes);
        lw_values_step(&a->now.values, a->subject, &vertex->instruction, &a->value_mistakes);
        if (vertex->control || !vertex->next || vertex->next->leads)
            break;
    }
    leave_block(a, vertex, visited->call);
}

static void drop_blocks(analysis *a) {
    for (size_t i = 0; i < a->blocks.count; i++) {
        lw_pipeline_free(&a->blocks.items[i]->on_entry.pipeline);
        free(a->blocks.items[i]);
    }
    LW_LIST_FREE(a->blocks);
    lw_map_free(&a->index);
    a->index = (lw_map){0};
}

static void start(analysis *a, const lw_vertex *first) {
    drop_blocks(a);
    forget_everything(&a->now);
    lw_values_start(&a->now.values);
    lw_instruction entry = lw_graph_entry(&a->graph);
    lw_values_step(&a->now.values, a->subject, &entry, &a->value_mistakes);
    flow_to(a, first, IN_KERNEL);
    a->graph.split = false;
}

static void solve(analysis *a, const lw_vertex *first) {
    start(a, first);
    for (bool changed = true; changed && !a->gave_up;) {
        changed = false;
        for (size_t i = 0; i < a->blocks.count && !a->gave_up; i++) {
            if (!a->blocks.items[i]->stale)
                continue;
            visit(a, a->blocks.items[i]);
            changed = true;
            a->gave_up |= a->work > (a->graph.vertices.count + 1000) * VISITS_PER_INSTRUCTION;
        }
        /* Blocks that overlap would each know only some of the paths to what they share. */
        if (a->graph.split && !a->gave_up)
            start(a, first);
    }
}

static int compare_blocks(const void *left, const void *right) {
    const block *a = *(block *const *)left, *b = *(block *const *)right;
    uint64_t x = a->first->instruction.address, y = b->first->instruction.address;
    return x != y ? (x > y) - (x < y) : (a->call > b->call) - (a->call < b->call);
}

static bool uses_shared_memory(const lw_instruction *instruction) {
    for (unsigned i = 0; i < instruction->op_count; i++)
        if (lw_is_memory(instruction->ops[i].opcode) &&
            instruction->ops[i].access.space == LW_SHARED)
            return true;
    return false;
}

/* Only a warning, and only one, since a launch can add shared memory that no argument names. */
static void check_shared_memory(const analysis *a, lw_findings *findings) {
    const lw_kernel *kernel = a->subject->dispatch->kernel;
    bool has_some = kernel->shared_bytes || !kernel->declared.line;
    for (size_t i = 0; i < kernel->parameters.count; i++)
        has_some |= kernel->parameters.items[i].kind == LW_ARGUMENT_SHARED;
    for (size_t i = 0; i < kernel->hidden.count; i++)
        has_some |= kernel->hidden.items[i].kind == LW_HIDDEN_DYNAMIC_SHARED_BYTES;
    for (size_t i = 0; !has_some && i < a->graph.vertices.count; i++) {
        const lw_instruction *instruction = &a->graph.vertices.items[i]->instruction;
        if (uses_shared_memory(instruction)) {
            lw_mistake mistake = lw_lack_of_shared_memory(instruction, LW_WARNING);
            lw_report_mistake(&mistake, a->subject, findings);
            return;
        }
    }
}

/* Both lists are in the order of the code, and so is the report. */
static bool report_block(analysis *a, lw_findings *findings) {
    const lw_mistakes *sure = &a->mistakes, *more = &a->value_mistakes;
    for (size_t i = 0, k = 0; i < sure->count || k < more->count;) {
        if (lw_report_count(lw_findings_report(findings)) >= a->most_findings)
            return false;
        bool first = k == more->count || (i < sure->count && sure->items[i].site.address <=
                                                                 more->items[k].site.address);
        lw_report_mistake(first ? &sure->items[i++] : &more->items[k++], a->subject, findings);
    }
    return true;
}

static bool report(analysis *a, lw_findings *findings) {
    /* A pipeline comes from some path, but values hold only once every path has been joined. */
    bool whole = !a->gave_up && !a->graph.incomplete;
    a->reporting = true;
    if (a->blocks.count)
        qsort((void *)a->blocks.items, a->blocks.count, sizeof(block *), compare_blocks);
    for (size_t i = 0; i < a->blocks.count; i++) {
        visit(a, a->blocks.items[i]);
        if (!whole)
            a->value_mistakes.count = 0;
        if (!report_block(a, findings))
            return false;
    }
    check_shared_memory(a, findings);
    return whole;
}

bool lw_check_all_paths(const lw_subject *subject, const uint8_t *image, lw_allowance *allowance,
                        lw_findings *findings) {
    analysis a = {.subject = subject,
                  .graph = {subject, image, &allowance->instructions},
                  .most_findings = allowance->findings};
    LW_PUSH(a.calls, (call){0});
    LW_PUSH(a.calls, (call){0});
    lw_check_description(subject, findings);
    solve(&a, lw_graph_reach(&a.graph, subject->dispatch->entry));
    bool whole = report(&a, findings);

    drop_blocks(&a);
    lw_graph_free(&a.graph);
    lw_pipeline_free(&a.now.pipeline);
    LW_LIST_FREE(a.calls);
    LW_LIST_FREE(a.mistakes);
    LW_LIST_FREE(a.value_mistakes);
    return whole;
}
