#include "device/amd/card.h"

#include "base/bits.h"
#include "base/report.h"
#include "isa/isa.h"
#include "object/link.h"

enum { WIDEST_LOAD = 64 }; /* a scalar load may start at the last argument */

static bool can_drive(const lw_card *card) {
    return strncmp(card->chip, "gfx110", 6) == 0;
}

lw_status lw_card_open(lw_device *device, unsigned index, const lw_device_options *options,
                       lw_report *report) {
    lw_card *card = device->card = lw_allocate(1, sizeof *card);
    *card = (lw_card){.driver = device->kind->driver, .options = *options, .report = report};
    lw_status status = card->driver->find(card, index);
    if (status == LW_OK && !can_drive(card))
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "%s is %s; only RDNA3 cards (gfx1100 to gfx1103) are supported",
                              card->location, card->chip);
    lw_bytes why = {0};
    if (status == LW_OK && lw_find_chip(lw_span_of(card->chip), &device->chip, &why) != LW_OK)
        status = lw_card_fail(card, "%s", lw_bytes_text(&why));
    lw_bytes_free(&why);
    return status == LW_OK ? card->driver->start(card) : status;
}

void lw_card_close(lw_device *device) {
    lw_card *card = device->card;
    card->report = NULL;
    for (size_t i = 0; i < card->programs.count; i++) {
        lw_card_release(card, &card->programs.items[i].memory);
        free(card->programs.items[i].first_contents);
    }
    LW_LIST_FREE(card->programs);
    card->driver->close(card);
    free(card);
}

void lw_card_describe(const lw_device_kind *kind, lw_bytes *out) {
    enum { MOST_CARDS = 64 };
    lw_report *report = lw_report_create();
    for (unsigned index = 0; index < MOST_CARDS; index++) {
        lw_card card = {.driver = kind->driver, .report = report};
        bool found = card.driver->find(&card, index) == LW_OK;
        card.report = NULL;
        card.driver->close(&card);
        if (!found) {
            if (!index || !card.absent)
                lw_bytes_printf(out, "%-9s %s\n", kind->name, lw_report_last(report)->message);
            break;
        }
        lw_bytes_printf(out, "%s:%-*u %s, %s%s\n", kind->name, 8 - (int)strlen(kind->name), index,
                        card.chip, card.location,
                        can_drive(&card) ? "" : "; not supported, since it is not RDNA3");
    }
    lw_report_destroy(report);
}

lw_status lw_card_allocate_buffer(lw_buffer *buffer, lw_report *report) {
    lw_card *card = buffer->device->card;
    card->report = report;
    if (buffer->imported)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "importing memory is not supported on a card");
    if (buffer->placement == LW_PLACE_VRAM && card->vram_is_hidden)
        return lw_card_fail(card,
                            "`%s` cannot be in VRAM, which this path cannot reach without "
                            "a resizable BAR",
                            buffer->region.name);
    lw_card_memory memory = {.name = buffer->region.name,
                             .size = buffer->region.size,
                             .in_vram =
                                 buffer->placement != LW_PLACE_SYSTEM && !card->vram_is_hidden};
    lw_status status = lw_card_allocate(card, &memory);
    if (status != LW_OK)
        return status;
    buffer->on_card = memcpy(lw_allocate(1, sizeof memory), &memory, sizeof memory);
    buffer->region.address = memory.address;
    buffer->region.host = memory.host;
    return LW_OK;
}

void lw_card_release_buffer(lw_buffer *buffer) {
    lw_card_release(buffer->device->card, buffer->on_card);
    free(buffer->on_card);
}

