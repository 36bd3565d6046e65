/* One group of a launch on a card, with its waves parked in the trap handler (handler.s). */
#ifndef LW_DEBUG_AMD_GROUP_H
#define LW_DEBUG_AMD_GROUP_H

#include "device/amd/card.h"
#include "lanewise/debug.h"

enum { LW_MAILBOX_SCALARS = 108, LW_MAILBOX_CHUNK = 448 };
enum { LW_TRAP_ARRIVAL = 0x70, LW_TRAP_BREAK };

/* What one wave and the host share. The host may change it only while the wave is parked. */
typedef struct lw_mailbox {
    _Alignas(64) uint32_t order;
    uint32_t status, mode, m0;
    uint64_t pc;
    uint32_t exec[2];
    uint32_t shared_base, private_base; /* upper words of flat addresses */
    _Alignas(64) struct {
        uint64_t from, to, lane_bit, count;
    } copy;
    _Alignas(64) uint32_t scalars[LW_MAILBOX_SCALARS];
    uint8_t chunk[LW_MAILBOX_CHUNK];
    _Alignas(256) uint32_t vectors[LW_VECTOR_REGISTERS][LW_MAX_LANES];
} lw_mailbox;

typedef struct lw_parked_group {
    lw_device *device;
    lw_card *card;
    lw_grid grid;
    lw_launch launch; /* without its progress function: a wait that is cut short loses the wave */
    lw_card_job held;
    lw_card_memory handler, mailboxes;
    uint8_t *image; /* the card's copy of the program */
    uint32_t wave_count, vector_count;
    uint32_t id[3];
    bool open, parked;

    /* Fronts read buffers an element at a time, and each copy is a round trip. These bytes hold
     * until a wave runs or something is written. */
    struct {
        uint64_t address;
        uint32_t size;
        uint8_t bytes[LW_MAILBOX_CHUNK];
    } read_ahead;
} lw_parked_group;

extern const char lw_trap_handler_source[];

/* Installs the handler, and takes the grid's arguments. Close it whatever the status. */
lw_status lw_parked_open(lw_parked_group *group, lw_device *device, lw_grid *grid,
                         const lw_launch *launch, lw_report *report);
/* Stops any waves. It may be called twice. */
void lw_parked_close(lw_parked_group *group);

static inline lw_mailbox *lw_parked_mailbox(const lw_parked_group *group, uint32_t wave) {
    return (lw_mailbox *)group->mailboxes.host + wave;
}

/* These report to the card's report. */

/* Launches one group, and parks its waves before their first instruction. */
lw_status lw_parked_start(lw_parked_group *group, uint64_t number);
/* Lets one wave run until it traps. */
lw_status lw_parked_run(lw_parked_group *group, uint32_t wave, uint8_t *trap);
/* Ends all the waves. */
lw_status lw_parked_finish(lw_parked_group *group);
/* Has a lane read or write at a flat address, which the caller has checked. */
lw_status lw_parked_copy(lw_parked_group *group, const lw_location *flat, uint8_t *bytes,
                         bool write);

/* access.c. False if there are no such bytes, or they are read-only. */
bool lw_parked_access(lw_parked_group *group, const lw_location *location, uint8_t *bytes,
                      bool write);

/* The debugger gives code the addresses that it has in the emulator. */
static inline uint64_t lw_parked_pc(const lw_parked_group *group, uint32_t wave) {
    return lw_parked_mailbox(group, wave)->pc - group->held.job.image + LW_IMAGE_ADDRESS;
}

/* The program's section at one of those addresses, or NULL. */
const lw_section *lw_parked_section(const lw_parked_group *group, uint64_t address, uint64_t size);

#endif
