/* What the debugger drives. The emulator fills all of this; a card can fill the first part. */
#ifndef LW_DEBUG_TARGET_H
#define LW_DEBUG_TARGET_H

#include "base/memory.h"
#include "lanewise/debug.h"

typedef struct lw_set_point {
    unsigned number;
    bool enabled;
    lw_point point; /* owns its addresses */
} lw_set_point;

typedef struct lw_debug_target {
    void (*end)(lw_debugger *debugger);
    bool (*wave_at)(lw_debugger *debugger, size_t index, lw_wave_info *info);
    bool (*read)(lw_debugger *debugger, const lw_location *location, void *bytes);
    bool (*write)(lw_debugger *debugger, const lw_location *location, const void *bytes);
    lw_halt (*step)(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
    lw_halt (*resume)(lw_debugger *debugger, lw_report *report);

    /* These need a recording, and are NULL without one. */
    lw_halt (*step_back)(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
    lw_halt (*resume_back)(lw_debugger *debugger, lw_report *report);
    lw_halt (*seek)(lw_debugger *debugger, uint64_t moment, lw_report *report);
    uint64_t (*moment)(lw_debugger *debugger);
    /* Each of these fills its list in the debugger. */
    void (*pending_loads)(lw_debugger *debugger, lw_wave_id wave);
    lw_status (*history)(lw_debugger *debugger, const lw_location *location);
    lw_status (*why)(lw_debugger *debugger, const lw_location *location,
                     const lw_why_limits *limits);
} lw_debug_target;

/* The first member of a target's own struct. */
struct lw_debugger {
    const lw_debug_target *target;
    LW_LIST(lw_set_point) points;
    unsigned points_made;
    LW_LIST(lw_pending_load) pending;
    LW_LIST(lw_write) writes;
    LW_LIST(lw_cause) causes;
};

/* amd/target.c */
lw_status lw_card_debug_start(lw_device *device, const lw_launch *launch, lw_report *report,
                              lw_debugger **debugger);

static inline bool lw_breaks_at(const lw_set_point *set, uint64_t address) {
    for (size_t i = 0; set->enabled && i < set->point.address_count; i++)
        if (set->point.addresses[i] == address)
            return true;
    return false;
}

static inline bool lw_same_group(lw_wave_id a, lw_wave_id b) {
    return a.group[0] == b.group[0] && a.group[1] == b.group[1] && a.group[2] == b.group[2];
}

static inline bool lw_same_wave(lw_wave_id a, lw_wave_id b) {
    return lw_same_group(a, b) && a.wave == b.wave;
}

#endif
