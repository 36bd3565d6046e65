/* What every driver needs: tracing, errors, libraries, memory and waiting. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <time.h>

#include "base/bits.h"
#include "base/report.h"
#include "device/amd/card.h"

void lw_card_trace(const lw_card *card, const char *format, ...) {
    if (!card->options.trace)
        return;
    lw_bytes line = {0};
    va_list arguments;
    va_start(arguments, format);
    lw_bytes_vprintf(&line, format, arguments);
    va_end(arguments);
    card->options.trace(card->options.context, lw_bytes_text(&line));
    lw_bytes_free(&line);
}

lw_status lw_card_fail(const lw_card *card, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (card->report)
        lw_report_vadd(card->report, LW_ERROR, NULL, NULL, format, arguments);
    va_end(arguments);
    return LW_USAGE_ERROR;
}

lw_status lw_card_called(const lw_card *card, const char *failure, const char *format, ...) {
    lw_bytes call = {0};
    va_list arguments;
    va_start(arguments, format);
    lw_bytes_vprintf(&call, format, arguments);
    va_end(arguments);
    if (failure)
        lw_bytes_printf(&call, " failed: %s", failure);
    lw_card_trace(card, "%s", lw_bytes_text(&call));
    lw_status status = failure ? lw_card_fail(card, "%s", lw_bytes_text(&call)) : LW_OK;
    lw_bytes_free(&call);
    return status;
}

lw_status lw_card_absent(lw_card *card, unsigned count, const char *why_none) {
    card->absent = true;
    if (!count)
        return lw_card_fail(card, "no card: %s", why_none);
    return lw_card_fail(card, "there is no such card: the last is number %u", count - 1);
}

lw_status lw_card_open_file(const lw_card *card, const char *path, int *file) {
    *file = open(path, O_RDWR | O_CLOEXEC);
    if (*file < 0 && errno == EACCES)
        return lw_card_fail(card, "no permission to open %s: join its group, usually `render`",
                            path);
    return lw_card_called(card, *file < 0 ? strerror(errno) : NULL, "open(%s)", path);
}

lw_status lw_card_load_library(const lw_card *card, const char *file, const char *const *names,
                               void *functions, void **library) {
    *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!*library)
        return lw_card_fail(card, "a library is missing: %s", dlerror());
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(*library, names[i]);
        if (!function)
            return lw_card_fail(card, "%s is too old: it has no %s", file, names[i]);
        memcpy((char *)functions + i * sizeof function, (const void *)&function, sizeof function);
    }
    return LW_OK;
}

lw_status lw_card_allocate(lw_card *card, lw_card_memory *memory) {
    if (memory->size > UINT64_C(1) << 46)
        return lw_card_fail(card, "`%s` is too large for any card", memory->name);
    memory->size = lw_align_up(LW_MAX(memory->size, 1), LW_CARD_PAGE);
    lw_status status = card->driver->allocate(card, memory);
    if (status != LW_OK)
        lw_card_release(card, memory);
    else if (!memory->private)
        memset(memory->host, 0, (size_t)memory->size);
    return status;
}

void lw_card_release(lw_card *card, lw_card_memory *memory) {
    lw_report *report = card->report;
    card->report = NULL;
    if (memory->handle)
        card->driver->release(card, memory);
    card->report = report;
    *memory = (lw_card_memory){0};
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

lw_status lw_card_heed_interrupt(const lw_card *card) {
    const lw_launch *launch = card->launch;
    if (!launch->progress || launch->progress(launch->context, &(lw_progress){.group_count = 1}))
        return LW_OK;
    return lw_report_fail(card->report, LW_INTERRUPTED, NULL, "interrupted while on the card");
}

lw_status lw_card_wait(lw_card *card, lw_status (*poll)(lw_card *card, bool *done)) {
    double seconds = card->options.timeout_seconds > 0 ? card->options.timeout_seconds
                                                       : LW_DEFAULT_TIMEOUT_SECONDS;
    double deadline = now() + seconds;
    for (;;) {
        bool done = false;
        lw_status status = poll(card, &done);
        if (status != LW_OK || done)
            return status;
        if (lw_card_heed_interrupt(card) != LW_OK)
            return LW_INTERRUPTED;
        if (now() > deadline) {
            lw_card_fail(card, "the card did not finish within %g s", seconds);
            lw_report_fix(card->report, lw_report_last(card->report),
                          "look for an endless loop on the emulator, or raise `--timeout`");
            return LW_USAGE_ERROR;
        }
    }
}
