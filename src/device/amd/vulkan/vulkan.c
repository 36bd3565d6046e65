/* Through RADV: buffers with device addresses, a pipeline that holds our code, and a fence. */
#include <inttypes.h>

#include "base/bits.h"
#include "base/report.h"
#include "device/amd/vulkan/transplant.h"

typedef struct bound_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
} bound_buffer;

typedef struct vulkan_state {
    lw_vulkan vulkan;
    lw_transplant transplant;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueryPool times;
    VkFence fence;
} vulkan_state;

static lw_vulkan *vulkan_of(const lw_card *card) {
    return &((vulkan_state *)card->state)->vulkan;
}

#define CALL(card, function, ...) \
    LW_VULKAN_CALL(vulkan_of(card), function, vulkan_of(card)->device, __VA_ARGS__)

static lw_status find(lw_card *card, unsigned index) {
    card->state = lw_allocate(1, sizeof(vulkan_state));
    vulkan_of(card)->card = card;
    return lw_vulkan_find(vulkan_of(card), index);
}

static lw_status start(lw_card *card) {
    return lw_vulkan_start(vulkan_of(card));
}

static void close_card(lw_card *card) {
    lw_vulkan_close(vulkan_of(card));
    free(card->state);
}

/* UINT32_MAX if there is none. */
static uint32_t choose_memory_type(const lw_vulkan *vulkan, uint32_t allowed, bool in_vram) {
    VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
        (in_vram ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    VkPhysicalDeviceMemoryProperties memories;
    vulkan->call.vkGetPhysicalDeviceMemoryProperties(vulkan->physical, &memories);
    for (uint32_t i = 0; i < memories.memoryTypeCount; i++)
        if (allowed >> i & 1 && (memories.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return UINT32_MAX;
}

static lw_status back_buffer(lw_card *card, const lw_card_memory *memory, bound_buffer *bound) {
    lw_vulkan *vulkan = vulkan_of(card);
    VkMemoryRequirements needs;
    vulkan->call.vkGetBufferMemoryRequirements(vulkan->device, bound->buffer, &needs);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &flags,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(vulkan, needs.memoryTypeBits, memory->in_vram)};
    const char *failure = info.memoryTypeIndex == UINT32_MAX
                              ? "the host can reach no such memory"
                              : lw_vulkan_failure(vulkan->call.vkAllocateMemory(
                                    vulkan->device, &info, NULL, &bound->memory));
    return lw_card_called(card, failure, "vkAllocateMemory(%" PRIu64 " bytes of %s for %s)",
                          memory->size, memory->in_vram ? "VRAM" : "GTT", memory->name);
}

static lw_status allocate(lw_card *card, lw_card_memory *memory) {
    lw_vulkan *vulkan = vulkan_of(card);
    bound_buffer *bound = memory->handle = lw_allocate(1, sizeof *bound);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = memory->size,
                               .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    lw_status status = CALL(card, vkCreateBuffer, &info, NULL, &bound->buffer);
    if (status == LW_OK)
        status = back_buffer(card, memory, bound);
    if (status == LW_OK)
        status = CALL(card, vkBindBufferMemory, bound->buffer, bound->memory, 0);
    if (status == LW_OK)
        status =
            CALL(card, vkMapMemory, bound->memory, 0, VK_WHOLE_SIZE, 0, (void **)&memory->host);
    VkBufferDeviceAddressInfo which = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = bound->buffer};
    if (status == LW_OK)
        memory->address = vulkan->call.vkGetBufferDeviceAddress(vulkan->device, &which);
    return status;
}

static void release(lw_card *card, lw_card_memory *memory) {
    lw_vulkan *vulkan = vulkan_of(card);
    bound_buffer *bound = memory->handle;
    vulkan->call.vkDestroyBuffer(vulkan->device, bound->buffer, NULL);
    vulkan->call.vkFreeMemory(vulkan->device, bound->memory, NULL);
    free(bound);
}

static lw_status create_commands(lw_card *card) {
    vulkan_state *state = card->state;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = state->vulkan.queue_family};
    VkQueryPoolCreateInfo times = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    lw_status status = CALL(card, vkCreateCommandPool, &pool, NULL, &state->pool);
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = state->pool,
                                            .commandBufferCount = 1};
    if (status == LW_OK)
        status = CALL(card, vkAllocateCommandBuffers, &commands, &state->commands);
    if (status == LW_OK)
        status = CALL(card, vkCreateQueryPool, &times, NULL, &state->times);
    return status == LW_OK ? CALL(card, vkCreateFence, &fence, NULL, &state->fence) : status;
}

static lw_status record(vulkan_state *state, const lw_job *job) {
    lw_vulkan *vulkan = &state->vulkan;
    VkCommandBuffer commands = state->commands;
    const uint32_t *groups = job->grid->groups;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier results = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    if (LW_VULKAN_CALL(vulkan, vkBeginCommandBuffer, commands, &info) != LW_OK)
        return LW_USAGE_ERROR;
    vulkan->call.vkCmdResetQueryPool(commands, state->times, 0, 2);
    vulkan->call.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                   state->transplant.pipeline);
    vulkan->call.vkCmdPushConstants(commands, state->transplant.layout, VK_SHADER_STAGE_COMPUTE_BIT,
                                    0, sizeof job->arguments, &job->arguments);
    vulkan->call.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, state->times,
                                     0);
    vulkan->call.vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    vulkan->call.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, state->times,
                                     1);
    vulkan->call.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                      VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &results, 0, NULL, 0, NULL);
    lw_card_trace(vulkan->card, "vkCmdPushConstants(0x%" PRIx64 ")", job->arguments);
    lw_card_trace(vulkan->card, "vkCmdDispatch(%u, %u, %u)", groups[0], groups[1], groups[2]);
    return LW_VULKAN_CALL(vulkan, vkEndCommandBuffer, commands);
}

