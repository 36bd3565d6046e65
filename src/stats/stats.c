#include "stats/stats.h"

#include "base/bits.h"
#include "isa/syntax.h"

lw_stats *lw_stats_create(void) {
    return lw_allocate(1, sizeof(lw_stats));
}

lw_stats *lw_stats_create_by_instruction(void) {
    lw_stats *stats = lw_stats_create();
    stats->by_instruction = true;
    return stats;
}

static void clear(lw_stats *stats) {
    LW_LIST_FREE(stats->lines);
    lw_arena_free(&stats->arena);
    *stats = (lw_stats){.by_instruction = stats->by_instruction};
}

void lw_stats_destroy(lw_stats *stats) {
    if (stats)
        clear(stats);
    free(stats);
}

const lw_stats_line *lw_stats_line_at(const lw_stats *stats, size_t index) {
    return index < stats->lines.count ? &stats->lines.items[index] : NULL;
}

lw_counts lw_stats_total(const lw_stats *stats) {
    return stats->total;
}

lw_occupancy lw_stats_occupancy(const lw_stats *stats) {
    return stats->occupancy;
}

void lw_counts_add(lw_counts *sum, const lw_counts *more) {
    sum->executions += more->executions;
    sum->lanes += more->lanes;
    sum->active_lanes += more->active_lanes;
    sum->transactions += more->transactions;
    sum->least_transactions += more->least_transactions;
    sum->bank_turns += more->bank_turns;
    sum->bank_conflicts += more->bank_conflicts;
}

/* A core takes only whole groups. Where they spread unevenly, the fullest SIMD counts. */
static lw_occupancy find_occupancy(const lw_machine *machine) {
    const lw_dispatch *dispatch = &machine->dispatch;
    lw_core core = machine->meaning->core(dispatch);
    uint32_t waves = machine->group_waves;
    uint32_t registers = LW_MAX(dispatch->kernel->vector_registers, 1);
    lw_occupancy fit = {
        .waves = core.waves_per_simd,
        .most_waves = core.waves_per_simd,
        .vector_registers = (uint32_t)lw_align_up(registers, core.register_granule),
        .shared_bytes = (uint32_t)lw_align_up(dispatch->shared_bytes, core.shared_granule),
    };
    const struct {
        const char *name;
        uint32_t groups;
    } limits[] = {
        {"group size", core.waves_per_simd * core.simds / waves},
        {"vector registers", core.vector_registers / fit.vector_registers * core.simds / waves},
        {"shared memory", fit.shared_bytes ? core.shared_bytes / fit.shared_bytes : UINT32_MAX},
        {"barriers", waves > 1 ? core.most_groups : UINT32_MAX},
    };
    for (size_t i = 0; i < LW_COUNT(limits); i++) {
        uint64_t allowed = ((uint64_t)limits[i].groups * waves + core.simds - 1) / core.simds;
        if (allowed < fit.waves) {
            fit.waves = (uint32_t)allowed;
            fit.limit = limits[i].name;
        }
    }
    return fit;
}

void lw_stats_begin(lw_stats *stats, const lw_machine *machine) {
    clear(stats);
    stats->kernel = lw_arena_string(&stats->arena, machine->dispatch.kernel->name);
    stats->waves = machine->group_count * machine->group_waves;
    stats->occupancy = find_occupancy(machine);
}

static const char *disassemble(const lw_machine *machine, const lw_instruction *instruction,
                               lw_arena *arena) {
    lw_target target = machine->dispatch.target;
    lw_bytes text = {0};
    const uint8_t *code = machine->program->image + (instruction->address - LW_IMAGE_ADDRESS);
    target.chip->isa->syntax->disassemble(target, code, instruction->size, &(lw_printing){0},
                                          &text);
    const char *copy = lw_arena_string(arena, lw_bytes_text(&text));
    lw_bytes_free(&text);
    return copy;
}

void lw_stats_add(lw_stats *stats, const lw_machine *machine, const lw_instruction *instruction,
                  const lw_counts *counts) {
    lw_place place = lw_machine_place(machine, instruction->address, &stats->arena);
    place.file = lw_arena_string(&stats->arena, place.file ? place.file : "");
    place.symbol = lw_arena_string(&stats->arena, place.symbol ? place.symbol : "");
    place.column = 0;
    if (stats->by_instruction)
        place.line = 0;
    if (!place.line)
        place.text = disassemble(machine, instruction, &stats->arena);
    LW_PUSH(stats->lines, (lw_stats_line){place, *counts});
    lw_counts_add(&stats->total, counts);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_code(const lw_place *a, const lw_place *b) {
    int order = strcmp(a->symbol, b->symbol);
    return order ? order : compare_numbers(a->offset, b->offset);
}

/* Source lines come first. 0 if both belong in one row. */
static int compare_rows(const lw_place *a, const lw_place *b) {
    if (!a->line || !b->line)
        return a->line || b->line ? compare_numbers(b->line, a->line) : compare_code(a, b);
    int order = strcmp(a->file, b->file);
    return order ? order : compare_numbers(a->line, b->line);
}

static int compare_lines(const void *first, const void *second) {
    const lw_place *a = &((const lw_stats_line *)first)->place;
    const lw_place *b = &((const lw_stats_line *)second)->place;
    int order = compare_rows(a, b);
    return order ? order : compare_code(a, b);
}

void lw_stats_end(lw_stats *stats) {
    lw_stats_line *lines = stats->lines.items;
    if (lines)
        qsort(lines, stats->lines.count, sizeof *lines, compare_lines);
    size_t kept = 0;
    for (size_t i = 0; lines && i < stats->lines.count; i++) {
        if (kept && compare_rows(&lines[kept - 1].place, &lines[i].place) == 0)
            lw_counts_add(&lines[kept - 1].counts, &lines[i].counts);
        else
            lines[kept++] = lines[i];
    }
    stats->lines.count = kept;
}