/* A bad kernel can hang the card that also draws the user's screen. */
static lw_status check_before_launch(const lw_card *card, const lw_grid *grid) {
    const char *target = grid->program->target.chip->name;
    lw_report *report = card->report;
    if (strcmp(target, card->chip) != 0 && strcmp(target, "gfx11-generic") != 0) {
        lw_report_fail(report, LW_USAGE_ERROR, grid->program->name,
                       "this is built for %s, but the card is %s", target, card->chip);
        lw_report_fix(report, lw_report_last(report),
                      "build it with `--target %s`, or launch it as it is with `--force`",
                      card->chip);
        return LW_USAGE_ERROR;
    }
    lw_check_options options = {.kernel = grid->kernel,
                                .allowed = card->launch->allowed,
                                .allowed_count = card->launch->allowed_count};
    lw_status status = lw_program_check(grid->program, &options, report);
    if (status == LW_KERNEL_ERROR)
        lw_report_add(report, LW_NOTE, NULL, NULL,
                      "`%s` was not sent to the card; `--force` sends it anyway",
                      grid->kernel->name);
    return status;
}

static uint8_t *place(const lw_program *program, uint64_t address) {
    uint8_t *image = lw_allocate((size_t)program->image_size + 1, 1);
    lw_program_place(program, address, image);
    return image;
}

/* The pointer alone is no proof: another program may have been made where a destroyed one was. */
static bool is_loaded_as(const lw_program *program, const lw_loaded_program *loaded) {
    if (loaded->program != program || loaded->size != program->image_size)
        return false;
    uint8_t *image = place(program, loaded->memory.address);
    bool same = memcmp(image, loaded->first_contents, (size_t)loaded->size) == 0;
    free(image);
    return same;
}

/* A program stays on the card, so that its variables keep their values between launches. */
static lw_status load_program(lw_card *card, const lw_program *program, uint64_t *address) {
    for (size_t i = 0; i < card->programs.count; i++) {
        *address = card->programs.items[i].memory.address;
        if (is_loaded_as(program, &card->programs.items[i]))
            return LW_OK;
    }
    lw_loaded_program loaded = {.program = program,
                                .size = program->image_size,
                                .memory = {.name = "the program",
                                           .size = program->image_size + LW_PREFETCH_BYTES,
                                           .in_vram = !card->vram_is_hidden}};
    lw_status status = lw_card_allocate(card, &loaded.memory);
    if (status != LW_OK)
        return status;
    *address = loaded.memory.address;
    loaded.first_contents = place(program, *address);
    memcpy(loaded.memory.host, loaded.first_contents, (size_t)loaded.size);
    LW_PUSH(card->programs, loaded);
    return LW_OK;
}

static lw_status load_arguments(lw_card *card, lw_job *job, lw_card_memory *memory) {
    const lw_bytes *arguments = &job->grid->arguments;
    *memory = (lw_card_memory){.name = "the arguments",
                               .size = LW_JOB_PACKET_BYTES + arguments->size + WIDEST_LOAD};
    lw_status status = lw_card_allocate(card, memory);
    if (status != LW_OK)
        return status;
    job->arguments = memory->address + LW_JOB_PACKET_BYTES;
    job->host_arguments = memory->host + LW_JOB_PACKET_BYTES;
    lw_job_describe(job, memory->host);
    memcpy(job->host_arguments, lw_bytes_text(arguments), arguments->size);
    return LW_OK;
}

static lw_status reserve_scratch(lw_card *card, lw_job *job, lw_card_memory *memory) {
    if (!job->grid->private_bytes || card->driver->has_own_scratch)
        return LW_OK;
    lw_job_size_scratch(job, card->compute_units, card->shader_engines);
    *memory = (lw_card_memory){
        .name = "scratch", .size = job->scratch_bytes, .in_vram = true, .private = true};
    lw_status status = lw_card_allocate(card, memory);
    job->scratch = memory->address;
    return status;
}

static size_t total_buffer_bytes(const lw_device *device) {
    size_t total = 0;
    for (size_t i = 0; i < device->buffers.count; i++)
        total += lw_buffer_size(device->buffers.items[i]);
    return total;
}

static void copy_buffers(const lw_device *device, uint8_t *copy, bool restore) {
    for (size_t i = 0; i < device->buffers.count; i++) {
        const lw_region *region = &device->buffers.items[i]->region;
        memcpy(restore ? region->host : copy, restore ? copy : region->host, (size_t)region->size);
        copy += region->size;
    }
}

