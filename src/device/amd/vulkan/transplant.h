/* Our machine code in a Vulkan pipeline. The driver compiles a placeholder, and we replace its code
 * in the pipeline cache. The pipeline has one push constant: the address of the arguments. */
#ifndef LW_DEVICE_AMD_VULKAN_TRANSPLANT_H
#define LW_DEVICE_AMD_VULKAN_TRANSPLANT_H

#include "device/amd/vulkan/loader.h"

typedef struct lw_transplant {
    lw_bytes placeholder, cache;
    uint32_t mark; /* what the placeholder, if it ever ran, would write over the first argument */
    VkPipelineLayout layout;
    VkPipeline pipeline;
} lw_transplant;

/* Whether the program can live in a pipeline, where it is read-only and at an unknown address. If
 * not, the pipeline jumps to `job->image`. */
bool lw_fits_in_pipeline(const lw_program *program);

/* Start from zeros, and free whatever the status. */
lw_status lw_transplant_create(lw_vulkan *vulkan, const lw_job *job, lw_transplant *transplant);
void lw_transplant_free(lw_vulkan *vulkan, lw_transplant *transplant);

#endif
