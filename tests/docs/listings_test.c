/* Runs the manual. Each page gets a scratch folder with a copy of examples/.
 *
 * In a ```console block, `$ ` starts a command (which a trailing backslash continues) and the lines
 * below are its output, both streams together; a line `...` stands for any lines. An ```asm block
 * must assemble, and is kept as a file if its first line is `; NAME.s`. So is a ```c block whose
 * first line is `// NAME.cl`.
 *
 * A ```console radv block needs Mesa's driver and glslang. `make test-clients` installs them, and
 * passes --radv to run the pages that have such blocks. */
#include "cli/input.h"
#include "support/support.h"

static const char radv_fence[] = "```console radv";

static lw_span take_line(lw_span *text) {
    lw_span line = cli_take_line(text);
    while (line.end > line.start && lw_is_space(line.end[-1]))
        line.end--;
    return line;
}

/* Takes the lines before the next one that starts so. */
static lw_span take_until(lw_span *text, const char *prefix) {
    const char *start = text->start;
    while (!lw_span_empty(*text) && !lw_span_starts_with(*text, prefix))
        take_line(text);
    return (lw_span){start, text->start};
}

static const char *text_of(lw_span span) {
    return format_text("%.*s", LW_SPAN_ARGS(span));
}

static bool output_matches(lw_span expected, lw_span actual) {
    while (!lw_span_empty(expected)) {
        lw_span line = take_line(&expected);
        if (lw_span_is(line, "...")) {
            while (!output_matches(expected, actual)) {
                if (lw_span_empty(actual))
                    return false;
                take_line(&actual);
            }
            return true;
        }
        /* A blank line may part one command's output from the next command. */
        if (!lw_span_is(take_line(&actual), text_of(line)))
            return false;
    }
    return lw_span_empty(actual);
}

static void run_transcript(const char *folder, lw_span block) {
    if (!lw_span_starts_with(block, "$ "))
        fail_msg("a console block must start with a command:\n%s", text_of(block));
    int status = 0;
    while (!lw_span_empty(block)) {
        lw_span command = take_line(&block);
        while (command.end[-1] == '\\' && !lw_span_empty(block))
            command.end = take_line(&block).end;
        command.start += strlen("$ ");
        lw_span expected = take_until(&block, "$ ");
        /* Starting from the last status lets a transcript show `echo $?`. */
        command_result result =
            run_command("cd %s; exec 2>&1; (exit %d)\n%s", folder, status, text_of(command));
        status = result.status;
        if (!output_matches(expected, lw_span_of(result.out))) {
            print_error("expected:\n%s\nprinted:\n%s\n", text_of(expected), result.out);
            fail_msg("`%s` prints something else", text_of(command));
        }
        if (status && !strstr(result.out, "error") && !lw_span_starts_with(block, "$ echo $?"))
            fail_msg("`%s` ended with status %d", text_of(command), status);
    }
}

static void assemble_listing(const char *folder, lw_span block) {
    lw_span rest = block, first = take_line(&rest);
    lw_span name = lw_scan_char(&first, ';') ? lw_scan_name(&first) : (lw_span){0};
    bool named = lw_span_empty(first) && lw_span_length(name) > 2 && !memcmp(name.end - 2, ".s", 2);
    const char *file = named ? text_of(name) : ".listing.s";
    const char *source = text_of(block);
    write_text(format_text("%s/%s", folder, file), source);
    bool has_target = strstr(source, ".target") || strstr(source, ".amdgcn_target");
    run_ok("cd %s && lanewise as -c %s %s -o /dev/null", folder,
           has_target ? "" : "--target gfx1100", file);
}

static void keep_opencl(const char *folder, lw_span block) {
    lw_span rest = block, first = take_line(&rest);
    if (lw_span_starts_with(first, "// ") && !memcmp(first.end - 3, ".cl", 3))
        write_text(format_text("%s/%s", folder, text_of(first) + strlen("// ")), text_of(block));
}

static void run_page(const char *path, bool with_radv) {
    const char *folder = format_text("page-%s", strrchr(path, '/') + 1);
    run_ok("rm -rf %s && mkdir %s && cp -r '%s/examples' %s", folder, folder, SOURCE_DIR, folder);
    lw_span page = lw_span_of((const char *)read_bytes(path).data);
    for (take_until(&page, "```"); !lw_span_empty(page); take_until(&page, "```")) {
        lw_span fence = take_line(&page);
        lw_span block = take_until(&page, "```");
        assert_true(lw_span_is(take_line(&page), "```"));
        if (lw_span_is(fence, "```console") || (with_radv && lw_span_is(fence, radv_fence)))
            run_transcript(folder, block);
        else if (lw_span_is(fence, "```asm"))
            assemble_listing(folder, block);
        else if (lw_span_is(fence, "```c"))
            keep_opencl(folder, block);
    }
}

static void page_is_true(void **path) {
    run_page(*path, false);
}

static void page_is_true_with_radv(void **path) {
    assert_contains((const char *)read_bytes(*path).data, radv_fence);
    run_page(*path, true);
}

/* usage: docs_listings_test [[--radv] PAGES] */
int main(int count, char **words) {
    if (count == 3 && strcmp(words[1], "--radv") == 0)
        return test_each_file(words[2], page_is_true_with_radv);
    return test_each_file(count == 2 ? words[1] : "{README.md,docs/*.md,course/*.md}",
                          page_is_true);
}
