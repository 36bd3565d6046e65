/* Saving a launch as a folder that `lanewise run` repeats. */
#ifndef LW_VGPU_CAPTURE_H
#define LW_VGPU_CAPTURE_H

#include "vgpu/launch.h"

typedef struct vgpu_capture vgpu_capture;

/* Before the launch: saves its source and its buffers. NULL for a runtime's own kernels. */
vgpu_capture *vgpu_capture_begin(const vgpu_launch *launch);
/* After it: saves what it changed, as expectations, and frees the capture. */
void vgpu_capture_end(vgpu_capture *capture);

#endif
