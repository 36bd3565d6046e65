/* Runs examples/saxpy.s from a plain Vulkan program, which does not link to lanewise.
 *
 *     lanewise as saxpy.s --pipeline-cache --threads 64
 *     cc saxpy.c -lvulkan -o saxpy && ./saxpy saxpy.cache saxpy.cache.spv
 *
 * It frees nothing, to stay short. */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { COUNT = 256, THREADS = 64, WAVE_SIZE = 32 };

/* The kernel's arguments, in order and naturally aligned, and then the arrays. */
typedef struct contents {
    struct {
        VkDeviceAddress y, x;
        float a;
    } arguments;
    float y[COUNT], x[COUNT];
} contents;

#define TRY(call) check((call) == VK_SUCCESS, #call)

static void check(int worked, const char *what) {
    if (!worked) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static size_t read_file(const char *path, void *data, size_t room) {
    FILE *file = fopen(path, "rb");
    check(file != NULL, path);
    size_t size = fread(data, 1, room, file);
    fclose(file);
    return size;
}

static VkPhysicalDevice find_card(void) {
    VkApplicationInfo program = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &program};
    VkInstance instance;
    VkPhysicalDevice cards[16];
    uint32_t count = 16;
    TRY(vkCreateInstance(&info, NULL, &instance));
    TRY(vkEnumeratePhysicalDevices(instance, &count, cards));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(cards[i], &properties);
        if (properties.vendorID == 0x1002)
            return cards[i];
    }
    check(0, "finding an AMD card");
    return NULL;
}

static VkDevice create_device(VkPhysicalDevice card) {
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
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
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &older,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device;
    TRY(vkCreateDevice(card, &info, NULL, &device));
    return device;
}

/* The cache's key covers the shader, the layout and the wave size, so all three must match. */
static VkPipeline create_pipeline(VkDevice device, const char *cache_path, const char *shader_path,
                                  VkPipelineLayout *layout) {
    static uint32_t cached[1 << 18], spirv[1 << 10];
    VkPipelineCacheCreateInfo saved = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize =
                                           read_file(cache_path, cached, sizeof cached),
                                       .pInitialData = cached};
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = read_file(shader_path, spirv, sizeof spirv),
                                       .pCode = spirv};
    VkPushConstantRange address = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(VkDeviceAddress)};
    VkPipelineLayoutCreateInfo pushed = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &address};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo waves = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = WAVE_SIZE};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = &waves,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"}};
    VkPipelineCache cache;
    VkPipeline pipeline;
    TRY(vkCreatePipelineCache(device, &saved, NULL, &cache));
    size_t kept = 0;
    TRY(vkGetPipelineCacheData(device, cache, &kept, NULL));
    check(kept == saved.initialDataSize, "loading the cache, which is for another card or driver");
    TRY(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    TRY(vkCreatePipelineLayout(device, &pushed, NULL, layout));
    info.layout = *layout;
    TRY(vkCreateComputePipelines(device, cache, 1, &info, NULL, &pipeline));
    return pipeline;
}

static contents *create_buffer(VkPhysicalDevice card, VkDevice device, VkDeviceAddress *address) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof(contents),
                               .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBufferDeviceAddressInfo made = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    TRY(vkCreateBuffer(device, &info, NULL, &made.buffer));
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(card, &kinds);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo wanted = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .pNext = &flags,
                                   .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> wanted.memoryTypeIndex & 1) ||
           !(kinds.memoryTypes[wanted.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        wanted.memoryTypeIndex++;
    VkDeviceMemory memory;
    void *mapped;
    TRY(vkAllocateMemory(device, &wanted, NULL, &memory));
    TRY(vkBindBufferMemory(device, made.buffer, memory, 0));
    TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    *address = vkGetBufferDeviceAddress(device, &made);
    return mapped;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout,
                     VkDeviceAddress arguments) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier results = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands;
    TRY(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
    TRY(vkAllocateCommandBuffers(device, &one, &commands));
    TRY(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments,
                       &arguments);
    vkCmdDispatch(commands, COUNT / THREADS, 1, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &results, 0, NULL, 0, NULL);
    TRY(vkEndCommandBuffer(commands));

    VkSubmitInfo submission = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    TRY(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
    TRY(vkQueueWaitIdle(queue));
}

int main(int count, char **words) {
    check(count == 3, "usage: saxpy CACHE SHADER");
    VkPhysicalDevice card = find_card();
    VkDevice device = create_device(card);
    VkPipelineLayout layout;
    VkPipeline pipeline = create_pipeline(device, words[1], words[2], &layout);

    VkDeviceAddress address;
    contents *data = create_buffer(card, device, &address);
    data->arguments.y = address + offsetof(contents, y);
    data->arguments.x = address + offsetof(contents, x);
    data->arguments.a = 2;
    for (int i = 0; i < COUNT; i++) {
        data->y[i] = 1;
        data->x[i] = (float)i;
    }
    dispatch(device, pipeline, layout, address);
    printf("y = %g %g %g ... %g\n", data->y[0], data->y[1], data->y[2], data->y[COUNT - 1]);
    return 0;
}
