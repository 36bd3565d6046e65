#include "emu/machine.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/link.h"
#include "object/places.h"

/* A scalar load may start at the last argument and be this wide. */
enum { WIDEST_LOAD = 64 };

static lw_status load_image(lw_program *program, lw_report *report) {
    lw_status status = lw_program_link(program, report);
    if (status != LW_OK || program->image)
        return status;
    if (program->image_size < LW_ARGUMENTS_ADDRESS - LW_IMAGE_ADDRESS)
        program->image = calloc((size_t)program->image_size + 1, 1);
    if (!program->image)
        return lw_report_fail(report, LW_USAGE_ERROR, program->name,
                              "the program's sections do not fit in memory");
    lw_program_place(program, LW_IMAGE_ADDRESS, program->image);
    return LW_OK;
}

static void add_sections(lw_machine *machine) {
    const lw_program *program = machine->program;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        if (!(section->flags & LW_SECTION_LOADED) || !lw_section_size(section))
            continue;
        bool code = section->flags & LW_SECTION_CODE;
        LW_PUSH(machine->regions,
                (lw_region){.address = LW_IMAGE_ADDRESS + section->address,
                            .size = lw_section_size(section),
                            .host = program->image + section->address,
                            .name = section->name,
                            .kind = code ? LW_REGION_CODE : LW_REGION_DATA,
                            .writable = !code && (section->flags & LW_SECTION_WRITE)});
    }
}

static uint8_t *add_region(lw_machine *machine, lw_region_kind kind, const char *name,
                           uint64_t address, size_t size) {
    uint8_t *host = lw_arena_allocate(&machine->arena, size);
    LW_PUSH(
        machine->regions,
        (lw_region){.address = address, .size = size, .host = host, .name = name, .kind = kind});
    return host;
}

lw_dispatch lw_kernel_dispatch(const lw_program *program, const lw_kernel *kernel,
                               const uint8_t *image) {
    lw_dispatch dispatch = {
        .target = {program->target.chip, kernel->wave_size},
        .kernel = kernel,
        .entry =
            LW_IMAGE_ADDRESS + program->sections.items[kernel->section].address + kernel->offset,
        .image = LW_IMAGE_ADDRESS,
        .arguments = LW_ARGUMENTS_ADDRESS,
        .packet = LW_PACKET_ADDRESS,
    };
    if (kernel->descriptor != LW_UNDEFINED) {
        const lw_symbol *symbol = &program->symbols.items[kernel->descriptor];
        uint64_t offset = program->sections.items[symbol->section].address + symbol->offset;
        dispatch.descriptor = image + offset;
        dispatch.descriptor_address = LW_IMAGE_ADDRESS + offset;
    }
    return dispatch;
}

static lw_dispatch grid_dispatch(const lw_grid *grid) {
    lw_dispatch dispatch = lw_kernel_dispatch(grid->program, grid->kernel, grid->program->image);
    dispatch.shared_bytes = grid->shared_bytes;
    dispatch.private_bytes = grid->private_bytes;
    memcpy(dispatch.groups, grid->groups, sizeof dispatch.groups);
    memcpy(dispatch.threads, grid->threads, sizeof dispatch.threads);
    return dispatch;
}

static lw_status map_regions(lw_machine *machine, const lw_grid *grid, lw_report *report) {
    add_sections(machine);
    uint8_t *arguments = add_region(machine, LW_REGION_ARGUMENTS, "the arguments",
                                    LW_ARGUMENTS_ADDRESS, grid->arguments.size + WIDEST_LOAD);
    memcpy(arguments, lw_bytes_text(&grid->arguments), grid->arguments.size);
    if (grid->kernel->arguments_alias) {
        lw_region alias = LW_LAST(machine->regions);
        alias.address = grid->kernel->arguments_alias;
        LW_PUSH(machine->regions, alias);
    }
    machine->dispatch.argument_data = arguments;
    machine->dispatch.argument_size = grid->arguments.size;
    machine->meaning->describe(&machine->dispatch,
                               add_region(machine, LW_REGION_PACKET, "the dispatch packet",
                                          LW_PACKET_ADDRESS, LW_PACKET_BYTES));
    for (size_t i = 0; i < machine->regions.count; i++)
        if (!lw_memory_map(machine->memory, &machine->regions.items[i]))
            return lw_report_fail(report, LW_USAGE_ERROR, machine->program->name,
                                  "%s overlaps other memory", machine->regions.items[i].name);
    return LW_OK;
}

lw_machine *lw_machine_attach(lw_memory *memory, const lw_program *program,
                              const lw_dispatch *dispatch, const lw_path *path,
                              uint64_t max_steps) {
    lw_machine *machine = lw_allocate(1, sizeof *machine);
    machine->program = program;
    machine->meaning = program->target.chip->isa->meaning;
    machine->dispatch = *dispatch;
    machine->memory = memory;
    machine->path = path;
    machine->max_steps = max_steps ? max_steps : LW_DEFAULT_MAX_STEPS;
    machine->group_count =
        (uint64_t)dispatch->groups[0] * dispatch->groups[1] * dispatch->groups[2];
    machine->group_threads = dispatch->threads[0] * dispatch->threads[1] * dispatch->threads[2];
    machine->group_waves = (machine->group_threads - 1) / dispatch->target.wave_size + 1;
    machine->code = lw_code_create(machine);
    return machine;
}

lw_status lw_machine_create(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                            lw_report *report, lw_machine **created) {
    const lw_path *path = lw_find_path(launch->vector_path);
    if (!path)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "this machine has no vector path `%s`",
                              launch->vector_path);
    lw_status status = load_image(grid->program, report);
    if (status != LW_OK)
        return status;

    lw_dispatch dispatch = grid_dispatch(grid);
    lw_machine *machine =
        lw_machine_attach(memory, grid->program, &dispatch, path, launch->max_steps);
    machine->argument_bytes = (uint32_t)grid->arguments.size;
    status = map_regions(machine, grid, report);
    if (status != LW_OK) {
        lw_machine_destroy(machine);
        return status;
    }
    *created = machine;
    return LW_OK;
}

void lw_machine_destroy(lw_machine *machine) {
    if (!machine)
        return;
    for (size_t i = 0; i < machine->regions.count; i++)
        lw_memory_unmap(machine->memory, &machine->regions.items[i]);
    LW_LIST_FREE(machine->regions);
    lw_code_destroy(machine->code);
    lw_arena_free(&machine->arena);
    free(machine);
}

void lw_machine_observe(lw_machine *machine, lw_observer *observer) {
    observer->index = machine->observer_count;
    machine->observers[machine->observer_count++] = observer;
    lw_observer **place = machine->touch_observers;
    while (*place)
        place++;
    if (observer->touch)
        *place = observer;
}

lw_place lw_machine_place(const lw_machine *machine, uint64_t address, lw_arena *arena) {
    return lw_program_code_place(machine->program, address - machine->dispatch.image, arena);
}
