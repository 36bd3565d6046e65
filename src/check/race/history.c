#include "check/race/history.h"

void lw_history_init(lw_history *history, uint64_t waves, size_t clock_bytes) {
    *history = (lw_history){0};
    lw_clocks_init(&history->clocks, waves, clock_bytes);
    LW_PUSH(history->entries, (lw_past_entry){0});
}

void lw_history_free(lw_history *history) {
    for (size_t i = 0; i < history->entries.count; i++)
        if (history->entries.items[i].event)
            lw_event_drop(history, history->entries.items[i].event);
    LW_LIST_FREE(history->entries);
    lw_clocks_free(&history->clocks);
}

lw_event *lw_event_create(const lw_event *event) {
    lw_event *copy = lw_reallocate(NULL, 1, sizeof *copy);
    *copy = *event;
    copy->references = 1;
    return copy;
}

void lw_event_drop(lw_history *history, lw_event *event) {
    if (--event->references)
        return;
    lw_clock_drop(&history->clocks, event->clock);
    free(event->before);
    free(event);
}

lw_past lw_past_extend(lw_history *history, lw_past older, lw_event *event) {
    lw_past past = history->spare;
    if (past) {
        history->spare = history->entries.items[past].older;
    } else {
        past = (lw_past)history->entries.count;
        LW_PUSH(history->entries, (lw_past_entry){0});
    }
    event->references++;
    history->entries.items[past] = (lw_past_entry){event, older, 1};
    return past;
}

void lw_past_drop(lw_history *history, lw_past past, uint32_t times) {
    for (; past; times = 1) {
        lw_past_entry *entry = &history->entries.items[past];
        entry->references -= times;
        if (entry->references)
            return;
        lw_past older = entry->older;
        lw_event_drop(history, entry->event);
        *entry = (lw_past_entry){.older = history->spare};
        history->spare = past;
        past = older;
    }
}
