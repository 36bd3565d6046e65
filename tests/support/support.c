#include "support/support.h"

#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static lw_arena kept;
static char folder[] = BUILD_DIR "/scratch-XXXXXX";
static bool folder_made;

const char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = lw_arena_vprintf(&kept, format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!folder_made) {
        assert_non_null(mkdtemp(folder));
        folder_made = true;
        atexit(remove_folder);
    }
    return format_text("%s/%s", folder, name);
}

const char *write_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    if (!file) {
        fail_msg("cannot write %s", path);
        return path;
    }
    size_t written = size ? fwrite(data, 1, size, file) : 0;
    assert_int_equal(fclose(file), 0);
    assert_int_equal(written, size);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

lw_bytes read_bytes(const char *path) {
    lw_bytes bytes = {0};
    int error = lw_read_file(path[0] == '/' ? path : scratch_path(path), SIZE_MAX, &bytes);
    lw_bytes copy = {(uint8_t *)lw_arena_text(&kept, lw_bytes_text(&bytes), bytes.size), bytes.size,
                     0};
    lw_bytes_free(&bytes);
    if (error)
        fail_msg("cannot read %s: %s", path, strerror(error));
    return copy;
}

const char *shared_path(const char *name) {
    const char *path = format_text("%s/../shared/%s", SOURCE_DIR, name);
    if (access(path, R_OK) != 0) {
        print_message("left out: ../shared/%s is absent\n", name);
        skip();
    }
    return path;
}

static command_result run_shell(const char *command) {
    const char *script =
        format_text("cd '%s' && PATH='%s':\"$PATH\" && {\n%s\n} </dev/null >.out 2>.err",
                    scratch_path(""), BUILD_DIR, command);
    char *const arguments[] = {"sh", "-c", (char *)script, NULL};
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return (command_result){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = (const char *)read_bytes(".out").data,
        .err = (const char *)read_bytes(".err").data,
    };
}

command_result run_command(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = lw_arena_vprintf(&kept, format, arguments);
    va_end(arguments);
    return run_shell(command);
}

command_result run_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = lw_arena_vprintf(&kept, format, arguments);
    va_end(arguments);
    command_result result = run_shell(command);
    if (result.status != 0) {
        fprintf(stderr, "%.4000s%.4000s", result.out, result.err);
        fail_msg("`%s` ended with status %d", command, result.status);
    }
    return result;
}

void assert_contains(const char *text, const char *wanted) {
    if (strstr(text, wanted))
        return;
    fprintf(stderr, "%.4000s\n", text);
    fail_msg("the text above lacks `%s`", wanted);
}

/* SplitMix64. */
uint64_t random_next(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)(random_next(seed) % limit);
}
