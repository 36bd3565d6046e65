#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/data/files.h"
#include "cli/pipeline_cache.h"
#include "object/bundle_replace.h"
#include "object/container.h"

enum {
    DEFAULT_MAX_ERRORS = 20,
    MOST_CHECKED = 10000,  /* instructions; checking one takes far longer than assembling it */
    LARGE_SOURCE = 1 << 20 /* beyond this, messages read their lines from the file again */
};

typedef struct as_settings {
    const char *output, *into;
    bool relocatable, raw, vendor_text;
    uint64_t max_errors;
    cli_cache_settings cache;
} as_settings;

static const cli_option as_options[] = {
    {"--output", "-o", "OUT", cli_set_text, offsetof(as_settings, output),
     "write here; `-` is standard output"},
    {"--relocatable", "-c", NULL, cli_set_flag, offsetof(as_settings, relocatable),
     "write an object for a linker"},
    {"--raw", NULL, NULL, cli_set_flag, offsetof(as_settings, raw),
     "write the bytes of the code alone"},
    {"--vendor-text", "-S", NULL, cli_set_flag, offsetof(as_settings, vendor_text),
     "write text that the vendor's assembler takes"},
    {"--into", NULL, "PROGRAM", cli_set_text, offsetof(as_settings, into),
     "write a copy of a HIP program with this code in it"},
    {"--max-errors", NULL, "N", cli_set_number, offsetof(as_settings, max_errors),
     "stop after N errors (default 20; 0: no limit)"},
    {0},
};

