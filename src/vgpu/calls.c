/* What all calls to a driver have in common: finding the answer, tracing, and injected failures. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "vgpu/memory.h"

static uint64_t calls_made;
static pid_t client; /* a forked child inherits the tables, but does not own what is in them */

static bool fails_on_purpose(const vgpu_driver *driver, const char *name) {
    if (++calls_made != vgpu_options()->fail_call)
        return false;
    fprintf(stderr, "vgpu: call %" PRIu64 ", %s %s, fails as asked\n", calls_made, driver->name,
            name);
    return true;
}

bool vgpu_always(const void *arguments) {
    (void)arguments;
    return true;
}

static int finish(const vgpu_driver *driver, const char *name, int error) {
    vgpu_trace("%s %s%s%s", driver->name, name, error ? ": " : "", error ? strerror(error) : "");
    vgpu_unlock();
    return error;
}

int vgpu_answer_open(const vgpu_driver *driver) {
    vgpu_lock();
    client = getpid();
    return finish(driver, "open", fails_on_purpose(driver, "open") ? ENOMEM : 0);
}

int vgpu_answer_mmap(const vgpu_driver *driver, uint64_t offset, uint64_t size, int *file) {
    vgpu_lock();
    return finish(driver, "mmap",
                  fails_on_purpose(driver, "mmap") ? ENOMEM : vgpu_pages_share(offset, size, file));
}

static const vgpu_call *find_call(const vgpu_driver *driver, unsigned long request) {
    for (const vgpu_call *const *list = driver->calls; *list; list++)
        for (const vgpu_call *call = *list; call->name; call++)
            if (_IOC_NR(call->request) == _IOC_NR(request) &&
                _IOC_TYPE(call->request) == _IOC_TYPE(request))
                return call;
    return NULL;
}

/* Like the kernel, this pads an older program's arguments with zeros. */
static int answer(const vgpu_driver *driver, const vgpu_call *call, unsigned long request,
                  void *arguments) {
    size_t size = _IOC_SIZE(request);
    if (!arguments)
        return EFAULT;
    void *copy = lw_allocate(LW_MAX(size, _IOC_SIZE(call->request)), 1);
    memcpy(copy, arguments, size);
    bool fails = !(call->frees && call->frees(copy)) && fails_on_purpose(driver, call->name);
    int error = fails ? ENOMEM : call->answer(copy);
    if (_IOC_DIR(request) & _IOC_READ)
        memcpy(arguments, copy, size);
    free(copy);
    return error;
}

int vgpu_answer_ioctl(const vgpu_driver *driver, unsigned long request, void *arguments) {
    vgpu_lock();
    const vgpu_call *call = find_call(driver, request);
    if (!call)
        return finish(driver, "ioctl",
                      vgpu_refuse(EINVAL, "%s's ioctl 0x%02lx is not supported", driver->name,
                                  _IOC_NR(request)));
    return finish(driver, call->name, answer(driver, call, request, arguments));
}

static void report_leaks_of(const vgpu_driver *driver) {
    for (const vgpu_table *const *table = driver->tables; *table; table++)
        for (size_t handle = 1; handle <= (*table)->slots.count; handle++)
            if (vgpu_table_get(*table, handle)) {
                fprintf(stderr, "vgpu: error: %s %s %zu was never freed\n", driver->name,
                        (*table)->noun, handle);
                vgpu_record(LW_KERNEL_ERROR);
            }
}

__attribute__((destructor)) static void report_leaks(void) {
    if (!vgpu_options()->leaks || client != getpid())
        return;
    vgpu_lock();
    report_leaks_of(&vgpu_drm);
    report_leaks_of(&vgpu_kfd);
    vgpu_unlock();
}
