#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vgpu/capture.h"

/* A mangled name spells each identifier after its length. */
static bool is_named(const char *symbol, const char *name, lw_arena *arena) {
    return strcmp(symbol, name) == 0 ||
           (strncmp(symbol, "_Z", 2) == 0 &&
            strstr(symbol, lw_arena_printf(arena, "%zu%s", strlen(name), name)));
}

static int spawn_debugger(const char *source, pid_t *debugger) {
    const char *program = vgpu_options()->program;
    sigset_t none, interrupt;
    sigemptyset(&none);
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &interrupt);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn(debugger, program, NULL, &attributes,
                            (char *[]){(char *)program, "debug", (char *)source, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Ctrl-C is for the debugger meanwhile. */
static void run_debugger(const char *source) {
    struct sigaction before;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    pid_t debugger = 0;
    int error = spawn_debugger(source, &debugger);
    if (error)
        vgpu_fail(LW_USAGE_ERROR, "cannot start the debugger: %s", strerror(error));
    (void)TEMP_FAILURE_RETRY(waitpid(debugger, NULL, 0));
    sigaction(SIGINT, &before, NULL);
}

void vgpu_offer_to_debugger(const vgpu_launch *launch) {
    const vgpu_settings *options = vgpu_options();
    if (!options->debug || !*options->debug || !options->program || launch->internal)
        return;
    lw_arena arena = {0};
    const char *folder = lw_arena_printf(&arena, "%s" VGPU_DEBUGGED, options->root);
    if (is_named(launch->dispatch.kernel->name, options->debug, &arena) &&
        mkdir(folder, 0700) == 0) {
        vgpu_capture *capture = vgpu_capture_begin(launch, folder);
        run_debugger(vgpu_capture_source(capture));
        vgpu_capture_end(capture);
    }
    lw_arena_free(&arena);
}
