#include "check/graph.h"

#include "check/descriptor.h"

static lw_builder *begin(lw_graph *graph, uint64_t address) {
    if (!graph->builder)
        graph->builder =
            lw_builder_create(&graph->arena, graph->subject->dispatch->target.wave_size);
    lw_ir_begin(graph->builder, address, 0);
    return graph->builder;
}

lw_instruction lw_graph_entry(lw_graph *graph) {
    const lw_subject *subject = graph->subject;
    subject->meaning->lift_entry(begin(graph, subject->dispatch->entry), subject->dispatch);
    return lw_ir_finish(graph->builder);
}

static size_t code_bytes_from(const lw_program *program, uint64_t at) {
    uint32_t index = lw_program_section_near(program, at);
    if (index == LW_UNDEFINED)
        return 0;
    const lw_section *section = &program->sections.items[index];
    uint64_t offset = at - section->address;
    return (section->flags & LW_SECTION_CODE) && offset < section->bytes.size
               ? (size_t)(section->bytes.size - offset)
               : 0;
}

static lw_vertex *find(const lw_graph *graph, uint64_t address) {
    const size_t *known = lw_map_find(&graph->index, lw_span_of_bytes(&address, sizeof address));
    return known ? graph->vertices.items[*known] : NULL;
}

static lw_vertex *lift(lw_graph *graph, uint64_t address) {
    const lw_subject *subject = graph->subject;
    uint64_t at = address - LW_IMAGE_ADDRESS;
    size_t available = code_bytes_from(subject->program, at);
    graph->incomplete |= available && !*graph->allowance;
    if (!available || !*graph->allowance)
        return NULL;
    --*graph->allowance;
    subject->meaning->lift(begin(graph, address), subject->dispatch->target, graph->image + at,
                           available);
    lw_vertex *vertex = lw_arena_allocate(&graph->arena, sizeof *vertex);
    vertex->instruction = lw_ir_finish(graph->builder);
    unsigned count = vertex->instruction.op_count;
    if (count && lw_is_control(vertex->instruction.ops[count - 1].opcode))
        vertex->control = &vertex->instruction.ops[count - 1];
    lw_map_put(&graph->index, lw_span_of_bytes(&address, sizeof address), graph->vertices.count);
    LW_PUSH(graph->vertices, vertex);
    return vertex;
}

static bool goes_on(const lw_vertex *vertex) {
    const lw_op *control = vertex->control;
    if (!control || lw_is_call(vertex))
        return true;
    if (control->opcode == LW_STOP)
        return control->parameter == LW_STOP_UNSUPPORTED;
    return control->opcode != LW_JUMP && control->opcode != LW_END;
}

static bool runs_off(const lw_graph *graph, const lw_vertex *vertex, uint64_t to) {
    lw_mistakes ignored = {0};
    bool off = lw_check_arrival(graph->subject, &vertex->instruction, to, &ignored);
    LW_LIST_FREE(ignored);
    return off;
}

static lw_vertex *find_or_lift(lw_graph *graph, uint64_t address, bool jumps, size_t old_count) {
    lw_vertex *vertex = find(graph, address);
    graph->split |= vertex && old_count && !vertex->leads;
    jumps |= vertex != NULL;
    vertex = vertex ? vertex : lift(graph, address);
    if (vertex)
        vertex->leads |= jumps;
    return vertex;
}

lw_vertex *lw_graph_reach(lw_graph *graph, uint64_t address) {
    size_t old_count = graph->vertices.count;
    lw_vertex *root = find_or_lift(graph, address, true, old_count);
    for (size_t i = old_count; i < graph->vertices.count; i++) {
        lw_vertex *vertex = graph->vertices.items[i];
        const lw_op *control = vertex->control;
        uint64_t after = vertex->instruction.address + vertex->instruction.size;
        if (goes_on(vertex) && !runs_off(graph, vertex, after))
            vertex->next = find_or_lift(graph, after, control != NULL, old_count);
        if (control && (control->opcode == LW_JUMP || control->opcode == LW_BRANCH) &&
            control->sources[0].kind == LW_CONSTANT &&
            !runs_off(graph, vertex, control->sources[0].constant))
            find_or_lift(graph, control->sources[0].constant, true, old_count);
    }
    return root;
}

void lw_graph_free(lw_graph *graph) {
    if (graph->builder)
        lw_builder_destroy(graph->builder);
    lw_map_free(&graph->index);
    LW_LIST_FREE(graph->vertices);
    lw_arena_free(&graph->arena);
}
