/* usage: compute DRIVER SHADER.spv GROUPS
 * Runs a compute shader on the Vulkan device whose name contains DRIVER, and prints its output. The
 * shader has an input at binding 0, an output at binding 1, and two words of push constants. It is
 * dispatched three times: directly, indirectly, and from a base group. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { WORDS = 4096, BYTES = 4 * WORDS, INPUT = 0, OUTPUT, STAGING, BUFFERS };

#define MUST(call) must(call, #call)
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

static VkPhysicalDevice card;
static VkDevice device;
static VkBuffer buffers[BUFFERS];
static uint32_t *contents[BUFFERS];
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;

static void must(VkResult result, const char *call) {
    if (result != VK_SUCCESS) {
        fprintf(stderr, "%.40s: error %d\n", call, result);
        exit(2);
    }
}

static void open_device(const char *driver) {
    VkInstance instance;
    const VkApplicationInfo *application =
        INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1);
    MUST(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
        &instance));
    VkPhysicalDevice cards[8];
    uint32_t count = 8;
    MUST(vkEnumeratePhysicalDevices(instance, &count, cards));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(cards[i], &properties);
        if (strstr(properties.deviceName, driver))
            card = cards[i];
    }
    must(card ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, driver);
    const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1, .pQueuePriorities = &(float){1});
    MUST(vkCreateDevice(card,
                        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = queue),
                        NULL, &device));
}

static void create_buffer(unsigned which) {
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    MUST(vkCreateBuffer(device,
                        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = BYTES, .usage = usage),
                        NULL, &buffers[which]));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffers[which], &needs);
    VkPhysicalDeviceMemoryProperties memories;
    vkGetPhysicalDeviceMemoryProperties(card, &memories);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(memories.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size, .memoryTypeIndex = type),
                          NULL, &memory));
    MUST(vkBindBufferMemory(device, buffers[which], memory, 0));
    MUST(vkMapMemory(device, memory, 0, BYTES, 0, (void **)&contents[which]));
}

static VkDescriptorSet bind_buffers(void) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {INPUT, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {OUTPUT, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    MUST(vkCreateDescriptorSetLayout(device,
                                     INFO(VkDescriptorSetLayoutCreateInfo,
                                          DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2,
                                          .pBindings = bindings),
                                     NULL, &set_layout));
    VkDescriptorPool pool;
    const VkDescriptorPoolSize size = {type, 2};
    MUST(vkCreateDescriptorPool(device,
                                INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size),
                                NULL, &pool));
    VkDescriptorSet set;
    MUST(vkAllocateDescriptorSets(device,
                                  INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = pool, .descriptorSetCount = 1,
                                       .pSetLayouts = &set_layout),
                                  &set));
    for (uint32_t i = INPUT; i <= OUTPUT; i++) {
        const VkDescriptorBufferInfo whole = {buffers[i], 0, BYTES};
        vkUpdateDescriptorSets(device, 1,
                               INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                                    .dstBinding = i, .descriptorCount = 1, .descriptorType = type,
                                    .pBufferInfo = &whole),
                               0, NULL);
    }
    return set;
}

static VkPipeline create_pipeline(const char *path) {
    static uint32_t code[1 << 16];
    FILE *file = fopen(path, "rb");
    must(file ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    size_t size = fread(code, 1, sizeof code, file);
    fclose(file);
    VkShaderModule module;
    MUST(vkCreateShaderModule(
        device,
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
        NULL, &module));
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 8};
    MUST(
        vkCreatePipelineLayout(device,
                               INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1, .pSetLayouts = &set_layout,
                                    .pushConstantRangeCount = 1, .pPushConstantRanges = &constants),
                               NULL, &layout));
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                  INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                       .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                       .stage = *stage, .layout = layout),
                                  NULL, &pipeline));
    return pipeline;
}

static void order(VkCommandBuffer commands) {
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT),
        0, NULL, 0, NULL);
}

static void start_pass(VkCommandBuffer commands, uint32_t pass) {
    order(commands);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 8,
                       (uint32_t[]){pass, 1000 + pass});
}

static void record(VkCommandBuffer commands, const char *shader, uint32_t groups) {
    VkDescriptorSet set = bind_buffers();
    VkPipeline pipeline = create_pipeline(shader);
    vkCmdFillBuffer(commands, buffers[OUTPUT], 0, BYTES, 7);
    vkCmdUpdateBuffer(commands, buffers[STAGING], 0, 12, (uint32_t[]){groups / 2, 1, 1});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    start_pass(commands, 1);
    vkCmdDispatch(commands, groups, 1, 1);
    start_pass(commands, 2);
    vkCmdDispatchIndirect(commands, buffers[STAGING], 0);
    start_pass(commands, 3);
    vkCmdDispatchBase(commands, 1, 0, 0, groups - 2, 1, 1);
    order(commands);
    vkCmdCopyBuffer(commands, buffers[OUTPUT], buffers[STAGING], 1, &(VkBufferCopy){0, 0, BYTES});
    order(commands);
}

static void run(const char *shader, uint32_t groups) {
    VkCommandPool pool;
    MUST(vkCreateCommandPool(
        device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = 0), NULL, &pool));
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1),
                                  &commands));
    MUST(vkBeginCommandBuffer(
        commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    record(commands, shader, groups);
    MUST(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkFence fence;
    MUST(vkCreateFence(device, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO, .flags = 0), NULL,
                       &fence));
    MUST(vkQueueSubmit(
        queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        fence));
    MUST(vkWaitForFences(device, 1, &fence, VK_TRUE, 60000000000));
}

int main(int count, char **words) {
    if (count != 4)
        return 2;
    open_device(words[1]);
    for (unsigned i = 0; i < BUFFERS; i++)
        create_buffer(i);
    for (uint32_t i = 0; i < WORDS; i++)
        contents[INPUT][i] = (i + 1) * 2654435761U;
    run(words[2], (uint32_t)strtoul(words[3], NULL, 10));
    for (uint32_t i = 0; i < WORDS; i++)
        printf("%08x\n", contents[STAGING][i]);
    return 0;
}
