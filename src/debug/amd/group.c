#include "debug/amd/group.h"

#include <time.h>

#include "base/bits.h"
#include "isa/amd/trap.h"

enum { PARKED = 1, RESUME, COPY_BYTES }; /* orders */
/* In the handler's memory, after a kernel descriptor. */
enum { ARRIVAL_AT = 256, END_AT = ARRIVAL_AT + 4, HANDLER_AT = 512, HANDLER_BYTES = 16384 };
enum { GROUP_IDS = 7, THREAD_IDS = 11, THREAD_ID_BITS = 10 }; /* in rsrc2 */

static void define_names(const lw_parked_group *group, lw_bytes *source) {
    const struct {
        const char *name;
        size_t value;
    } names[] = {{"ARRIVAL", LW_TRAP_ARRIVAL},
                 {"PARKED", PARKED},
                 {"RESUME", RESUME},
                 {"LANES", group->grid.kernel->wave_size},
                 {"THREADS_X", group->grid.threads[0]},
                 {"THREADS_Y", group->grid.threads[1]},
                 {"VECTOR_COUNT", group->vector_count},
                 {"MAILBOX_BYTES", sizeof(lw_mailbox)},
                 {"ORDER", offsetof(lw_mailbox, order)},
                 {"STATUS", offsetof(lw_mailbox, status)},
                 {"MODE", offsetof(lw_mailbox, mode)},
                 {"SAVED_M0", offsetof(lw_mailbox, m0)},
                 {"PC", offsetof(lw_mailbox, pc)},
                 {"EXEC", offsetof(lw_mailbox, exec)},
                 {"SHARED_BASE", offsetof(lw_mailbox, shared_base)},
                 {"PRIVATE_BASE", offsetof(lw_mailbox, private_base)},
                 {"COPY", offsetof(lw_mailbox, copy)},
                 {"SCALARS", offsetof(lw_mailbox, scalars)},
                 {"VECTORS", offsetof(lw_mailbox, vectors)}};
    for (size_t i = 0; i < LW_COUNT(names); i++)
        lw_bytes_printf(source, ".set %s, %zu\n", names[i].name, names[i].value);
}

static lw_status assemble_handler(const lw_parked_group *group) {
    lw_bytes source = {0};
    define_names(group, &source);
    lw_bytes_puts(&source, lw_trap_handler_source);
    lw_assemble_options options = {.target = group->grid.program->target.chip->name,
                                   .wave64 = group->grid.kernel->wave_size == 64};
    lw_program *program = NULL;
    lw_status status = lw_assemble("handler.s", lw_bytes_text(&source), source.size, &options,
                                   group->card->report, &program);
    for (size_t i = 0; status == LW_OK && i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        if (section->flags & LW_SECTION_CODE)
            memcpy(group->handler.host + ARRIVAL_AT, section->bytes.data, section->bytes.size);
    }
    lw_program_destroy(program);
    lw_bytes_free(&source);
    return status;
}

/* Like the kernel's own, but its waves start at a trap, with all thread ids and 8 vectors or more.
 */
static void write_descriptor(lw_parked_group *group) {
    lw_hsa_descriptor descriptor = group->held.job.descriptor;
    uint32_t granule = group->grid.kernel->wave_size == 32 ? 8 : 4;
    if (granule == 4 && !lw_bit_field(descriptor.rsrc1, LW_RSRC1_VGPRS))
        descriptor.rsrc1 |= lw_in_field(1, LW_RSRC1_VGPRS);
    group->vector_count = LW_MIN((lw_bit_field(descriptor.rsrc1, LW_RSRC1_VGPRS) + 1) * granule,
                                 (uint32_t)LW_VECTOR_REGISTERS);
    descriptor.rsrc2 = (descriptor.rsrc2 & ~(3U << THREAD_IDS)) | 2U << THREAD_IDS;
    descriptor.entry_offset = ARRIVAL_AT;
    memcpy(group->handler.host, &descriptor, sizeof descriptor);
}

lw_status lw_parked_open(lw_parked_group *group, lw_device *device, lw_grid *grid,
                         const lw_launch *launch, lw_report *report) {
    lw_card *card = device->card;
    uint32_t threads = grid->threads[0] * grid->threads[1] * grid->threads[2];
    uint32_t waves = (threads - 1) / grid->kernel->wave_size + 1;
    *group = (lw_parked_group){
        .device = device,
        .card = card,
        .grid = *grid,
        .launch = *launch,
        .handler = {.name = "the trap handler", .size = HANDLER_BYTES, .uncached = true},
        .mailboxes = {.name = "mailboxes", .size = waves * sizeof(lw_mailbox), .uncached = true},
        .wave_count = waves,
        .open = true};
    grid->arguments = (lw_bytes){0};
    group->launch.progress = NULL;
    lw_status status = lw_card_begin_job(card, &group->grid, &group->launch, report, &group->held);
    if (status == LW_OK)
        status = lw_card_allocate(card, &group->handler);
    if (status == LW_OK)
        status = lw_card_allocate(card, &group->mailboxes);
    if (status != LW_OK)
        return status;
    for (size_t i = 0; i < card->programs.count; i++)
        if (card->programs.items[i].memory.address == group->held.job.image)
            group->image = card->programs.items[i].memory.host;
    write_descriptor(group);
    status = assemble_handler(group);
    return status == LW_OK
               ? card->driver->set_trap_handler(card, group->handler.address + HANDLER_AT,
                                                group->mailboxes.address)
               : status;
}

