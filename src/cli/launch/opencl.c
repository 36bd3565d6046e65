#include "cli/launch/opencl.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/output.h"

#define LIBCLC "amdgcn-amd-amdhsa.bc"

#define GLOBAL_ID \
    "-Dget_global_id(axis)=({ uint __axis = (axis); " \
    "get_group_id(__axis) * get_local_size(__axis) + get_local_id(__axis); })"

#define WAIT_FOR_COPIES \
    "-Dwait_group_events(count,events)=" \
    "((void)(count), (void)(events), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))"

/* clang 22 says this of every kernel with a `local` variable, about a spare copy of its body. */
#define FALSE_WARNING "warning: local memory global used by non-kernel function"

/* libclc 22 takes the global offset and the number of dimensions from where Mesa puts them. In a
 * code object of version 5 or 6 the group counts are there, so its get_global_id is wrong, on a
 * card as here. It also lacks wait_group_events for this target. These options for clang replace
 * the four functions; NULL follows the last. */
static const char *const libclc_repairs[] = {
    "-Dget_global_offset(axis)=((void)(axis), (size_t)0)",
    GLOBAL_ID,
    "-Dget_work_dim()=(((constant ushort *)__builtin_amdgcn_dispatch_ptr())[1] & 3u)",
    WAIT_FOR_COPIES,
    NULL,
};

static const char *find_libclc(void) {
    static const char *const usual[] = {"/usr/lib/clc/" LIBCLC, "/usr/lib64/clc/" LIBCLC,
                                        "/usr/share/clc/" LIBCLC, "/usr/local/share/clc/" LIBCLC};
    const char *chosen = getenv("LANEWISE_LIBCLC");
    if (chosen)
        return access(chosen, R_OK) == 0 ? chosen : NULL;
    for (size_t i = 0; i < LW_COUNT(usual); i++)
        if (access(usual[i], R_OK) == 0)
            return usual[i];
    return NULL;
}

/* The first word is left for the program's name. The object is not linked, so lld is not needed. */
static cli_texts command_words(const char *path, const cli_plan *plan, const char *libclc,
                               lw_arena *arena) {
    const cli_source_settings *source = &plan->source;
    const char *target = source->target ? source->target : "gfx1100";
    const char *const fixed[] = {"",
                                 "-xcl",
                                 "-cl-std=CL1.2",
                                 "-cl-kernel-arg-info",
                                 "-O2",
                                 "-gline-tables-only",
                                 "-c",
                                 "-o-",
                                 "--target=amdgcn-amd-amdhsa",
                                 "-nogpulib",
                                 "-fno-caret-diagnostics",
                                 "-Xclang",
                                 "-mlink-builtin-bitcode",
                                 "-Xclang",
                                 libclc,
                                 lw_arena_printf(arena, "-mcpu=%s", target)};
    cli_texts words = {0};
    for (size_t i = 0; i < LW_COUNT(fixed); i++)
        LW_PUSH(words, fixed[i]);
    for (size_t i = 0; libclc_repairs[i]; i++)
        LW_PUSH(words, libclc_repairs[i]);
    if (source->wave64)
        LW_PUSH(words, "-mwavefrontsize64");
    for (size_t i = 0; i < source->include_directories.count; i++)
        LW_PUSH(words, lw_arena_printf(arena, "-I%s", source->include_directories.items[i]));
    for (size_t i = 0; i < source->definitions.count; i++)
        LW_PUSH(words, lw_arena_printf(arena, "-D%s=%" PRId64, source->definitions.items[i].name,
                                       source->definitions.items[i].value));
    for (size_t i = 0; i < plan->macros.count; i++)
        LW_PUSH(words, lw_arena_printf(arena, "-D%s", plan->macros.items[i]));
    for (size_t i = 0; i < plan->clang_options.count; i++)
        LW_PUSH(words, plan->clang_options.items[i]);
    LW_PUSH(words, strchr("-@", path[0]) ? lw_arena_printf(arena, "./%s", path) : path);
    LW_PUSH(words, NULL);
    return words;
}