static lw_status begin(lw_card *card, const lw_job *job) {
    vulkan_state *state = card->state;
    const uint32_t *most = state->vulkan.properties.limits.maxComputeWorkGroupCount;
    for (int axis = 0; axis < 3; axis++)
        if (job->grid->groups[axis] > most[axis])
            return lw_card_fail(card, "Vulkan allows at most %u groups along %c", most[axis],
                                'x' + axis);
    lw_status status = lw_transplant_create(&state->vulkan, job, &state->transplant);
    if (status == LW_OK)
        status = create_commands(card);
    return status == LW_OK ? record(state, job) : status;
}

static lw_status poll_fence(lw_card *card, bool *done) {
    vulkan_state *state = card->state;
    VkResult result = state->vulkan.call.vkWaitForFences(
        state->vulkan.device, 1, &state->fence, VK_TRUE, LW_POLL_MILLISECONDS * UINT64_C(1000000));
    *done = result == VK_SUCCESS;
    return result == VK_TIMEOUT
               ? LW_OK
               : lw_card_called(card, lw_vulkan_failure(result), "vkWaitForFences");
}

static lw_status run(lw_card *card, const lw_job *job, uint64_t *nanoseconds) {
    vulkan_state *state = card->state;
    lw_vulkan *vulkan = &state->vulkan;
    uint32_t first_argument = lw_load32(job->host_arguments);
    VkQueue queue;
    vulkan->call.vkGetDeviceQueue(vulkan->device, vulkan->queue_family, 0, &queue);
    VkSubmitInfo submission = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &state->commands};
    uint64_t times[2] = {0};
    lw_status status = CALL(card, vkResetFences, 1, &state->fence);
    if (status == LW_OK)
        status = LW_VULKAN_CALL(vulkan, vkQueueSubmit, queue, 1, &submission, state->fence);
    if (status == LW_OK)
        status = lw_card_wait(card, poll_fence);
    if (status == LW_OK)
        status = CALL(card, vkGetQueryPoolResults, state->times, 0, 2, sizeof times, times,
                      sizeof *times, VK_QUERY_RESULT_64_BIT);
    uint32_t mark = state->transplant.mark;
    if (status == LW_OK && first_argument != mark && lw_load32(job->host_arguments) == mark)
        return lw_card_fail(card, "the driver ran the placeholder, not the kernel");
    *nanoseconds =
        (uint64_t)((double)(times[1] - times[0]) * vulkan->properties.limits.timestampPeriod);
    return status;
}

static void end(lw_card *card) {
    vulkan_state *state = card->state;
    lw_vulkan *vulkan = &state->vulkan;
    vulkan->call.vkDestroyFence(vulkan->device, state->fence, NULL);
    vulkan->call.vkDestroyQueryPool(vulkan->device, state->times, NULL);
    vulkan->call.vkDestroyCommandPool(vulkan->device, state->pool, NULL);
    lw_transplant_free(vulkan, &state->transplant);
    *state = (vulkan_state){.vulkan = *vulkan};
}

static lw_status refuse_outside_needs(const lw_job *job, lw_report *report) {
    const lw_grid *grid = job->grid;
    const char *need = NULL;
    if (!lw_fits_in_pipeline(grid->program))
        need = "has variables or absolute addresses";
    else if (job->descriptor.properties & (LW_HSA_DISPATCH_POINTER | LW_HSA_QUEUE_POINTER))
        need = "reads its dispatch packet or queue";
    if (need)
        return lw_report_fail(report, LW_UNSUPPORTED, grid->program->name,
                              "`%s` %s, which a pipeline cache cannot give it", grid->kernel->name,
                              need);
    return LW_OK;
}

static lw_status write_cache(lw_card *card, const lw_job *job, lw_bytes *placeholder,
                             lw_bytes *cache) {
    lw_transplant transplant = {0};
    lw_status status = refuse_outside_needs(job, card->report);
    if (status == LW_OK)
        status = lw_transplant_create(vulkan_of(card), job, &transplant);
    if (status == LW_OK) {
        lw_bytes_append(placeholder, transplant.placeholder.data, transplant.placeholder.size);
        lw_bytes_append(cache, transplant.cache.data, transplant.cache.size);
    }
    lw_transplant_free(vulkan_of(card), &transplant);
    return status;
}

static const lw_card_driver driver = {.find = find,
                                      .start = start,
                                      .close = close_card,
                                      .allocate = allocate,
                                      .release = release,
                                      .begin = begin,
                                      .run = run,
                                      .end = end,
                                      .write_cache = write_cache,
                                      .has_own_scratch = true};

const lw_device_kind lw_vulkan_device = LW_CARD_DEVICE("vulkan", &driver);
