/* From what the caller asked for to what a device runs: a checked shape, and a block of arguments.
 */
#include <inttypes.h>

#include "base/bits.h"
#include "base/report.h"
#include "device/device.h"

enum {
    MOST_ARGUMENT_BYTES = 1 << 20,
    STACK_BYTES = 16 * 1024, /* for each thread of a kernel that cannot say what it needs */
    SHARED_ALIGNMENT = 16
};

#define MOST_GROUPS (UINT64_C(1) << 48)

typedef struct planner {
    const lw_device *device;
    const lw_launch *launch;
    const lw_isa_meaning *limits;
    lw_report *report;
    lw_grid *grid;
    uint64_t shared_bytes;
} planner;

LW_PRINTF(2) static lw_status refuse(const planner *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lw_report_vadd(plan->report, LW_ERROR, NULL, &(lw_place){.file = plan->grid->program->name},
                   format, arguments);
    va_end(arguments);
    return LW_USAGE_ERROR;
}

static lw_status check_shape(const planner *plan) {
    lw_grid *grid = plan->grid;
    const lw_kernel *kernel = grid->kernel;
    uint64_t threads = 1;
    uint64_t groups = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        grid->groups[axis] = LW_MAX(plan->launch->groups[axis], 1);
        grid->threads[axis] = LW_MAX(plan->launch->threads[axis], 1);
        if ((uint64_t)grid->groups[axis] * grid->threads[axis] > UINT32_MAX)
            return refuse(plan, "the grid has more than %" PRIu32 " threads along %c", UINT32_MAX,
                          'x' + (int)axis);
        if (__builtin_mul_overflow(groups, grid->groups[axis], &groups) || groups > MOST_GROUPS)
            return refuse(plan, "the grid has more than %" PRIu64 " groups", MOST_GROUPS);
        threads = LW_MIN(threads * grid->threads[axis], UINT32_MAX);
    }
    if (threads > plan->limits->max_threads)
        return refuse(plan, "a group of %" PRIu64 " threads is too large: %s allows %u", threads,
                      grid->program->target.chip->name, plan->limits->max_threads);
    const uint32_t *required = kernel->required_threads;
    if (required[0] && memcmp(required, grid->threads, sizeof grid->threads) != 0)
        return refuse(plan, "`%s` was built for groups of %u,%u,%u threads, not %u,%u,%u",
                      kernel->name, required[0], required[1], required[2], grid->threads[0],
                      grid->threads[1], grid->threads[2]);
    if (kernel->max_threads && threads > kernel->max_threads)
        return refuse(plan, "`%s` was built for groups of at most %u threads, not %" PRIu64,
                      kernel->name, kernel->max_threads, threads);
    return LW_OK;
}

static lw_status put_bytes(const planner *plan, uint64_t offset, const void *data, uint64_t size) {
    lw_bytes *block = &plan->grid->arguments;
    if (size > MOST_ARGUMENT_BYTES || offset + size > MOST_ARGUMENT_BYTES)
        return refuse(plan, "the arguments take more than %d bytes", MOST_ARGUMENT_BYTES);
    if (offset + size > block->size)
        lw_bytes_fill(block, 0, (size_t)(offset + size - block->size));
    if (data && size)
        memcpy(block->data + offset, data, (size_t)size);
    return LW_OK;
}

static lw_status put_number(const planner *plan, uint32_t offset, uint32_t size, uint64_t value) {
    lw_status status = put_bytes(plan, offset, NULL, size);
    return status == LW_OK ? put_bytes(plan, offset, &value, LW_MIN(size, sizeof value)) : status;
}

/* Where an argument goes when the kernel does not say: next, at its natural alignment. */
static lw_parameter guess_parameter(const lw_argument *argument, size_t used) {
    size_t size = argument->kind == LW_ARGUMENT_BUFFER   ? 8
                  : argument->kind == LW_ARGUMENT_SHARED ? 4
                                                         : LW_MIN(argument->size, UINT32_MAX);
    size_t alignment = size ? LW_MIN(size & (0 - size), 8) : 1;
    return (lw_parameter){.kind = argument->kind,
                          .offset = (uint32_t)lw_align_up(used, alignment),
                          .size = (uint32_t)size};
}

static lw_status put_argument(planner *plan, size_t index, const lw_parameter *parameter) {
    static const char *const kinds[] = {"a value", "a buffer", "shared memory"};
    const lw_argument *argument = &plan->launch->arguments[index];
    const char *kernel = plan->grid->kernel->name;
    if (argument->kind == LW_ARGUMENT_VALUE) {
        if (argument->size != parameter->size)
            return refuse(plan, "argument %zu of `%s` takes %u bytes, not %zu", index, kernel,
                          parameter->size, argument->size);
        return put_bytes(plan, parameter->offset, argument->value, argument->size);
    }
    /* Metadata may call a pointer a plain value of its size. */
    uint32_t pointer_size = argument->kind == LW_ARGUMENT_BUFFER ? 8 : 4;
    if (parameter->kind != argument->kind &&
        (parameter->kind != LW_ARGUMENT_VALUE || parameter->size != pointer_size))
        return refuse(plan, "argument %zu of `%s` is %s, not %s", index, kernel,
                      kinds[parameter->kind], kinds[argument->kind]);
    uint64_t address = 0;
    if (argument->kind == LW_ARGUMENT_SHARED) {
        address = lw_align_up(plan->shared_bytes,
                              parameter->alignment ? parameter->alignment : SHARED_ALIGNMENT);
        plan->shared_bytes = address + LW_MIN(argument->size, UINT32_MAX);
    } else if (argument->buffer) {
        if (argument->buffer->device != plan->device)
            return refuse(plan, "argument %zu of `%s` is on another device", index, kernel);
        address = argument->buffer->region.address;
    }
    return put_number(plan, parameter->offset, parameter->size, address);
}

