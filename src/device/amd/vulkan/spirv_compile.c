/* Has RADV compile a shader, with a layout that holds just what the shader declares. */
#include "device/amd/vulkan/loader.h"
#include "device/amd/vulkan/radv_cache.h"
#include "device/amd/vulkan/spirv.h"

static lw_status create_set(lw_vulkan *vulkan, const lw_spirv_interface *interface, uint32_t set,
                            VkDescriptorSetLayout *layout) {
    LW_LIST(VkDescriptorSetLayoutBinding) bindings = {0};
    for (size_t i = 0; i < interface->buffers.count; i++) {
        const lw_spirv_buffer *buffer = &interface->buffers.items[i];
        VkDescriptorType type =
            buffer->uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        if (buffer->set == set)
            LW_PUSH(bindings, (VkDescriptorSetLayoutBinding){buffer->binding, type, 1,
                                                             VK_SHADER_STAGE_COMPUTE_BIT, NULL});
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = (uint32_t)bindings.count,
                                            .pBindings = bindings.items};
    lw_status status =
        LW_VULKAN_CALL(vulkan, vkCreateDescriptorSetLayout, vulkan->device, &info, NULL, layout);
    LW_LIST_FREE(bindings);
    return status;
}

static lw_status compile(lw_vulkan *vulkan, const lw_spirv_interface *interface,
                         lw_vulkan_shader shader, lw_bytes *cache) {
    VkDescriptorSetLayout sets[LW_RADV_SETS] = {0};
    uint32_t set_count = interface->buffers.count ? LW_LAST(interface->buffers).set + 1 : 0;
    lw_status status = LW_OK;
    for (uint32_t set = 0; set < set_count && status == LW_OK; set++)
        status = create_set(vulkan, interface, set, &sets[set]);
    if (status == LW_OK)
        status =
            lw_vulkan_create_layout(vulkan, sets, set_count, interface->push_bytes, &shader.layout);
    if (status == LW_OK)
        status = lw_vulkan_compile(vulkan, &shader, cache);
    vulkan->call.vkDestroyPipelineLayout(vulkan->device, shader.layout, NULL);
    for (uint32_t set = 0; set < set_count; set++)
        vulkan->call.vkDestroyDescriptorSetLayout(vulkan->device, sets[set], NULL);
    return status;
}

lw_status lw_spirv_compile(const lw_bytes *module, const lw_spirv_interface *interface,
                           uint32_t wave_size, lw_report *report, lw_bytes *cache) {
    lw_card card = {.report = report};
    lw_vulkan vulkan = {.card = &card};
    lw_status status = lw_vulkan_find(&vulkan, 0);
    if (status == LW_OK)
        status = lw_vulkan_start(&vulkan);
    if (status == LW_OK)
        status = compile(&vulkan, interface,
                         (lw_vulkan_shader){module, interface->entry, wave_size, NULL}, cache);
    lw_vulkan_close(&vulkan);
    return status;
}
