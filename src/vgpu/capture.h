/* Saving a launch as a folder that `lanewise run` repeats. */
#ifndef LW_VGPU_CAPTURE_H
#define LW_VGPU_CAPTURE_H

#include "vgpu/launch.h"

typedef struct vgpu_capture vgpu_capture;

/* Before the launch: saves its source and its buffers. They go into a new folder in `parent`.
 * NULL for a runtime's own kernels. */
vgpu_capture *vgpu_capture_begin(const vgpu_launch *launch, const char *parent);
const char *vgpu_capture_source(vgpu_capture *c);
/* After it: saves what it changed, as expectations, and frees the capture. */
void vgpu_capture_end(vgpu_capture *c);

/* debug.c: if this is the first launch of the kernel that --debug names, runs the debugger on a
 * capture of it. */
void vgpu_offer_to_debugger(const vgpu_launch *launch);

#endif
