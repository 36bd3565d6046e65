/* The C library's calls, as the program sees them. Paths that lead to a GPU go into the root folder
 * instead. The device nodes there are plain files, known by their inodes, so descriptors need no
 * tracking as they are duplicated and closed. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "vgpu/vgpu.h"

#define EXPORT(function, name) \
    extern __typeof__(function) exported_##name __asm__(#name) \
        __attribute__((alias(#function), visibility("default")))

/* The definition that this library hides. */
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static const vgpu_driver *const drivers[] = {&vgpu_drm, &vgpu_kfd};
static struct stat nodes[LW_COUNT(drivers)];

static const char *redirect(const char *path, char moved[PATH_MAX]) {
    static const char *const prefixes[] = {
        "/dev/dri",           VGPU_KFD_NODE,    "/sys/class/drm",
        "/sys/dev/char/226:", "/sys/class/kfd", "/sys/devices/virtual/kfd"};
    for (size_t i = 0; path && i < LW_COUNT(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (strncmp(path, prefixes[i], length) == 0 &&
            (!path[length] || path[length] == '/' || path[length - 1] == ':') &&
            vgpu_options()->root &&
            snprintf(moved, PATH_MAX, "%s%s", vgpu_options()->root, path) < PATH_MAX)
            return moved;
    }
    return path;
}

#define REDIRECTED(path) redirect(path, (char[PATH_MAX]){0})

/* Allocators call mmap, and dlsym allocates, so what mmap needs goes straight to the kernel. */
static int real_stat(int folder, const char *path, struct stat *status, int flags) {
    return (int)syscall(SYS_newfstatat, folder, path, status, flags);
}

static void find_nodes(void) {
    for (size_t i = 0; vgpu_options()->root && i < LW_COUNT(drivers); i++)
        real_stat(AT_FDCWD, REDIRECTED(drivers[i]->node), &nodes[i], 0);
}

static const vgpu_driver *driver_of(const struct stat *status) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_nodes);
    for (size_t i = 0; i < LW_COUNT(drivers); i++)
        if (nodes[i].st_ino && nodes[i].st_ino == status->st_ino &&
            nodes[i].st_dev == status->st_dev)
            return drivers[i];
    return NULL;
}

static const vgpu_driver *driver_behind(int file) {
    struct stat status;
    return file >= 0 && real_stat(file, "", &status, AT_EMPTY_PATH) == 0 ? driver_of(&status)
                                                                         : NULL;
}

static int result_of(int error) {
    if (error)
        errno = error;
    return error ? -1 : 0;
}

static int open_with_mode(int folder, const char *path, int flags, mode_t mode) {
    char moved[PATH_MAX];
    const char *place = redirect(path, moved);
    int file = NEXT(openat)(folder, place, flags, mode);
    const vgpu_driver *driver = place == moved ? driver_behind(file) : NULL;
    int error = driver ? vgpu_answer_open(driver) : 0;
    if (!error)
        return file;
    close(file);
    return result_of(error);
}

static mode_t mode_of(int flags, va_list rest) {
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

static int own_openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = mode_of(flags, rest);
    va_end(rest);
    return open_with_mode(folder, path, flags, mode);
}
EXPORT(own_openat, openat);
EXPORT(own_openat, openat64);

static int own_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = mode_of(flags, rest);
    va_end(rest);
    return open_with_mode(AT_FDCWD, path, flags, mode);
}
EXPORT(own_open, open);
EXPORT(own_open, open64);

static int fortified_open(const char *path, int flags) {
    return open_with_mode(AT_FDCWD, path, flags, 0);
}
EXPORT(fortified_open, __open_2);
EXPORT(fortified_open, __open64_2);

static FILE *own_fopen(const char *path, const char *mode) {
    return NEXT(fopen)(REDIRECTED(path), mode);
}
EXPORT(own_fopen, fopen);
EXPORT(own_fopen, fopen64);

static DIR *own_opendir(const char *path) {
    return NEXT(opendir)(REDIRECTED(path));
}
EXPORT(own_opendir, opendir);

static int own_access(const char *path, int mode) {
    return NEXT(access)(REDIRECTED(path), mode);
}
EXPORT(own_access, access);

static ssize_t own_readlink(const char *path, char *target, size_t size) {
    return NEXT(readlink)(REDIRECTED(path), target, size);
}
EXPORT(own_readlink, readlink);

static ssize_t fortified_readlink(const char *path, char *target, size_t size, size_t room) {
    return own_readlink(path, target, LW_MIN(size, room));
}
EXPORT(fortified_readlink, __readlink_chk);

static char *own_realpath(const char *path, char *resolved) {
    return NEXT(realpath)(REDIRECTED(path), resolved);
}
EXPORT(own_realpath, realpath);

static char *fortified_realpath(const char *path, char *resolved, size_t room) {
    if (room < PATH_MAX)
        abort();
    return own_realpath(path, resolved);
}
EXPORT(fortified_realpath, __realpath_chk);

static int own_fstatat(int folder, const char *path, struct stat *status, int flags) {
    int result = real_stat(folder, REDIRECTED(path), status, flags);
    const vgpu_driver *driver = result == 0 ? driver_of(status) : NULL;
    if (driver) {
        status->st_mode = S_IFCHR | 0666;
        status->st_rdev = makedev(driver->major, driver->minor);
    }
    return result;
}
EXPORT(own_fstatat, fstatat);
EXPORT(own_fstatat, fstatat64);

static int own_stat(const char *path, struct stat *status) {
    return own_fstatat(AT_FDCWD, path, status, 0);
}
EXPORT(own_stat, stat);
EXPORT(own_stat, stat64);

static int own_fstat(int file, struct stat *status) {
    return file < 0 ? result_of(EBADF) : own_fstatat(file, "", status, AT_EMPTY_PATH);
}
EXPORT(own_fstat, fstat);
EXPORT(own_fstat, fstat64);

/* Programs built for glibc before 2.33 call these two. */
static int versioned_stat(int version, const char *path, struct stat *status) {
    (void)version;
    return own_stat(path, status);
}
EXPORT(versioned_stat, __xstat);
EXPORT(versioned_stat, __xstat64);

static int versioned_fstat(int version, int file, struct stat *status) {
    (void)version;
    return own_fstat(file, status);
}
EXPORT(versioned_fstat, __fxstat);
EXPORT(versioned_fstat, __fxstat64);

static int own_ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *arguments = va_arg(rest, void *);
    va_end(rest);
    const vgpu_driver *driver = driver_behind(file);
    return driver ? result_of(vgpu_answer_ioctl(driver, (uint32_t)request, arguments))
                  : (int)syscall(SYS_ioctl, file, request, arguments);
}
EXPORT(own_ioctl, ioctl);

/* A sanitizer's runtime maps memory before it is ready to check any. */
__attribute__((no_sanitize("address", "undefined"))) static void *
real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}

__attribute__((noinline)) static void *map_file(void *address, size_t size, int protection,
                                                int flags, int file, off_t offset) {
    const vgpu_driver *driver = driver_behind(file);
    if (driver && result_of(vgpu_answer_mmap(driver, (uint64_t)offset, size, &file)) != 0)
        return MAP_FAILED;
    return real_mmap(address, size, protection, flags, file, offset);
}

__attribute__((no_sanitize("address", "undefined"))) static void *
own_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return (flags & MAP_ANONYMOUS ? real_mmap : map_file)(address, size, protection, flags, file,
                                                          offset);
}
EXPORT(own_mmap, mmap);
EXPORT(own_mmap, mmap64);
