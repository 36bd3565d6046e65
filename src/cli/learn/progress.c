#include "cli/learn/progress.h"

#include <errno.h>
#include <jansson.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/file.h"
#include "cli/output.h"

#define PATH CLI_LEARN_FOLDER "/progress.json"
enum { FORMAT = 1, MAX_SIZE = 1 << 20 };

cli_progress_file cli_progress_load(lw_report *report) {
    lw_bytes text = {0};
    int error = lw_read_regular_file(PATH, MAX_SIZE, &text);
    json_t *root = error ? NULL : json_loadb(lw_bytes_text(&text), text.size, 0, NULL);
    lw_bytes_free(&text);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format == FORMAT && json_is_object(json_object_get(root, "puzzles")))
        return (cli_progress_file){root, false};
    json_decref(root);
    if (error != ENOENT) {
        lw_report_add(report, LW_WARNING, NULL, NULL, "progress is not kept: `%s`: %s", PATH,
                      error             ? strerror(error)
                      : format > FORMAT ? "a newer lanewise wrote it"
                                        : "it is damaged");
        cli_fix(report, "move that file away to start afresh");
    }
    return (cli_progress_file){json_pack("{si s{}}", "format", FORMAT, "puzzles"), error != ENOENT};
}

typedef struct key {
    char text[128];
} key;

static key key_of(const lw_puzzle *puzzle) {
    key result;
    snprintf(result.text, sizeof result.text, "%s/%s", puzzle->target, puzzle->name);
    return result;
}

static uint64_t count_in(const json_t *record, const char *name) {
    json_int_t count = json_integer_value(json_object_get(record, name));
    return count < 0 ? 0 : (uint64_t)count;
}

cli_record cli_progress_get(const cli_progress_file *progress, const lw_puzzle *puzzle) {
    key name = key_of(puzzle);
    const json_t *record = json_object_get(json_object_get(progress->root, "puzzles"), name.text);
    return (cli_record){count_in(record, "best"), count_in(record, "par"),
                        count_in(record, "hints")};
}

void cli_progress_save(cli_progress_file *progress, const lw_puzzle *puzzle, cli_record record,
                       lw_report *report) {
    key name = key_of(puzzle);
    json_object_set_new(json_object_get(progress->root, "puzzles"), name.text,
                        json_pack("{sI sI sI}", "best", (json_int_t)record.best, "par",
                                  (json_int_t)record.par, "hints", (json_int_t)record.hints));
    char *text = progress->unreadable ? NULL : json_dumps(progress->root, JSON_INDENT(2));
    if (!text)
        return;
    mkdir(CLI_LEARN_FOLDER, 0777);
    if (cli_write_file(PATH, text, strlen(text), report) != LW_OK)
        lw_report_last(report)->severity = LW_WARNING;
    free(text);
}

void cli_progress_free(cli_progress_file *progress) {
    json_decref(progress->root);
}
