#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/span.h"

/* The temporary file being written, for a signal to remove. */
static const char *volatile unfinished;

bool cli_names_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static void remove_unfinished(int signal_number) {
    const char *path = unfinished;
    if (path)
        unlink(path);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_on_signals(const char *path) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    unfinished = path;
    for (size_t i = 0; i < LW_COUNT(endings); i++)
        if (signal(endings[i], remove_unfinished) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static lw_status cannot_write(lw_report *report, const char *path, int error) {
    if (cli_names_stdout(path))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot write to standard output: %s",
                              strerror(error));
    return lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot write `%s`: %s", path,
                          strerror(error));
}

/* These name a descriptor. Even when that is a regular file, renaming over it would be wrong. */
static bool names_descriptor(const char *path) {
    lw_span text = lw_span_of(path);
    return lw_span_is(text, "/dev/stderr") || lw_span_starts_with(text, "/dev/fd/") ||
           lw_span_starts_with(text, "/proc/self/fd/");
}

static mode_t mode_of_new_file(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Follows symbolic links, so that the link stays and its file changes. */
static FILE *open_temporary(cli_output *output, mode_t mode) {
    char *resolved = realpath(output->path, NULL);
    output->destination = resolved ? resolved : strdup(output->path);
    if (!output->destination)
        return NULL;
    const char *slash = strrchr(output->destination, '/');
    lw_bytes name = {0};
    lw_bytes_append(&name, output->destination,
                    slash ? (size_t)(slash + 1 - output->destination) : 0);
    lw_bytes_puts(&name, ".lanewise-XXXXXX");
    output->temporary = (char *)name.data;
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0)
        return NULL;
    remove_on_signals(output->temporary);
    fchmod(descriptor, mode);
    return fdopen(descriptor, "wb");
}

static FILE *open_stream(cli_output *output) {
    const char *path = output->path;
    if (cli_names_stdout(path))
        return stdout;
    if (names_descriptor(path))
        return fopen(path, "ab");
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? open_temporary(output, mode_of_new_file()) : NULL;
    if (!S_ISREG(status.st_mode))
        return fopen(path, "wb");
    return access(path, W_OK) == 0 ? open_temporary(output, status.st_mode & 0777) : NULL;
}

static void free_names(cli_output *output) {
    unfinished = NULL;
    free(output->destination);
    free(output->temporary);
    output->destination = output->temporary = NULL;
}

lw_status cli_output_open(const char *path, lw_report *report, cli_output *output) {
    *output = (cli_output){.path = path};
    output->stream = open_stream(output);
    if (output->stream)
        return LW_OK;
    cannot_write(report, path, errno);
    free_names(output);
    return LW_USAGE_ERROR;
}

void cli_output_write(cli_output *output, const void *data, size_t size) {
    if (size && !output->error && fwrite(data, 1, size, output->stream) != size)
        output->error = errno;
}

lw_status cli_output_close(cli_output *output, lw_status status, lw_report *report) {
    int error = output->error;
    bool is_stdout = output->stream == stdout;
    if ((is_stdout ? fflush(stdout) : fclose(output->stream)) != 0 && !error)
        error = errno;
    if (is_stdout)
        clearerr(stdout);
    if (output->temporary) {
        if (status == LW_OK && !error && rename(output->temporary, output->destination) != 0)
            error = errno;
        if (status != LW_OK || error)
            unlink(output->temporary);
    }
    free_names(output);
    return status == LW_OK && error ? cannot_write(report, output->path, error) : status;
}

lw_status cli_spare_input(const char *input, const char *output, lw_report *report) {
    struct stat a;
    struct stat b;
    if (strcmp(input, "-") != 0 && strcmp(output, "-") != 0 && stat(input, &a) == 0 &&
        stat(output, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino)
        return lw_report_fail(report, LW_USAGE_ERROR, input, "the output would replace this file");
    return LW_OK;
}

lw_status cli_check_output(const char *path, lw_report *report) {
    struct stat status;
    if (cli_names_stdout(path) || names_descriptor(path))
        return LW_OK;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? cannot_write(report, path, EISDIR) : LW_OK;
    cli_output output;
    if (cli_output_open(path, report, &output) != LW_OK)
        return LW_USAGE_ERROR;
    cli_output_close(&output, LW_INTERRUPTED, report);
    return LW_OK;
}

lw_status cli_write_file(const char *path, const void *data, size_t size, lw_report *report) {
    cli_output output;
    lw_status status = cli_output_open(path, report, &output);
    if (status != LW_OK)
        return status;
    cli_output_write(&output, data, size);
    return cli_output_close(&output, LW_OK, report);
}

lw_status cli_finish(lw_status status, lw_report *report) {
    int error = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    if (error) {
        cannot_write(report, "-", error);
        status = status == LW_OK ? LW_USAGE_ERROR : status;
    }
    cli_print_report(report);
    return status;
}