static int compare_times(const void *a, const void *b) {
    uint64_t first = lw_load64(a), second = lw_load64(b);
    return (first > second) - (first < second);
}

static lw_status run_repeatedly(lw_device *device, const lw_job *job) {
    lw_card *card = device->card;
    uint32_t runs = LW_MAX(card->options.repeat, 1);
    uint8_t *copy = runs > 1 ? malloc(total_buffer_bytes(device) + 1) : NULL;
    if (runs > 1 && !copy)
        return lw_card_fail(card, "there is not enough memory to repeat from the same buffers");
    uint64_t *times = lw_allocate(runs, sizeof *times);
    lw_status status = LW_OK;
    for (uint32_t i = 0; i < runs && status == LW_OK; i++) {
        if (copy)
            copy_buffers(device, copy, i > 0);
        status = card->driver->run(card, job, &times[i]);
        card->lost = status != LW_OK;
        if (status == LW_OK && i + 1 < runs)
            status = lw_card_heed_interrupt(card);
    }
    qsort(times, runs, sizeof *times, compare_times);
    if (status == LW_OK)
        device->timing = (lw_timing){runs, times[0], times[runs / 2], times[runs - 1]};
    free(times);
    free(copy);
    return status;
}

static lw_status plan_job(lw_card *card, const lw_grid *grid, const lw_launch *launch,
                          lw_report *report, lw_job *job) {
    card->report = report;
    card->launch = launch;
    const lw_chip *chip = grid->program->target.chip;
    *job = (lw_job){.grid = grid};
    if (chip->isa->uses_container)
        return lw_report_fail(report, LW_UNSUPPORTED, grid->program->name,
                              "code for %s runs in the emulator only", chip->name);
    lw_status status = lw_job_plan(grid, report, job);
    if (status != LW_OK)
        return status;
    if (launch->stats)
        return lw_card_fail(card, "statistics come from the emulator, not from a card");
    if (card->lost)
        return lw_card_fail(card, "an earlier launch failed on this device; open it again");
    return card->options.force ? LW_OK : check_before_launch(card, grid);
}

lw_status lw_card_begin_job(lw_card *card, const lw_grid *grid, const lw_launch *launch,
                            lw_report *report, lw_card_job *held) {
    *held = (lw_card_job){0};
    lw_job *job = &held->job;
    lw_status status = plan_job(card, grid, launch, report, job);
    held->begun = status == LW_OK;
    if (status == LW_OK)
        status = load_program(card, grid->program, &job->image);
    if (status == LW_OK)
        status = load_arguments(card, job, &held->arguments);
    if (status == LW_OK)
        status = reserve_scratch(card, job, &held->scratch);
    return status == LW_OK ? card->driver->begin(card, job) : status;
}

void lw_card_end_job(lw_card *card, lw_card_job *held) {
    card->report = NULL;
    if (held->begun)
        card->driver->end(card);
    lw_card_release(card, &held->scratch);
    lw_card_release(card, &held->arguments);
}

lw_status lw_card_launch(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                         lw_report *report, lw_progress *totals) {
    device->timing = (lw_timing){0};
    lw_card_job held;
    lw_status status = lw_card_begin_job(device->card, grid, launch, report, &held);
    if (status == LW_OK)
        status = run_repeatedly(device, &held.job);
    lw_card_end_job(device->card, &held);
    if (status == LW_OK && totals)
        totals->groups_done = totals->group_count =
            (uint64_t)grid->groups[0] * grid->groups[1] * grid->groups[2];
    return status;
}

lw_status lw_card_write_cache(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                              lw_report *report, lw_bytes *placeholder, lw_bytes *cache) {
    lw_card *card = device->card;
    lw_job job;
    lw_status status = plan_job(card, grid, launch, report, &job);
    return status == LW_OK ? card->driver->write_cache(card, &job, placeholder, cache) : status;
}
