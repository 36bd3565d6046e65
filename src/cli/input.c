#include "cli/input.h"

#include "base/file.h"
#include "base/report.h"
#include "lanewise/devices.h"

/* Large enough for a host library full of kernels, and an end to reading /dev/zero. */
#define LARGEST_INPUT ((size_t)2 << 30)

lw_status cli_read_input(const char *path, lw_report *report, cli_input *input) {
    bool from_stdin = strcmp(path, "-") == 0;
    *input = (cli_input){.name = from_stdin ? "<stdin>" : path};
    int error = from_stdin ? lw_read_stream(stdin, LARGEST_INPUT, &input->bytes)
                           : lw_read_file(path, LARGEST_INPUT, &input->bytes);
    if (error)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot read `%s`: %s", input->name,
                              strerror(error));
    return LW_OK;
}

lw_span cli_take_line(lw_span *text) {
    lw_span line = {text->start, text->start};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->start = line.end;
    text->start += lw_span_starts_with(*text, "\r\n") ? 2 : !lw_span_empty(*text);
    return line;
}

static char *copy_text(lw_span text) {
    return memcpy(lw_allocate(lw_span_length(text) + 1, 1), text.start, lw_span_length(text));
}

void cli_define(cli_source_settings *settings, lw_span name, int64_t value) {
    LW_PUSH(settings->definitions, (lw_definition){copy_text(name), value});
}

static const char *add_definition(void *field, const char *text) {
    lw_span rest = lw_span_of(text);
    lw_span name = lw_scan_name(&rest);
    uint64_t value = 0;
    if (lw_span_empty(name) || !lw_scan_char(&rest, '=') ||
        !cli_parse_integer(lw_span_trim(rest), &value))
        return "a name and a whole number, such as TILE=16";
    cli_define(field, name, (int64_t)value);
    return NULL;
}

/* Takes what `.target` takes. */
/* NULL if there is no card that can be used. */
static const char *native_target(void) {
    lw_report *report = lw_report_create();
    lw_device *card = NULL;
    const char *chip =
        lw_device_open("drm", report, &card) == LW_OK ? lw_device_target(card) : NULL;
    lw_device_close(card);
    lw_report_destroy(report);
    return chip;
}

static const char *set_target(void *field, const char *text) {
    text = strcmp(text, "native") == 0 ? native_target() : text;
    if (!text)
        return "a chip's name where `lanewise devices` lists no usable card";
    cli_source_settings *settings = field;
    const char *comma = strchr(text, ',');
    if (!comma)
        return cli_set_text(&settings->target, text);
    lw_span wave = lw_span_trim(lw_span_of(comma + 1));
    if (!lw_span_is(wave, "wave64"))
        return "a GPU, such as gfx1100 or gfx1100,wave64";
    settings->wave64 = true;
    free(settings->target_copy);
    settings->target = settings->target_copy = copy_text(lw_span_trim((lw_span){text, comma}));
    return NULL;
}

const cli_option cli_target_options[] = {
    {"--target", NULL, "T", set_target, 0, "the GPU, such as gfx1100; overrides the file's"},
    {"--wave64", NULL, NULL, cli_set_flag, offsetof(cli_source_settings, wave64),
     "waves of 64 lanes, not 32"},
    {0},
};

const cli_option cli_source_options[] = {
    {"-I", NULL, "DIR", cli_add_text, offsetof(cli_source_settings, include_directories),
     "look for included files here too"},
    {"--defsym", NULL, "NAME=VALUE", add_definition, 0, "define a symbol"},
    {"--cumode", NULL, NULL, cli_set_flag, offsetof(cli_source_settings, cu_mode),
     "descriptors default to CU mode, not WGP mode"},
    {0},
};

static const char *allow(void *field, const char *text) {
    for (size_t i = 0; lw_finding_id(i); i++)
        if (strcmp(text, lw_finding_id(i)) == 0)
            return cli_add_text(field, text);
    return "a finding's id, such as missing-wait (`lanewise explain --help` lists them)";
}

const cli_option cli_finding_options[] = {
    {"--allow", NULL, "ID", allow, offsetof(cli_source_settings, allowed),
     "keep quiet about this kind of finding"},
    {0},
};

lw_assemble_options cli_assemble_options(const cli_source_settings *settings) {
    return (lw_assemble_options){
        .target = settings->target,
        .wave64 = settings->wave64,
        .cu_mode = settings->cu_mode,
        .include_directories = settings->include_directories.items,
        .include_directory_count = settings->include_directories.count,
        .definitions = settings->definitions.items,
        .definition_count = settings->definitions.count,
    };
}

lw_load_options cli_load_options(const cli_source_settings *settings, bool raw) {
    return (lw_load_options){.target = settings->target, .wave64 = settings->wave64, .raw = raw};
}

void cli_source_settings_free(cli_source_settings *settings) {
    for (size_t i = 0; i < settings->definitions.count; i++)
        free((void *)settings->definitions.items[i].name);
    free(settings->target_copy);
    LW_LIST_FREE(settings->definitions);
    LW_LIST_FREE(settings->allowed);
    LW_LIST_FREE(settings->include_directories);
}
