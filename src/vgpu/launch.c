#include "vgpu/launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "check/checker.h"
#include "device/host.h"
#include "object/link.h"
#include "vgpu/capture.h"
#include "vgpu/traps.h"

/* The emulator's view of an address space. */
typedef struct view {
    lw_memory memory;
    lw_arena arena;
} view;

static bool add_region(view *v, const vgpu_mapping *mapping, uint64_t address, bool code) {
    lw_region region = {.address = address,
                        .size = mapping->size,
                        .host = mapping->host,
                        .name = lw_arena_printf(&v->arena, "buffer %u", mapping->buffer),
                        .kind = code ? LW_REGION_CODE : LW_REGION_BUFFER,
                        .writable = mapping->writable};
    return lw_memory_map(&v->memory, lw_arena_copy(&v->arena, &region, sizeof region));
}

/* Kernels spell an address in the upper half either with its sign extended or without. */
static void add_space(view *v, const vgpu_space *space, bool with_code) {
    for (size_t i = 0; i < space->count; i++) {
        const vgpu_mapping *mapping = &space->items[i];
        if (mapping->evicted)
            continue;
        add_region(v, mapping, mapping->address, with_code && mapping->executable);
        if (mapping->address >> 47)
            add_region(v, mapping, mapping->address | ~lw_low_bits(48),
                       with_code && mapping->executable);
    }
}

/* The checker expects a program at the emulator's own address, so the code runs from there. */
static void move_code(view *v, const vgpu_mapping *code, lw_dispatch *dispatch) {
    uint64_t distance = LW_IMAGE_ADDRESS - dispatch->image;
    vgpu_mapping image = *code;
    image.host += dispatch->image - code->address;
    image.size -= dispatch->image - code->address;
    if (!add_region(v, &image, LW_IMAGE_ADDRESS, true))
        vgpu_fail(LW_UNSUPPORTED,
                  "--check needs the addresses from 0x%" PRIx64 ", which are in use",
                  LW_IMAGE_ADDRESS);
    dispatch->image += distance;
    dispatch->entry += distance;
}

/* A program that is all of one buffer, for code whose object is not known. */
typedef struct bare_program {
    lw_program program;
    lw_section section;
    lw_symbol descriptor;
    lw_kernel kernel;
    char name[32];
} bare_program;

static void describe_bare_code(bare_program *bare, const vgpu_mapping *code, vgpu_launch *launch) {
    lw_dispatch *dispatch = &launch->dispatch;
    size_t size = LW_MIN(code->size, LW_LARGEST_IMAGE);
    snprintf(bare->name, sizeof bare->name, "code at 0x%" PRIx64, dispatch->entry);
    bare->section = (lw_section){.name = "buffer",
                                 .type = LW_SECTION_DATA,
                                 .flags = LW_SECTION_LOADED | LW_SECTION_CODE,
                                 .bytes = {code->host, size, size}};
    bare->descriptor = (lw_symbol){.name = "descriptor", .section = LW_ABSOLUTE};
    bare->kernel = (lw_kernel){.name = "kernel",
                               .offset = dispatch->entry - code->address,
                               .wave_size = dispatch->target.wave_size,
                               .shared_bytes = dispatch->shared_bytes,
                               .private_bytes = dispatch->private_bytes};
    bare->program = (lw_program){.name = bare->name,
                                 .target = dispatch->target,
                                 .sections = {&bare->section, 1, 1},
                                 .symbols = {&bare->descriptor, 1, 1},
                                 .kernels = {&bare->kernel, 1, 1},
                                 .linked = true,
                                 .image_size = size,
                                 .image = code->host};
    launch->program = &bare->program;
    dispatch->kernel = &bare->kernel;
    dispatch->image = code->address;
}

/* A kernel that is launched again shows the same mistakes again. */
static bool is_news(const lw_finding *finding) {
    static lw_map seen;
    lw_bytes key = {0};
    const lw_place *place = &finding->place;
    lw_bytes_printf(&key, "%s %s %s %" PRIu64, finding->id ? finding->id : finding->message,
                    place->file ? place->file : "", place->symbol ? place->symbol : "",
                    place->offset);
    lw_span name = lw_span_of(lw_bytes_text(&key));
    bool news = !lw_map_find(&seen, name);
    if (news)
        lw_map_put(&seen, name, 0);
    lw_bytes_free(&key);
    return news;
}

static void print_findings(const lw_report *report, bool only_news) {
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        if (!only_news || is_news(lw_report_finding(report, i)))
            lw_finding_format(lw_report_finding(report, i), isatty(STDERR_FILENO), &text);
    fputs(lw_bytes_text(&text), stderr);
    lw_bytes_free(&text);
}

/* The program may be writing to its buffers meanwhile, so they cannot be put back for a second
 * run: the one run is the one that explains. */
static lw_status run_checked(lw_machine *machine, lw_report *ending) {
    lw_launch options = {.allowed = vgpu_options()->allowed.items,
                         .allowed_count = vgpu_options()->allowed.count};
    lw_checker *checker = lw_checker_create(machine, &options, false, true);
    lw_status status = lw_machine_run(machine, &options, 1, ending, NULL);
    lw_report *report = lw_report_create();
    lw_status found = lw_findings_publish(checker->findings, report);
    print_findings(report, true);
    if (found != LW_OK)
        vgpu_record(found);
    lw_report_destroy(report);
    lw_checker_destroy(checker);
    return status;
}