static uint64_t buffer_bytes(const lw_argument *argument) {
    bool is_buffer = argument->kind == LW_ARGUMENT_BUFFER && argument->buffer;
    return is_buffer ? LW_MIN(argument->buffer->region.size, UINT32_MAX) : 0;
}

static uint64_t hidden_value(const planner *plan, const lw_hidden_argument *hidden) {
    const lw_grid *grid = plan->grid;
    unsigned dimensions = 3;
    while (dimensions > 1 && grid->groups[dimensions - 1] * grid->threads[dimensions - 1] == 1)
        dimensions--;
    switch (hidden->kind) {
    case LW_HIDDEN_GROUP_COUNT: return grid->groups[hidden->axis];
    case LW_HIDDEN_GROUP_SIZE: return grid->threads[hidden->axis];
    case LW_HIDDEN_DIMENSIONS: return dimensions;
    case LW_HIDDEN_DYNAMIC_SHARED_BYTES: return plan->shared_bytes - grid->kernel->shared_bytes;
    case LW_HIDDEN_SHARED_APERTURE: return LW_SHARED_APERTURE;
    case LW_HIDDEN_PRIVATE_APERTURE: return LW_PRIVATE_APERTURE;
    case LW_HIDDEN_CONSTANT: return hidden->axis;
    case LW_HIDDEN_BUFFER_BYTES: return buffer_bytes(&plan->launch->arguments[hidden->axis]);
    default: return 0;
    }
}

static lw_status put_arguments(planner *plan) {
    const lw_kernel *kernel = plan->grid->kernel;
    size_t count = plan->launch->argument_count;
    if (kernel->parameters_known && count != kernel->parameters.count)
        return refuse(plan, "`%s` takes %zu argument%s, not %zu", kernel->name,
                      kernel->parameters.count, kernel->parameters.count == 1 ? "" : "s", count);
    lw_status status = LW_OK;
    for (size_t i = 0; i < count && status == LW_OK; i++) {
        lw_parameter parameter =
            kernel->parameters_known
                ? kernel->parameters.items[i]
                : guess_parameter(&plan->launch->arguments[i], plan->grid->arguments.size);
        status = put_argument(plan, i, &parameter);
    }
    for (size_t i = 0; i < kernel->hidden.count && status == LW_OK; i++) {
        const lw_hidden_argument *hidden = &kernel->hidden.items[i];
        status = put_number(plan, hidden->offset, hidden->size, hidden_value(plan, hidden));
    }
    unsigned libclc_words = lw_libclc_hidden_words(plan->grid->program, kernel);
    if (status == LW_OK && libclc_words) {
        lw_hidden_argument dimensions = {.kind = LW_HIDDEN_DIMENSIONS};
        uint32_t words[4] = {(uint32_t)hidden_value(plan, &dimensions)};
        status = put_bytes(plan, kernel->hidden.items[0].offset, words, 4 * libclc_words);
    }
    return status == LW_OK ? put_bytes(plan, 0, NULL, kernel->argument_bytes) : status;
}

static lw_status size_memories(const planner *plan) {
    const lw_kernel *kernel = plan->grid->kernel;
    const char *chip = plan->grid->program->target.chip->name;
    if (plan->shared_bytes > plan->limits->max_shared_bytes)
        return refuse(plan, "a group needs %" PRIu64 " bytes of shared memory, but %s allows %u",
                      plan->shared_bytes, chip, plan->limits->max_shared_bytes);
    if (kernel->private_bytes > plan->limits->max_private_bytes)
        return refuse(plan, "a thread needs %u bytes of scratch, but %s allows %u",
                      kernel->private_bytes, chip, plan->limits->max_private_bytes);
    plan->grid->shared_bytes = (uint32_t)plan->shared_bytes;
    plan->grid->private_bytes = kernel->private_bytes + (kernel->dynamic_stack ? STACK_BYTES : 0);
    return LW_OK;
}

lw_status lw_plan_grid(const lw_device *device, const lw_launch *launch, lw_report *report,
                       lw_grid *grid) {
    *grid = (lw_grid){.program = launch->program, .kernel = launch->kernel};
    if (!launch->program)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "the launch has no program");
    lw_status status =
        grid->kernel ? LW_OK : lw_program_find_kernel(grid->program, NULL, report, &grid->kernel);
    if (status != LW_OK)
        return status;
    planner plan = {.device = device,
                    .launch = launch,
                    .limits = grid->program->target.chip->isa->meaning,
                    .report = report,
                    .grid = grid,
                    .shared_bytes = (uint64_t)grid->kernel->shared_bytes + launch->shared_bytes};
    status = check_shape(&plan);
    if (status == LW_OK && device)
        status = put_arguments(&plan);
    return status == LW_OK ? size_memories(&plan) : status;
}
