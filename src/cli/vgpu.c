#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "check/findings.h"
#include "cli/cli.h"
#include "cli/vgpu_tree.h"
#include "vgpu/contract.h"

#define LIBRARY "liblanewise-vgpu.so"
#ifndef LW_VGPU_FOLDER
#define LW_VGPU_FOLDER "."
#endif

typedef struct vgpu_command {
    bool check, trace, leaks;
    const char *capture, *debug;
    cli_texts allowed;
    uint64_t fail_call, max_steps;
    char *const *words;
    lw_arena arena;
} vgpu_command;

static const cli_option vgpu_options[] = {
    {"--check", NULL, NULL, cli_set_flag, offsetof(vgpu_command, check),
     "run every kernel under the checker"},
    {"--allow", NULL, "ID", cli_add_text, offsetof(vgpu_command, allowed),
     "keep quiet about a kind of finding"},
    {"--capture", NULL, "DIR", cli_set_text, offsetof(vgpu_command, capture),
     "save each HIP launch as source, buffers and a `; run:` line"},
    {"--debug", NULL, "KERNEL", cli_set_text, offsetof(vgpu_command, debug),
     "open the debugger on a HIP kernel's first launch"},
    {"--trace", NULL, NULL, cli_set_flag, offsetof(vgpu_command, trace),
     "print each driver call, packet and launch"},
    {"--max-steps", NULL, "N", cli_set_number, offsetof(vgpu_command, max_steps),
     "stop a wave that runs more instructions than this"},
    {"--fail-call", NULL, "N", cli_set_number, offsetof(vgpu_command, fail_call),
     "make the Nth driver call fail, to test how the program copes"},
    {"--leaks", NULL, NULL, cli_set_flag, offsetof(vgpu_command, leaks),
     "fail if the program ends without freeing what the driver gave it"},
    {0},
};

static lw_status parse(vgpu_command *command, char *const *words, lw_report *report) {
    const cli_syntax syntax = {
        .command = "vgpu",
        .summary = "With `-- COMMAND...`, runs a Vulkan or HIP program against a virtual gfx1100.",
        .epilogue = "The exit status is the program's, unless the virtual GPU finds a fault.",
        .sets = {{vgpu_options, command}},
    };
    size_t count = 0;
    while (words[count] && strcmp(words[count], "--") != 0)
        count++;
    char **own = lw_arena_allocate(&command->arena, (count + 1) * sizeof *own);
    memcpy((void *)own, (const void *)words, count * sizeof *own);
    command->words = words + count + (words[count] != NULL);
    lw_status status = cli_parse(&syntax, own, report, NULL);
    if (status == LW_OK && !command->words[0])
        status = lw_report_fail(report, LW_USAGE_ERROR, NULL, "`vgpu` needs a command to run");
    if (status != LW_OK && !words[count])
        cli_fix(report, "put it after `--`, as in `lanewise vgpu -- vulkaninfo`");
    return status == LW_OK
               ? lw_check_allowed_ids(command->allowed.items, command->allowed.count, report)
               : status;
}

/* It is beside the program in a build, and among the libraries once installed. The library is
 * told where the program is in return. */
static const char *find_library(lw_arena *arena) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    setenv(VGPU_PROGRAM, program, true);
    *strrchr(program, '/') = 0;
    const char *const folders[] = {".", LW_VGPU_FOLDER};
    for (size_t i = 0; i < LW_COUNT(folders); i++) {
        const char *path = lw_arena_printf(arena, "%s/%s/" LIBRARY, program, folders[i]);
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static void set_number(lw_arena *arena, const char *name, uint64_t value) {
    setenv(name, lw_arena_printf(arena, "%" PRIu64, value), true);
}

static void add_to_list(lw_arena *arena, const char *name, const char *item) {
    const char *old = getenv(name);
    setenv(name, old && *old ? lw_arena_printf(arena, "%s:%s", old, item) : item, true);
}

/* The program may change its folder, so the path is made absolute. */
static lw_status set_capture_folder(const char *folder, lw_report *report) {
    char path[PATH_MAX];
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || !realpath(folder, path))
        return lw_report_fail(report, LW_USAGE_ERROR, folder, "cannot create it: %s",
                              strerror(errno));
    setenv(VGPU_CAPTURE, path, true);
    return LW_OK;
}