/* As a compiler does: the input's own name, here, with another ending. */
static void name_output(const as_settings *settings, const char *input, bool is_container,
                        lw_bytes *out) {
    if (settings->output || settings->vendor_text) {
        lw_bytes_puts(out, settings->output ? settings->output : "-");
        return;
    }
    const char *slash = strrchr(input, '/');
    const char *name = strcmp(input, "-") == 0 ? "a" : slash ? slash + 1 : input;
    const char *dot = strrchr(name, '.');
    lw_bytes_append(out, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
    lw_bytes_puts(out, settings->cache.wanted  ? ".cache"
                       : settings->raw         ? ".bin"
                       : settings->relocatable ? ".o"
                       : is_container          ? ".lwo"
                                               : ".hsaco");
}

static lw_status warn(lw_program *program, const as_settings *settings,
                      const cli_source_settings *source, lw_report *report) {
    lw_check_options options = {.allowed = source->allowed.items,
                                .allowed_count = source->allowed.count,
                                .as_warnings = true,
                                .max_instructions = MOST_CHECKED,
                                .max_findings = (size_t)settings->max_errors};
    size_t before = lw_report_count(report);
    lw_status status = lw_program_check(program, &options, report);
    if (lw_report_count(report) > before && lw_report_last(report)->severity == LW_NOTE)
        cli_fix(report, "`lanewise check` goes further");
    return status;
}

/* Turns the code object in `bytes` into the program that holds it. */
static lw_status put_into(const char *path, const lw_program *program, lw_report *report,
                          lw_bytes *bytes) {
    lw_bytes object = *bytes;
    *bytes = (lw_bytes){0};
    cli_input host;
    lw_status status = cli_read_input(path, report, &host);
    if (status == LW_OK)
        status = lw_bundle_replace(host.name, &host.bytes, program, &object, report, bytes);
    lw_bytes_free(&host.bytes);
    lw_bytes_free(&object);
    return status;
}

/* Whoever may read the copy may run it. */
static void make_executable(const char *path) {
    struct stat file;
    if (!cli_names_stdout(path) && stat(path, &file) == 0 && S_ISREG(file.st_mode))
        chmod(path, (file.st_mode & 0777) | (file.st_mode & 0444) >> 2);
}

static lw_status translate(const as_settings *settings, const cli_source_settings *source,
                           const char *path, const char *output, lw_report *report, lw_bytes *out) {
    lw_assemble_options options = cli_assemble_options(source);
    options.max_errors = (size_t)settings->max_errors;
    options.vendor_text = settings->vendor_text ? out : NULL;
    lw_program *program = NULL;
    cli_input input = {0};
    lw_status status = cli_read_input(path, report, &input);
    if (status == LW_OK && lw_is_object(input.bytes.data, input.bytes.size)) {
        status = lw_report_fail(report, LW_USAGE_ERROR, input.name, "this is assembled already");
        cli_fix(report, "`lanewise dis` turns it back into text");
    }
    if (status == LW_OK && cli_has_ending(path, ".cl")) {
        status = lw_report_fail(report, LW_USAGE_ERROR, path, "`as` does not take OpenCL C");
        cli_fix(report, "`lanewise run` and `lanewise check` do");
    }
    options.without_source_text = input.bytes.size > LARGE_SOURCE;
    if (status == LW_OK)
        status = lw_assemble(input.name, lw_bytes_text(&input.bytes), input.bytes.size, &options,
                             report, &program);
    lw_bytes_free(&input.bytes);
    lw_object_format format = settings->raw           ? LW_FORMAT_RAW
                              : settings->relocatable ? LW_FORMAT_RELOCATABLE
                                                      : LW_FORMAT_LOADABLE;
    if (status == LW_OK && settings->cache.wanted)
        status = cli_make_pipeline_cache(program, &settings->cache, output, report, out);
    else if (status == LW_OK && !settings->vendor_text)
        status = lw_program_write(program, format, report, out);
    if (status == LW_OK && settings->into)
        status = put_into(settings->into, program, report, out);
    if (status == LW_OK && !settings->cache.wanted)
        status = warn(program, settings, source, report);
    lw_program_destroy(program);
    return status;
}

static lw_status assemble(const as_settings *settings, const cli_source_settings *source,
                          const char *path, lw_report *report) {
    const cli_cache_settings *cache = &settings->cache;
    if (settings->relocatable + settings->raw + settings->vendor_text + cache->wanted +
            (settings->into != NULL) >
        1)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "choose one of -c, --raw, -S, --into and --pipeline-cache");
    if (settings->into && !settings->output)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "--into needs -o, to name the copy");
    if (!cache->wanted && (cache->threads[0] || cache->kernel || cache->device))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "--threads, --kernel and --device go with --pipeline-cache");
    lw_bytes output = {0};
    lw_bytes bytes = {0};
    name_output(settings, path, false, &output);
    lw_status status = cli_spare_input(path, lw_bytes_text(&output), report);
    if (status == LW_OK)
        status = translate(settings, source, path, lw_bytes_text(&output), report, &bytes);
    if (status == LW_OK && lw_is_container(bytes.data, bytes.size)) {
        lw_bytes_truncate(&output, 0);
        name_output(settings, path, true, &output);
        status = cli_spare_input(path, lw_bytes_text(&output), report);
    }
    if (status == LW_OK)
        status = cli_write_file(lw_bytes_text(&output), lw_bytes_text(&bytes), bytes.size, report);
    if (status == LW_OK && settings->into)
        make_executable(settings->output);
    lw_bytes_free(&bytes);
    lw_bytes_free(&output);
    return status;
}

lw_status cli_as(char *const *words, lw_report *report) {
    as_settings settings = {.max_errors = DEFAULT_MAX_ERRORS};
    cli_source_settings source = {0};
    const cli_syntax syntax = {
        .command = "as",
        .operand = "FILE",
        .summary = "Assemble to a code object that a driver can load.",
        .epilogue =
            "Without -o, NAME.s gives NAME.hsaco (NAME.lwo for g13), NAME.o (-c) or NAME.bin\n"
            "(--raw) in the current directory, and -S writes to standard output.",
        .sets = {{as_options, &settings},
                 {cli_target_options, &source},
                 {cli_source_options, &source},
                 {cli_finding_options, &source},
                 {cli_cache_options, &settings.cache}},
    };
    const char *path = NULL;
    lw_status status = cli_parse(&syntax, words, report, &path);
    if (status == LW_OK)
        status = assemble(&settings, &source, path, report);
    cli_source_settings_free(&source);
    return status;
}
