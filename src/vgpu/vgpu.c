#include "vgpu/vgpu.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SECOND (1000 * VGPU_MILLISECOND)

static vgpu_settings settings;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;

static uint64_t number_setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static void read_settings(void) {
    settings = (vgpu_settings){.root = getenv(VGPU_ROOT),
                               .capture = getenv(VGPU_CAPTURE),
                               .debug = getenv(VGPU_DEBUG),
                               .program = getenv(VGPU_PROGRAM),
                               .check = number_setting(VGPU_CHECK),
                               .trace = number_setting(VGPU_TRACE),
                               .leaks = number_setting(VGPU_LEAKS),
                               .fail_call = number_setting(VGPU_FAIL_CALL),
                               .max_steps = number_setting(VGPU_MAX_STEPS)};
    const char *allowed = getenv(VGPU_ALLOW);
    for (size_t i = 0; allowed && lw_finding_id(i); i++) {
        char item[64];
        snprintf(item, sizeof item, ":%s:", lw_finding_id(i));
        if (strstr(allowed, item))
            LW_PUSH(settings.allowed, lw_finding_id(i));
    }
}

const vgpu_settings *vgpu_options(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

void vgpu_lock(void) {
    pthread_mutex_lock(&lock);
}

void vgpu_unlock(void) {
    pthread_mutex_unlock(&lock);
}

bool vgpu_wait(uint64_t deadline) {
    if (vgpu_now() >= deadline)
        return false;
    struct timespec until = {(time_t)(deadline / SECOND), (long)(deadline % SECOND)};
    pthread_cond_clockwait(&news, &lock, CLOCK_MONOTONIC, &until);
    return true;
}

void vgpu_announce(void) {
    pthread_cond_broadcast(&news);
}

uint64_t vgpu_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

uint64_t vgpu_ticks(void) {
    return vgpu_now() / (VGPU_MILLISECOND / VGPU_CLOCK_KHZ);
}

static void say(const char *kind, const char *format, va_list arguments) {
    lw_bytes text = {0};
    lw_bytes_vprintf(&text, format, arguments);
    fprintf(stderr, "vgpu: %s%s\n", kind, lw_bytes_text(&text));
    lw_bytes_free(&text);
}

void vgpu_trace(const char *format, ...) {
    if (!settings.trace)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

void vgpu_record(lw_status status) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" VGPU_VERDICT, settings.root);
    FILE *verdict = fopen(path, "ae");
    if (verdict) {
        fputc((int)status, verdict);
        fclose(verdict);
    }
}

/* The program's exit handlers would call the driver again, so they do not run. */
void vgpu_stop(lw_status status) {
    vgpu_record(status);
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    _exit((int)status);
}

void vgpu_fail(lw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("error: ", format, arguments);
    va_end(arguments);
    vgpu_stop(status);
}

int vgpu_refuse(int error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("refused: ", format, arguments);
    va_end(arguments);
    return error;
}

uint32_t vgpu_table_add(vgpu_table *table, void *object) {
    LW_PUSH(table->slots, object);
    return (uint32_t)table->slots.count;
}

void *vgpu_table_get(const vgpu_table *table, uint64_t handle) {
    return handle && handle <= table->slots.count ? table->slots.items[handle - 1] : NULL;
}

void *vgpu_table_take(vgpu_table *table, uint64_t handle) {
    void *object = vgpu_table_get(table, handle);
    if (object)
        table->slots.items[handle - 1] = NULL;
    return object;
}

int vgpu_table_miss(const vgpu_table *table, uint64_t handle) {
    return vgpu_refuse(EINVAL, "there is no %s %" PRIu64, table->noun, handle);
}
