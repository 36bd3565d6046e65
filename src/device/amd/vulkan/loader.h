/* Vulkan's loader, and the RADV device behind it. */
#ifndef LW_DEVICE_AMD_VULKAN_LOADER_H
#define LW_DEVICE_AMD_VULKAN_LOADER_H

#include <vulkan/vulkan_core.h>

#include "device/amd/card.h"

#define LW_VULKAN_FUNCTIONS(X) \
    X(vkCreateInstance) \
    X(vkDestroyInstance) \
    X(vkEnumeratePhysicalDevices) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkCreateDevice) \
    X(vkDestroyDevice) \
    X(vkGetDeviceQueue) \
    X(vkCreateBuffer) \
    X(vkDestroyBuffer) \
    X(vkGetBufferMemoryRequirements) \
    X(vkGetBufferDeviceAddress) \
    X(vkAllocateMemory) \
    X(vkFreeMemory) \
    X(vkBindBufferMemory) \
    X(vkMapMemory) \
    X(vkCreateDescriptorSetLayout) \
    X(vkDestroyDescriptorSetLayout) \
    X(vkCreatePipelineLayout) \
    X(vkDestroyPipelineLayout) \
    X(vkCreateShaderModule) \
    X(vkDestroyShaderModule) \
    X(vkCreatePipelineCache) \
    X(vkDestroyPipelineCache) \
    X(vkGetPipelineCacheData) \
    X(vkCreateComputePipelines) \
    X(vkDestroyPipeline) \
    X(vkCreateCommandPool) \
    X(vkDestroyCommandPool) \
    X(vkAllocateCommandBuffers) \
    X(vkBeginCommandBuffer) \
    X(vkEndCommandBuffer) \
    X(vkCmdResetQueryPool) \
    X(vkCmdWriteTimestamp) \
    X(vkCmdBindPipeline) \
    X(vkCmdPushConstants) \
    X(vkCmdDispatch) \
    X(vkCmdPipelineBarrier) \
    X(vkCreateQueryPool) \
    X(vkDestroyQueryPool) \
    X(vkGetQueryPoolResults) \
    X(vkCreateFence) \
    X(vkDestroyFence) \
    X(vkResetFences) \
    X(vkWaitForFences) \
    X(vkQueueSubmit)

/* Starts from zeros, and `card`, which is told of every call. */
typedef struct lw_vulkan {
    lw_card *card;
    void *library;
    struct {
        LW_VULKAN_FUNCTIONS(LW_FUNCTION_POINTER)
    } call;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    uint32_t queue_family;
} lw_vulkan;

/* NULL for VK_SUCCESS. */
const char *lw_vulkan_failure(VkResult result);

#define LW_VULKAN_CALL(vulkan, function, ...) \
    lw_card_called((vulkan)->card, lw_vulkan_failure((vulkan)->call.function(__VA_ARGS__)), \
                   #function)

/* Counts only the cards that RADV drives. */
lw_status lw_vulkan_find(lw_vulkan *vulkan, unsigned index);
lw_status lw_vulkan_start(lw_vulkan *vulkan);
void lw_vulkan_close(lw_vulkan *vulkan);

typedef struct lw_vulkan_shader {
    const lw_bytes *spirv;
    const char *entry;
    uint32_t wave_size; /* 0: the driver chooses */
    VkPipelineLayout layout;
} lw_vulkan_shader;

lw_status lw_vulkan_create_layout(lw_vulkan *vulkan, const VkDescriptorSetLayout *sets,
                                  uint32_t set_count, uint32_t push_bytes,
                                  VkPipelineLayout *layout);

/* With an empty `cache`, compiles the shader. With any other, takes it from there or fails. Either
 * way, `cache` then holds what the driver's does. */
lw_status lw_vulkan_create_pipeline(lw_vulkan *vulkan, const lw_vulkan_shader *shader,
                                    lw_bytes *cache, VkPipeline *pipeline);
/* The same, for the cache alone. */
lw_status lw_vulkan_compile(lw_vulkan *vulkan, const lw_vulkan_shader *shader, lw_bytes *cache);

#endif
