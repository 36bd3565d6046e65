/* usage: playground_content OUTPUT FILE...
 * Writes what the page shows as JSON: the book and the puzzles, which the library holds, and the
 * manual's pages and the examples, which are the FILEs. */
#include <md4c-html.h>

#include "base/file.h"
#include "cli/data/files.h"
#include "engine/reply.h"
#include "lanewise/learn.h"

static void append_html(const MD_CHAR *text, MD_SIZE size, void *html) {
    lw_bytes_append(html, text, size);
}

/* Markup in the Markdown stays text, so the page may trust the result. */
static void put_page(lw_bytes *json, const char *folder, const char *path, const char *markdown) {
    lw_bytes html = {0}, name = {0};
    md_html(markdown, (MD_SIZE)strlen(markdown), append_html, &html,
            MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
    lw_bytes_printf(&name, "%s%s", folder, path);
    reply_open(json, NULL, '{');
    reply_text(json, "path", lw_bytes_text(&name));
    reply_text(json, "html", lw_bytes_text(&html));
    reply_close(json, '}');
    lw_bytes_free(&html);
    lw_bytes_free(&name);
}

static void put_puzzle(lw_bytes *json, const lw_puzzle *puzzle) {
    reply_open(json, NULL, '{');
    reply_text(json, "name", puzzle->name);
    reply_text(json, "target", puzzle->target);
    reply_text(json, "title", puzzle->title);
    reply_text(json, "chapter", puzzle->chapter);
    reply_text(json, "task", puzzle->task);
    reply_text(json, "starter", puzzle->starter);
    reply_text(json, "solution", puzzle->solution);
    reply_open(json, "hints", '[');
    for (size_t i = 0; i < puzzle->hint_count; i++)
        reply_text(json, NULL, puzzle->hints[i]);
    reply_close(json, ']');
    reply_close(json, '}');
}

static lw_status put_course(lw_bytes *json, lw_report *report) {
    reply_open(json, "book", '[');
    /* The README is a table of contents, and the page makes its own. */
    for (const lw_course_file *file = lw_course_files(); file->path; file++)
        if (cli_has_ending(file->path, ".md") && strcmp(file->path, "README.md") != 0)
            put_page(json, "course/", file->path, file->text);
    reply_close(json, ']');

    lw_course *course = NULL;
    lw_status status = lw_course_open(lw_course_files(), report, &course);
    reply_open(json, "puzzles", '[');
    for (size_t i = 0; status == LW_OK && lw_course_puzzle(course, i); i++)
        put_puzzle(json, lw_course_puzzle(course, i));
    reply_close(json, ']');
    lw_course_close(course);
    return status;
}

static void put_example(lw_bytes *json, const char *path, const char *source) {
    reply_open(json, NULL, '{');
    reply_text(json, "path", path);
    reply_text(json, "source", source);
    reply_close(json, '}');
}

static lw_status put_files(lw_bytes *json, const char *key, const char *ending, char *const *paths,
                           lw_report *report) {
    reply_open(json, key, '[');
    for (; *paths; paths++) {
        if (!cli_has_ending(*paths, ending))
            continue;
        lw_bytes text = {0};
        int error = lw_read_file(*paths, SIZE_MAX, &text);
        if (cli_has_ending(*paths, ".md"))
            put_page(json, "", *paths, lw_bytes_text(&text));
        else
            put_example(json, *paths, lw_bytes_text(&text));
        lw_bytes_free(&text);
        if (error)
            return lw_report_fail(report, LW_USAGE_ERROR, *paths, "%s", strerror(error));
    }
    reply_close(json, ']');
    return LW_OK;
}

int main(int count, char **words) {
    if (count < 2)
        return LW_USAGE_ERROR;
    lw_report *report = lw_report_create();
    lw_bytes json = {0};
    reply_open(&json, NULL, '{');
    lw_status status = put_course(&json, report);
    if (status == LW_OK)
        status = put_files(&json, "manual", ".md", words + 2, report);
    if (status == LW_OK)
        status = put_files(&json, "examples", ".s", words + 2, report);
    reply_close(&json, '}');
    if (status == LW_OK)
        status = cli_write_file(words[1], json.data, json.size, report);
    status = cli_finish(status, report);
    lw_bytes_free(&json);
    lw_report_destroy(report);
    return (int)status;
}
