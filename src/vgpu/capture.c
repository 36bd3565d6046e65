#include "vgpu/capture.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#define SOURCE "kernel.s"

typedef struct saved_buffer {
    size_t parameter;
    uint64_t address, size;
    const uint8_t *host, *before;
} saved_buffer;

struct vgpu_capture {
    const char *folder;
    lw_bytes launch, listing;
    LW_LIST(saved_buffer) buffers;
    lw_arena arena;
};

static void save(vgpu_capture *c, const char *name, const void *data, size_t size) {
    const char *path = lw_arena_printf(&c->arena, "%s/%s", c->folder, name);
    const char *draft = lw_arena_printf(&c->arena, "%s.part", path);
    FILE *file = fopen(draft, "we");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0 ||
        rename(draft, path) != 0)
        vgpu_fail(LW_USAGE_ERROR, "cannot write %s: %s", path, strerror(errno));
}

static void save_source(vgpu_capture *c) {
    lw_bytes text = {0};
    lw_bytes_printf(&text, "%s\n%s", lw_bytes_text(&c->launch), lw_bytes_text(&c->listing));
    save(c, SOURCE, text.data, text.size);
    lw_bytes_free(&text);
}

/* Other processes may be saving launches there too, and nothing is ever replaced. */
static void make_folder(vgpu_capture *c, const char *parent, const char *kernel, unsigned number) {
    char *name = lw_arena_printf(&c->arena, "%.100s", kernel);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    for (;;) {
        c->folder = lw_arena_printf(&c->arena, "%s/%04u-%s", parent, number++, name);
        if (mkdir(c->folder, 0777) == 0)
            return;
        if (errno != EEXIST)
            vgpu_fail(LW_USAGE_ERROR, "cannot create %s: %s", c->folder, strerror(errno));
    }
}

static const uint8_t *argument(const vgpu_launch *launch, size_t index) {
    const lw_parameter *parameter = &launch->dispatch.kernel->parameters.items[index];
    return vgpu_readable(launch->space, launch->dispatch.arguments + parameter->offset,
                         parameter->size, "an argument");
}

/* The driver knows only pages, so a buffer goes on to the next argument's, or to their end. */
static uint64_t buffer_size(const vgpu_launch *launch, const vgpu_mapping *mapping,
                            uint64_t address) {
    const lw_kernel *kernel = launch->dispatch.kernel;
    uint64_t end = mapping->address + mapping->size;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        bool pointer = kernel->parameters.items[i].kind == LW_ARGUMENT_BUFFER;
        uint64_t other = pointer ? lw_load64(argument(launch, i)) : 0;
        if (other > address)
            end = LW_MIN(end, other);
    }
    return end - address;
}

static void put_buffer(vgpu_capture *c, const vgpu_launch *launch, size_t index) {
    uint64_t address = lw_load64(argument(launch, index));
    const vgpu_mapping *mapping = vgpu_space_find(launch->space, address);
    if (!mapping) {
        lw_bytes_puts(&c->launch, "null");
        return;
    }
    for (size_t i = 0; i < c->buffers.count; i++) {
        if (c->buffers.items[i].address == address) {
            lw_bytes_printf(&c->launch, "%%arg%zu", c->buffers.items[i].parameter);
            return;
        }
    }
    uint64_t size = buffer_size(launch, mapping, address);
    const uint8_t *host = mapping->host + (address - mapping->address);
    LW_PUSH(c->buffers,
            (saved_buffer){index, address, size, host, lw_arena_copy(&c->arena, host, size)});
    save(c, lw_arena_printf(&c->arena, "arg%zu.bin", index), host, size);
    lw_bytes_printf(&c->launch, "@arg%zu.bin", index);
}

static void put_launch(vgpu_capture *c, const vgpu_launch *launch) {
    const lw_dispatch *d = &launch->dispatch;
    const lw_kernel *kernel = d->kernel;
    lw_bytes_printf(&c->launch, "; run: --kernel %s --groups %u,%u,%u --threads %u,%u,%u",
                    kernel->name, d->groups[0], d->groups[1], d->groups[2], d->threads[0],
                    d->threads[1], d->threads[2]);
    if (d->shared_bytes > kernel->shared_bytes)
        lw_bytes_printf(&c->launch, " --shared %u", d->shared_bytes - kernel->shared_bytes);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const lw_parameter *parameter = &kernel->parameters.items[i];
        lw_bytes_printf(&c->launch, " --arg arg%zu=", i);
        if (parameter->kind == LW_ARGUMENT_BUFFER) {
            put_buffer(c, launch, i);
            continue;
        }
        lw_bytes_puts(&c->launch, "bytes:");
        for (uint32_t at = 0; at < parameter->size; at++)
            lw_bytes_printf(&c->launch, "%02x", argument(launch, i)[at]);
    }
    lw_bytes_putc(&c->launch, '\n');
}

static const char *obstacle(const vgpu_launch *launch) {
    const lw_kernel *kernel = launch->dispatch.kernel;
    if (!kernel->parameters_known)
        return "its parameters are not known; only a HIP or HSA runtime lists its code objects";
    if (launch->last_threads[0] || launch->last_threads[1] || launch->last_threads[2])
        return "its grid is not of whole groups";
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].kind == LW_ARGUMENT_SHARED)
            return "it takes a pointer to shared memory";
    return NULL;
}

vgpu_capture *vgpu_capture_begin(const vgpu_launch *launch, const char *parent) {
    const char *name = launch->dispatch.kernel->name;
    if (launch->internal)
        return NULL;
    if (obstacle(launch))
        vgpu_fail(LW_UNSUPPORTED, "cannot capture `%s`: %s", name, obstacle(launch));
    vgpu_capture *c = lw_allocate(1, sizeof *c);
    lw_report *report = lw_report_create();
    lw_status status =
        lw_disassemble(launch->program, &(lw_disassemble_options){0}, report, &c->listing);
    if (status != LW_OK)
        vgpu_fail(status, "cannot list `%s`: %s", name, lw_report_finding(report, 0)->message);
    lw_report_destroy(report);
    make_folder(c, parent, name, launch->number);
    put_launch(c, launch);
    save_source(c);
    return c;
}

const char *vgpu_capture_source(vgpu_capture *c) {
    return lw_arena_printf(&c->arena, "%s/" SOURCE, c->folder);
}

void vgpu_capture_end(vgpu_capture *c) {
    if (!c)
        return;
    for (size_t i = 0; i < c->buffers.count; i++) {
        const saved_buffer *buffer = &c->buffers.items[i];
        if (memcmp(buffer->host, buffer->before, buffer->size) == 0)
            continue;
        const char *name = lw_arena_printf(&c->arena, "arg%zu.after.bin", buffer->parameter);
        save(c, name, buffer->host, buffer->size);
        lw_bytes_printf(&c->launch, "; expect: arg%zu=@%s\n", buffer->parameter, name);
    }
    save_source(c);
    lw_bytes_free(&c->launch);
    lw_bytes_free(&c->listing);
    LW_LIST_FREE(c->buffers);
    lw_arena_free(&c->arena);
    free(c);
}