/* Returns an errno, or 0. */
static int run_clang(cli_texts *words, FILE *out, FILE *messages, int *wait_status) {
    const char *chosen = getenv("LANEWISE_CLANG");
    const char *const names[] = {chosen ? chosen : "clang-22", chosen ? NULL : "clang", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(messages), STDERR_FILENO);
    pid_t child = 0;
    int error = ENOENT;
    for (size_t i = 0; names[i] && error == ENOENT; i++) {
        words->items[0] = names[i];
        error = posix_spawnp(&child, names[i], &actions, NULL, (char **)words->items, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return !error && waitpid(child, wait_status, 0) < 0 ? errno : error;
}

/* Cuts `:NUMBER` off the end. */
static uint32_t take_last_number(char *text) {
    char *colon = strrchr(text, ':');
    uint64_t number = 0;
    if (!colon || !cli_parse_unsigned(lw_span_of(colon + 1), &number))
        return 0;
    *colon = 0;
    return (uint32_t)number;
}

static const char *source_line(const cli_input *input, uint32_t number, lw_arena *arena) {
    lw_span rest = lw_span_of(lw_bytes_text(&input->bytes));
    while (--number && !lw_span_empty(rest))
        cli_take_line(&rest);
    lw_span line = cli_take_line(&rest);
    return lw_arena_text(arena, line.start, lw_span_length(line));
}

/* Takes one line such as `k.cl:3:7: error: ...`. True if it is an error in the source. */
static bool add_message(char *line, const cli_input *input, lw_arena *arena, lw_report *report) {
    static const char *const markers[] = {
        [LW_ERROR] = "error: ", [LW_WARNING] = "warning: ", [LW_NOTE] = "note: "};
    for (size_t severity = 0; severity < LW_COUNT(markers); severity++) {
        char *marker = strstr(line, markers[severity]);
        if (!marker)
            continue;
        const char *message = marker + strlen(markers[severity]);
        char *end = memrchr(line, ':', (size_t)(marker - line));
        *(end ? end : line) = 0;
        lw_place place = {.column = take_last_number(line)};
        place.line = take_last_number(line);
        place.file = place.line ? line : "clang";
        if (place.line && strcmp(line, input->name) == 0)
            place.text = source_line(input, place.line, arena);
        if (severity == LW_NOTE && lw_report_count(report))
            lw_report_note(report, lw_report_last(report), &place, "%s", message);
        else
            lw_report_add(report, (lw_severity)severity, place.line ? "syntax" : NULL, &place, "%s",
                          message);
        return severity == LW_ERROR && place.line;
    }
    return false;
}

static lw_status add_messages(FILE *messages, bool succeeded, const cli_input *input,
                              lw_arena *arena, lw_report *report) {
    bool source_at_fault = false;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, messages) > 0) {
        line[strcspn(line, "\n")] = 0;
        if (!strstr(line, FALSE_WARNING))
            source_at_fault |= add_message(line, input, arena, report);
    }
    free(line);
    if (succeeded || source_at_fault)
        return succeeded ? LW_OK : LW_KERNEL_ERROR;
    return lw_report_fail(report, LW_USAGE_ERROR, NULL, "clang could not compile `%s`",
                          input->name);
}

static lw_status missing(const char *what, const char *variable, lw_report *report) {
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "OpenCL C needs %s, which was not found", what);
    cli_fix(report, "install Debian's clang-22 and libclc-22, or set %s to its path", variable);
    return LW_USAGE_ERROR;
}

lw_status cli_compile_opencl(const cli_input *input, const cli_plan *plan, lw_report *report,
                             lw_bytes *object) {
    const char *libclc = find_libclc();
    if (!libclc)
        return missing("libclc's " LIBCLC, "LANEWISE_LIBCLC", report);
    lw_arena arena = {0};
    cli_texts words = command_words(input->name, plan, libclc, &arena);
    FILE *out = tmpfile();
    FILE *messages = out ? tmpfile() : NULL;
    int wait_status = 0;
    int error = messages ? run_clang(&words, out, messages, &wait_status) : errno;
    lw_status status = LW_USAGE_ERROR;
    if (messages && !error && !fseek(out, 0, SEEK_SET) && !fseek(messages, 0, SEEK_SET)) {
        bool succeeded = !wait_status && !lw_read_stream(out, SIZE_MAX, object);
        status = add_messages(messages, succeeded, input, &arena, report);
    } else if (messages && error == ENOENT) {
        missing("clang", "LANEWISE_CLANG", report);
    } else {
        lw_report_fail(report, status, NULL, "cannot run clang: %s", strerror(error));
    }
    if (out)
        fclose(out);
    if (messages)
        fclose(messages);
    LW_LIST_FREE(words);
    lw_arena_free(&arena);
    return status;
}
