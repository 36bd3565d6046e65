/* The render node of Linux's amdgpu driver. A submission runs to its end inside the call that makes
 * it, so every fence that exists has been signalled. */
#ifndef LW_VGPU_DRM_H
#define LW_VGPU_DRM_H

#include <amdgpu_drm.h>
#include <errno.h>
#include <inttypes.h>

#include "vgpu/memory.h"

enum { VGPU_COMPUTE_RINGS = 4, VGPU_COMMAND_ALIGNMENT = 32 };

typedef struct vgpu_gem {
    vgpu_pages pages;
    struct drm_amdgpu_gem_create_in made;
} vgpu_gem;

extern vgpu_space vgpu_drm_space;
extern vgpu_table vgpu_gems, vgpu_contexts, vgpu_buffer_lists, vgpu_syncobjs;
extern const vgpu_call vgpu_drm_info_calls[], vgpu_drm_submit_calls[], vgpu_drm_sync_calls[];

/* Point 0 stands for a sync object that is no timeline. Both return 0 or an errno. */
int vgpu_syncobj_signal(uint32_t handle, uint64_t point);
int vgpu_syncobj_await(uint32_t handle, uint64_t point, bool until_submitted);

#endif
