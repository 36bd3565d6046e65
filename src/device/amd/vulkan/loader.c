#include "device/amd/vulkan/loader.h"

#include <dlfcn.h>
#include <stdio.h>

#include "base/bits.h"

const char *lw_vulkan_failure(VkResult result) {
    switch (result) {
    case VK_SUCCESS: return NULL;
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the card is out of memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver could not start";
    case VK_ERROR_DEVICE_LOST: return "the driver lost the card; `dmesg` may say why";
    case VK_ERROR_MEMORY_MAP_FAILED: return "the memory could not be mapped";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "the driver lacks a feature of Vulkan 1.3";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver is installed";
    case VK_PIPELINE_COMPILE_REQUIRED: return "the driver did not take the code from the cache";
    default: return "the driver gave no reason";
    }
}

static void name_chip(lw_card *card, const char *device_name) {
    static const char *const chips[][2] = {
        {"GFX1100", "gfx1100"}, {"NAVI31", "gfx1100"},  {"GFX1101", "gfx1101"},
        {"NAVI32", "gfx1101"},  {"GFX1102", "gfx1102"}, {"NAVI33", "gfx1102"},
        {"GFX1103", "gfx1103"}, {"PHOENIX", "gfx1103"},
    };
    const char *chip = "another chip";
    for (size_t i = 0; i < LW_COUNT(chips); i++)
        if (strstr(device_name, chips[i][0]))
            chip = chips[i][1];
    snprintf(card->chip, sizeof card->chip, "%s", chip);
    snprintf(card->location, sizeof card->location, "%.90s", device_name);
}

static bool is_radv(lw_vulkan *vulkan) {
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
        .driverID = VK_DRIVER_ID_MAX_ENUM};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    vulkan->call.vkGetPhysicalDeviceProperties2(vulkan->physical, &all);
    vulkan->properties = all.properties;
    return driver.driverID == VK_DRIVER_ID_MESA_RADV;
}

lw_status lw_vulkan_find(lw_vulkan *vulkan, unsigned index) {
    static const char *const names[] = {LW_VULKAN_FUNCTIONS(LW_FUNCTION_NAME) NULL};
    VkApplicationInfo program = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .pApplicationName = "lanewise",
                                 .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &program};
    VkPhysicalDevice devices[64];
    uint32_t device_count = LW_COUNT(devices);
    lw_status status = lw_card_load_library(vulkan->card, "libvulkan.so.1", names, &vulkan->call,
                                            &vulkan->library);
    if (status == LW_OK)
        status = LW_VULKAN_CALL(vulkan, vkCreateInstance, &instance, NULL, &vulkan->instance);
    if (status == LW_OK)
        status = LW_VULKAN_CALL(vulkan, vkEnumeratePhysicalDevices, vulkan->instance, &device_count,
                                devices);
    if (status != LW_OK)
        return status;
    unsigned count = 0;
    for (uint32_t i = 0; i < device_count; i++) {
        vulkan->physical = devices[i];
        if (is_radv(vulkan) && count++ == index) {
            name_chip(vulkan->card, vulkan->properties.deviceName);
            return LW_OK;
        }
    }
    return lw_card_absent(vulkan->card, count, "Mesa's driver, RADV, is missing or finds none");
}

/* One that cannot draw is best, since a slow kernel there does not hold up the screen. */
static uint32_t choose_queue_family(const lw_vulkan *vulkan) {
    VkQueueFamilyProperties families[16];
    uint32_t count = LW_COUNT(families);
    vulkan->call.vkGetPhysicalDeviceQueueFamilyProperties(vulkan->physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) ==
            VK_QUEUE_COMPUTE_BIT)
            return i;
    return 0;
}

lw_status lw_vulkan_start(lw_vulkan *vulkan) {
    const float priority = 0.5F;
    vulkan->queue_family = choose_queue_family(vulkan);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = vulkan->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkPhysicalDeviceVulkan13Features newer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .subgroupSizeControl = VK_TRUE,
        .pipelineCreationCacheControl = VK_TRUE};
    VkPhysicalDeviceVulkan12Features older = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &newer,
        .bufferDeviceAddress = VK_TRUE};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &older,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    return LW_VULKAN_CALL(vulkan, vkCreateDevice, vulkan->physical, &device, NULL, &vulkan->device);
}

void lw_vulkan_close(lw_vulkan *vulkan) {
    if (vulkan->device)
        vulkan->call.vkDestroyDevice(vulkan->device, NULL);
    if (vulkan->instance)
        vulkan->call.vkDestroyInstance(vulkan->instance, NULL);
    if (vulkan->library)
        dlclose(vulkan->library);
}

lw_status lw_vulkan_create_layout(lw_vulkan *vulkan, const VkDescriptorSetLayout *sets,
                                  uint32_t set_count, uint32_t push_bytes,
                                  VkPipelineLayout *layout) {
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_bytes};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = set_count,
                                       .pSetLayouts = sets,
                                       .pushConstantRangeCount = push_bytes != 0,
                                       .pPushConstantRanges = &range};
    return LW_VULKAN_CALL(vulkan, vkCreatePipelineLayout, vulkan->device, &info, NULL, layout);
}

static lw_status read_cache(lw_vulkan *vulkan, VkPipelineCache cache, lw_bytes *out) {
    size_t size = 0;
    lw_status status =
        LW_VULKAN_CALL(vulkan, vkGetPipelineCacheData, vulkan->device, cache, &size, NULL);
    lw_bytes_free(out);
    lw_bytes_fill(out, 0, size);
    if (status == LW_OK)
        status =
            LW_VULKAN_CALL(vulkan, vkGetPipelineCacheData, vulkan->device, cache, &size, out->data);
    lw_bytes_truncate(out, size);
    return status;
}

lw_status lw_vulkan_create_pipeline(lw_vulkan *vulkan, const lw_vulkan_shader *shader,
                                    lw_bytes *cache, VkPipeline *pipeline) {
    VkDevice device = vulkan->device;
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = shader->spirv->size,
                                       .pCode = (const uint32_t *)shader->spirv->data};
    VkPipelineCacheCreateInfo contents = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                          .initialDataSize = cache->size,
                                          .pInitialData = cache->data};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo waves = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = shader->wave_size};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = cache->size ? VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT : 0,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = shader->wave_size ? &waves : NULL,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = shader->entry},
        .layout = shader->layout};
    VkPipelineCache handle = VK_NULL_HANDLE;
    lw_status status =
        LW_VULKAN_CALL(vulkan, vkCreateShaderModule, device, &module, NULL, &info.stage.module);
    if (status == LW_OK)
        status = LW_VULKAN_CALL(vulkan, vkCreatePipelineCache, device, &contents, NULL, &handle);
    if (status == LW_OK)
        status = LW_VULKAN_CALL(vulkan, vkCreateComputePipelines, device, handle, 1, &info, NULL,
                                pipeline);
    if (status == LW_OK)
        status = read_cache(vulkan, handle, cache);
    vulkan->call.vkDestroyPipelineCache(device, handle, NULL);
    vulkan->call.vkDestroyShaderModule(device, info.stage.module, NULL);
    return status;
}

lw_status lw_vulkan_compile(lw_vulkan *vulkan, const lw_vulkan_shader *shader, lw_bytes *cache) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    lw_status status = lw_vulkan_create_pipeline(vulkan, shader, cache, &pipeline);
    vulkan->call.vkDestroyPipeline(vulkan->device, pipeline, NULL);
    return status;
}
