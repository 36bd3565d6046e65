/* /dev/kfd, through which HSA runtimes get memory, events and queues. After that they submit
 * without any call: they write to a ring and a doorbell, which a thread of ours watches. */
#ifndef LW_VGPU_KFD_H
#define LW_VGPU_KFD_H

#include <errno.h>
#include <inttypes.h>
#include <linux/kfd_ioctl.h>

#include "vgpu/launch.h"

typedef struct vgpu_queue {
    uint64_t ring, ring_bytes;
    uint64_t read_index_address, write_index_address;
    uint64_t next, end; /* indices: of packets for AQL, and of bytes for SDMA */
    uint64_t *doorbell, last_rung;
    bool copies; /* it is an SDMA queue */
    bool active, busy, destroyed;
} vgpu_queue;

extern vgpu_space vgpu_kfd_space;
extern vgpu_trap_handler vgpu_kfd_trap_handler;
extern vgpu_table vgpu_queues, vgpu_events;
extern const vgpu_call vgpu_kfd_queue_calls[], vgpu_kfd_event_calls[];

/* These return 0 or an errno. */
int vgpu_kfd_check_gpu(uint32_t id);
/* Keeps a buffer until the process ends, as the place where the GPU says which events it raises. */
int vgpu_kfd_keep_event_page(uint64_t handle);

void vgpu_event_raise(uint32_t id);

/* Each runs the queue's next packet, or returns false if that must wait. */
bool vgpu_aql_step(vgpu_queue *queue);
bool vgpu_sdma_step(vgpu_queue *queue);

/* code_objects.c. A runtime lists what it has loaded for debuggers, in an r_debug. */
void vgpu_watch_code_objects(uint64_t list);
/* Sets the launch's program, kernel and image, if its descriptor is in a listed object. */
void vgpu_identify_kernel(vgpu_launch *launch);

#endif
