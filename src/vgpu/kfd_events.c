/* Events, on which threads sleep until the GPU or another thread raises them. */
#include "vgpu/kfd.h"

typedef struct event {
    bool raised, resets_itself;
    uint64_t serial, times_raised;
    unsigned sleepers;
} event;

vgpu_table vgpu_events = {.noun = "event"};

/* An event that resets itself stays raised only until somebody has seen it. */
static void raise_event(event *e) {
    e->times_raised++;
    e->raised = !e->resets_itself || !e->sleepers;
    vgpu_announce();
}

/* A program may see its signal change and destroy the event before the interrupt comes. */
void vgpu_event_raise(uint32_t id) {
    event *e = vgpu_table_get(&vgpu_events, id);
    if (e)
        raise_event(e);
}

/* An id is also a place in the event page, so the lowest free one is taken. */
static int create(void *arguments) {
    static uint64_t created, page;
    struct kfd_ioctl_create_event_args *call = arguments;
    if (call->event_page_offset) {
        int error = vgpu_kfd_keep_event_page(call->event_page_offset);
        if (error)
            return error;
        page = call->event_page_offset;
    }
    uint32_t id = 1;
    while (vgpu_table_get(&vgpu_events, id))
        id++;
    if (id >= KFD_SIGNAL_EVENT_LIMIT)
        return ENOSPC;
    if (id > vgpu_events.slots.count)
        vgpu_table_add(&vgpu_events, NULL);
    event *e = vgpu_events.slots.items[id - 1] = lw_allocate(1, sizeof *e);
    *e = (event){.resets_itself = call->auto_reset, .serial = ++created};
    call->event_id = call->event_slot_index = call->event_trigger_data = id;
    call->event_page_offset = call->event_type == KFD_IOC_EVENT_SIGNAL ? page : 0;
    return 0;
}

static int destroy(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_destroy_event_args *)arguments)->event_id;
    if (!vgpu_table_get(&vgpu_events, id))
        return vgpu_table_miss(&vgpu_events, id);
    free(vgpu_table_take(&vgpu_events, id));
    vgpu_announce();
    return 0;
}

static int set(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_set_event_args *)arguments)->event_id;
    vgpu_event_raise(id);
    return vgpu_table_get(&vgpu_events, id) ? 0 : vgpu_table_miss(&vgpu_events, id);
}

static int reset(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_reset_event_args *)arguments)->event_id;
    event *e = vgpu_table_get(&vgpu_events, id);
    if (!e)
        return vgpu_table_miss(&vgpu_events, id);
    e->raised = false;
    return 0;
}

typedef struct watch {
    uint32_t id;
    event then; /* as it was when the wait began */
} watch;

/* NULL if it has been destroyed since. */
static event *watched(const watch *w) {
    event *e = vgpu_table_get(&vgpu_events, w->id);
    return e && e->serial == w->then.serial ? e : NULL;
}

static uint32_t wait_result(const watch *watches, uint32_t count, bool all) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const event *e = watched(&watches[i]);
        if (!e)
            return KFD_IOC_WAIT_RESULT_FAIL;
        seen += watches[i].then.raised || e->times_raised != watches[i].then.times_raised;
    }
    return seen >= (all ? count : 1) ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
}

static int wait_for_events(void *arguments) {
    struct kfd_ioctl_wait_events_args *call = arguments;
    const struct kfd_event_data *wanted = vgpu_pointer(call->events_ptr);
    uint32_t count = call->num_events;
    for (uint32_t i = 0; i < count; i++)
        if (!vgpu_table_get(&vgpu_events, wanted[i].event_id))
            return vgpu_table_miss(&vgpu_events, wanted[i].event_id);
    watch *watches = lw_allocate(count, sizeof *watches);
    for (uint32_t i = 0; i < count; i++) {
        event *e = vgpu_table_get(&vgpu_events, wanted[i].event_id);
        watches[i] = (watch){wanted[i].event_id, *e};
        e->raised &= !e->resets_itself;
        e->sleepers++;
    }
    uint64_t deadline = vgpu_now() + call->timeout * VGPU_MILLISECOND;
    do
        call->wait_result = wait_result(watches, count, call->wait_for_all);
    while (call->wait_result == KFD_IOC_WAIT_RESULT_TIMEOUT && vgpu_wait(deadline));
    for (uint32_t i = 0; i < count; i++)
        if (watched(&watches[i]))
            watched(&watches[i])->sleepers--;
    free(watches);
    return call->wait_result == KFD_IOC_WAIT_RESULT_FAIL ? EIO : 0;
}

const vgpu_call vgpu_kfd_event_calls[] = {
    {AMDKFD_IOC_CREATE_EVENT, "CREATE_EVENT", create, NULL},
    {AMDKFD_IOC_DESTROY_EVENT, "DESTROY_EVENT", destroy, vgpu_always},
    {AMDKFD_IOC_SET_EVENT, "SET_EVENT", set, NULL},
    {AMDKFD_IOC_RESET_EVENT, "RESET_EVENT", reset, NULL},
    {AMDKFD_IOC_WAIT_EVENTS, "WAIT_EVENTS", wait_for_events, NULL},
    {0},
};