/* Its user can do nothing about a runtime's own kernels. */
static bool is_checked(const vgpu_launch *launch) {
    return vgpu_options()->check && !launch->internal;
}

static void run_groups(view *v, const vgpu_launch *launch, const lw_dispatch *dispatch) {
    lw_machine *machine = lw_machine_attach(&v->memory, launch->program, dispatch,
                                            lw_find_path(NULL), vgpu_options()->max_steps);
    lw_report *ending = lw_report_create();
    lw_status status = is_checked(launch)  ? run_checked(machine, ending)
                       : launch->trap.code ? vgpu_run_with_handler(machine, launch, ending)
                                           : lw_machine_run(machine, &(lw_launch){0},
                                                            lw_host_processors(), ending, NULL);
    print_findings(ending, false);
    if (status != LW_OK)
        vgpu_stop(status);
    lw_report_destroy(ending);
    lw_machine_destroy(machine);
}

/* The groups of one machine have one shape, so the partial ones along each axis run apart. */
static void run_each_shape(view *v, const vgpu_launch *launch) {
    for (unsigned partial_axes = 0; partial_axes < 8; partial_axes++) {
        lw_dispatch part = launch->dispatch;
        for (unsigned axis = 0; axis < 3; axis++) {
            uint32_t last = launch->last_threads[axis];
            uint32_t whole = part.groups[axis] - (last != 0);
            part.groups[axis] = whole;
            if (partial_axes >> axis & 1) {
                part.first_group[axis] += whole;
                part.groups[axis] = last != 0;
                part.threads[axis] = last;
            }
        }
        if (part.groups[0] && part.groups[1] && part.groups[2])
            run_groups(v, launch, &part);
    }
}

static void check_limits(const lw_dispatch *dispatch) {
    const lw_isa_meaning *meaning = dispatch->target.chip->isa->meaning;
    const uint32_t *shape = dispatch->threads;
    uint64_t threads = (uint64_t)shape[0] * shape[1] * shape[2];
    if (!threads || threads > meaning->max_threads)
        vgpu_fail(LW_KERNEL_ERROR, "a group of %u x %u x %u threads is not from 1 to %u", shape[0],
                  shape[1], shape[2], meaning->max_threads);
    if (dispatch->shared_bytes > meaning->max_shared_bytes)
        vgpu_fail(LW_KERNEL_ERROR, "a group asks for %u bytes of shared memory, and %u is the most",
                  dispatch->shared_bytes, meaning->max_shared_bytes);
    if (dispatch->private_bytes > meaning->max_private_bytes)
        vgpu_fail(LW_KERNEL_ERROR, "a thread asks for %u bytes of scratch, and %u is the most",
                  dispatch->private_bytes, meaning->max_private_bytes);
}

static const vgpu_mapping *find_code(const vgpu_space *space, uint64_t entry) {
    vgpu_readable(space, entry, sizeof(uint32_t), "the kernel's first instruction");
    const vgpu_mapping *code = vgpu_space_find(space, entry);
    if (!code->executable)
        vgpu_fail(LW_KERNEL_ERROR, "the kernel is in buffer %u, which is not mapped as executable",
                  code->buffer);
    return code;
}

static void trace(const vgpu_launch *launch) {
    const lw_dispatch *d = &launch->dispatch;
    vgpu_trace("launch %s: groups %u,%u,%u threads %u,%u,%u wave%u shared %u scratch %u "
               "rsrc1 0x%08x rsrc2 0x%08x rsrc3 0x%08x",
               d->kernel->name, d->groups[0], d->groups[1], d->groups[2], d->threads[0],
               d->threads[1], d->threads[2], d->target.wave_size, d->shared_bytes, d->private_bytes,
               launch->descriptor.rsrc1, launch->descriptor.rsrc2, launch->descriptor.rsrc3);
}

void vgpu_run(vgpu_launch launch) {
    lw_dispatch *dispatch = &launch.dispatch;
    if (!dispatch->groups[0] || !dispatch->groups[1] || !dispatch->groups[2])
        return;
    lw_bytes why = {0};
    lw_find_chip(lw_span_of(VGPU_CHIP), &dispatch->target.chip, &why);
    dispatch->descriptor = (const uint8_t *)&launch.descriptor;
    dispatch->entry = vgpu_address(dispatch->entry);
    check_limits(dispatch);
    const vgpu_mapping *code = find_code(launch.space, dispatch->entry);
    bare_program bare;
    if (!launch.program)
        describe_bare_code(&bare, code, &launch);
    trace(&launch);
    static unsigned launches;
    launch.number = launches += !launch.internal;
    vgpu_offer_to_debugger(&launch);
    const char *folder = vgpu_options()->capture;
    vgpu_capture *capture = folder ? vgpu_capture_begin(&launch, folder) : NULL;

    view v = {0};
    add_space(&v, launch.space, !is_checked(&launch));
    if (is_checked(&launch))
        move_code(&v, code, dispatch);
    run_each_shape(&v, &launch);
    vgpu_capture_end(capture);
    LW_LIST_FREE(v.memory.regions);
    lw_arena_free(&v.arena);
}