static lw_status set_environment(vgpu_command *command, const char *root, const char *library,
                                 lw_report *report) {
    lw_arena *arena = &command->arena;
    /* LD_PRELOAD has no way to quote a path. */
    if (strpbrk(library, " :")) {
        const char *link = lw_arena_printf(arena, "%s/" LIBRARY, root);
        if (strpbrk(link, " :") || symlink(library, link) != 0)
            return lw_report_fail(report, LW_USAGE_ERROR, library,
                                  "a path with a space or a colon cannot be preloaded");
        library = link;
    }
    add_to_list(arena, "LD_PRELOAD", library);
    /* A sanitized program would otherwise refuse to start after another library. */
    add_to_list(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
    setenv(VGPU_ROOT, root, true);
    const char *allowed = ":";
    for (size_t i = 0; i < command->allowed.count; i++)
        allowed = lw_arena_printf(arena, "%s%s:", allowed, command->allowed.items[i]);
    setenv(VGPU_ALLOW, allowed, true);
    set_number(arena, VGPU_CHECK, command->check);
    set_number(arena, VGPU_TRACE, command->trace);
    set_number(arena, VGPU_LEAKS, command->leaks);
    set_number(arena, VGPU_FAIL_CALL, command->fail_call);
    set_number(arena, VGPU_MAX_STEPS, command->max_steps);
    /* ROCm would pack small buffers together, where an overrun goes unseen. */
    setenv("HSA_DISABLE_FRAGMENT_ALLOCATOR", "1", false);
    setenv(VGPU_DEBUG, command->debug ? command->debug : "", true);
    unsetenv(VGPU_CAPTURE);
    return command->capture ? set_capture_folder(command->capture, report) : LW_OK;
}

static volatile sig_atomic_t child;

/* What the terminal sends reaches the program anyway. */
static void pass_on(int number, siginfo_t *origin, void *context) {
    (void)context;
    if (child > 0 && origin->si_pid)
        kill(child, number);
}

static int spawn(char *const *words, pid_t *process) {
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawnp(process, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* This process outlives the program, to clear the root away. */
static lw_status run_program(vgpu_command *command, const char *root, lw_report *report) {
    pid_t process = 0;
    int error = spawn(command->words, &process);
    if (error)
        return lw_report_fail(report, LW_USAGE_ERROR, command->words[0], "cannot run it: %s",
                              strerror(error));
    child = process;
    const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LW_COUNT(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
                  NULL);
    int ending = 0;
    while (waitpid(process, &ending, 0) < 0 && errno == EINTR)
        continue;
    child = 0;
    int status = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
    lw_bytes verdict = {0};
    lw_read_file(lw_arena_printf(&command->arena, "%s" VGPU_VERDICT, root), SIZE_MAX / 2, &verdict);
    if (verdict.size)
        status = verdict.data[verdict.size - 1];
    lw_bytes_free(&verdict);
    return (lw_status)status;
}

static lw_status run_in_new_root(vgpu_command *command, lw_report *report) {
    const char *library = find_library(&command->arena);
    if (!library)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "`vgpu` needs " LIBRARY ", which is built only on 64-bit Linux with "
                              "libdrm's headers");
    const char *folder = getenv("TMPDIR");
    char *root = lw_arena_printf(&command->arena, "%s/lanewise-vgpu-XXXXXX",
                                 folder && folder[0] == '/' ? folder : "/tmp");
    if (!mkdtemp(root))
        return lw_report_fail(report, LW_USAGE_ERROR, root, "cannot create it: %s",
                              strerror(errno));
    int error = cli_vgpu_plant(root);
    lw_status status =
        error ? lw_report_fail(report, LW_USAGE_ERROR, root, "cannot fill it: %s", strerror(error))
              : set_environment(command, root, library, report);
    if (status == LW_OK)
        status = run_program(command, root, report);
    if (status == LW_OK && command->debug &&
        access(lw_arena_printf(&command->arena, "%s" VGPU_DEBUGGED, root), F_OK) != 0)
        status = lw_report_fail(report, LW_USAGE_ERROR, command->words[0],
                                "it launched no kernel named `%s`; --trace lists its launches",
                                command->debug);
    cli_vgpu_uproot(root);
    return status;
}

lw_status cli_vgpu(char *const *words, lw_report *report) {
    vgpu_command command = {0};
    lw_status status = parse(&command, words, report);
    if (status == LW_OK)
        status = run_in_new_root(&command, report);
    LW_LIST_FREE(command.allowed);
    lw_arena_free(&command.arena);
    return status;
}