void lw_parked_close(lw_parked_group *group) {
    if (!group->open)
        return;
    lw_card *card = group->card;
    lw_card_end_job(card, &group->held);
    if (group->mailboxes.handle)
        card->driver->set_trap_handler(card, 0, 0);
    lw_card_release(card, &group->mailboxes);
    lw_card_release(card, &group->handler);
    lw_bytes_free(&group->grid.arguments);
    group->open = group->parked = false;
}

/* Most answers come at once. For a slow one, the driver is asked whether the card has faulted. */
static lw_status poll_mailbox(lw_card *card, bool *done) {
    enum { QUICK_LOOKS = 100, PAUSE_NANOSECONDS = 20000 };
    for (int i = 0; i < QUICK_LOOKS; i++) {
        *done = __atomic_load_n(card->awaited, __ATOMIC_ACQUIRE) == PARKED;
        if (*done)
            return LW_OK;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    bool ended = false;
    return card->driver->poll(card, &ended);
}

static lw_status await(lw_parked_group *group, const lw_mailbox *mailbox) {
    group->card->awaited = &mailbox->order;
    lw_status status = lw_card_wait(group->card, poll_mailbox);
    group->parked = status == LW_OK;
    return status;
}

static void give_order(lw_mailbox *mailbox, uint32_t order) {
    __atomic_store_n(&mailbox->order, order, __ATOMIC_SEQ_CST);
}

/* The card was asked for one group. This gives a wave what it would have had in the whole grid. */
static void disguise(const lw_parked_group *group, lw_mailbox *mailbox) {
    const lw_job *job = &group->held.job;
    lw_user_sgpr user[LW_COMPUTE_USER_DATA_COUNT];
    unsigned next = lw_job_user_sgprs(job, user);
    unsigned packet = job->descriptor.properties & 1 ? 4 : 0;
    if (job->descriptor.properties & 2)
        lw_store64(&mailbox->scalars[packet], job->arguments - LW_JOB_PACKET_BYTES);
    for (unsigned axis = 0; axis < 3; axis++)
        if (job->descriptor.rsrc2 >> (GROUP_IDS + axis) & 1)
            mailbox->scalars[next++] = group->id[axis];
    unsigned axes = lw_bit_field(job->descriptor.rsrc2, THREAD_IDS, 2) + 1;
    for (unsigned lane = 0; lane < LW_MAX_LANES; lane++)
        mailbox->vectors[0][lane] &= (uint32_t)lw_low_bits(axes * THREAD_ID_BITS);
    mailbox->pc = job->image + job->entry_offset;
}

lw_status lw_parked_start(lw_parked_group *group, uint64_t number) {
    group->read_ahead.size = 0;
    lw_grid one = group->grid;
    for (unsigned axis = 0; axis < 3; axis++) {
        group->id[axis] = (uint32_t)(number % one.groups[axis]);
        number /= one.groups[axis];
        one.groups[axis] = 1;
    }
    lw_job job = group->held.job;
    job.grid = &one;
    job.descriptor_offset = group->handler.address - job.image;
    group->card->driver->submit(group->card, &job);
    lw_status status = LW_OK;
    for (uint32_t wave = 0; wave < group->wave_count && status == LW_OK; wave++) {
        status = await(group, lw_parked_mailbox(group, wave));
        if (status == LW_OK)
            disguise(group, lw_parked_mailbox(group, wave));
    }
    return status;
}

lw_status lw_parked_run(lw_parked_group *group, uint32_t wave, uint8_t *trap) {
    lw_mailbox *mailbox = lw_parked_mailbox(group, wave);
    group->read_ahead.size = 0;
    give_order(mailbox, RESUME);
    lw_status status = await(group, mailbox);
    *trap = (uint8_t)(mailbox->pc >> LW_AMD_TRAP_ID_SHIFT);
    mailbox->pc &= lw_low_bits(LW_AMD_TRAP_ID_SHIFT);
    return status;
}

lw_status lw_parked_finish(lw_parked_group *group) {
    group->parked = false;
    for (uint32_t wave = 0; wave < group->wave_count; wave++) {
        lw_parked_mailbox(group, wave)->pc = group->handler.address + END_AT;
        give_order(lw_parked_mailbox(group, wave), RESUME);
    }
    return lw_card_wait(group->card, group->card->driver->poll);
}

lw_status lw_parked_copy(lw_parked_group *group, const lw_location *flat, uint8_t *bytes,
                         bool write) {
    lw_mailbox *mailbox = lw_parked_mailbox(group, flat->wave.wave);
    uint64_t chunk = group->mailboxes.address + (uint64_t)(mailbox->chunk - group->mailboxes.host);
    lw_status status = LW_OK;
    for (size_t done = 0; done < flat->size && status == LW_OK; done += LW_MAILBOX_CHUNK) {
        size_t count = LW_MIN(flat->size - done, (size_t)LW_MAILBOX_CHUNK);
        mailbox->copy.from = write ? chunk : flat->address + done;
        mailbox->copy.to = write ? flat->address + done : chunk;
        mailbox->copy.lane_bit = UINT64_C(1) << flat->lane;
        mailbox->copy.count = count;
        if (write)
            memcpy(mailbox->chunk, bytes + done, count);
        give_order(mailbox, COPY_BYTES);
        status = await(group, mailbox);
        if (!write)
            memcpy(bytes + done, mailbox->chunk, count);
    }
    return status;
}
