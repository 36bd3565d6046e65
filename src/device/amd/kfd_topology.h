/* What the compute driver says of its cards in sysfs. */
#ifndef LW_DEVICE_AMD_KFD_TOPOLOGY_H
#define LW_DEVICE_AMD_KFD_TOPOLOGY_H

#include "device/amd/card.h"

typedef struct lw_kfd_node {
    uint32_t gpu_id, render_minor;
    /* Where the driver saves a queue's waves when it takes the card away from them: */
    uint32_t save_bytes, control_stack_bytes; /* the first includes the second */
    uint32_t debugger_bytes;                  /* these follow */
} lw_kfd_node;

/* Also fills in what `find` owes the card. */
lw_status lw_kfd_find_node(lw_card *card, unsigned index, lw_kfd_node *node);

#endif
