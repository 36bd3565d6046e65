#include "cli/cli.h"
#include "cli/launch/spirv.h"

typedef struct settings {
    const char *output;
    bool raw, plain;
} settings;

static const cli_option options[] = {
    {"--output", "-o", "OUT", cli_set_text, offsetof(settings, output),
     "write here, not to standard output"},
    {"--raw", NULL, NULL, cli_set_flag, offsetof(settings, raw),
     "FILE is bare machine code for --target"},
    {"--plain", NULL, NULL, cli_set_flag, offsetof(settings, plain),
     "print instructions only, one a line"},
    {0},
};

static void flush(void *output, const lw_bytes *text) {
    cli_output_write(output, text->data, text->size);
}

static lw_status write_listing(const lw_program *program, const settings *given,
                               lw_report *report) {
    cli_output output;
    lw_status status = cli_output_open(given->output, report, &output);
    if (status != LW_OK)
        return status;
    lw_bytes text = {0};
    lw_disassemble_options how = {.plain = given->plain, .flush = flush, .context = &output};
    status = lw_disassemble(program, &how, report, &text);
    flush(&output, &text);
    lw_bytes_free(&text);
    return cli_output_close(&output, status, report);
}

lw_status cli_dis(char *const *words, lw_report *report) {
    settings given = {.output = "-"};
    cli_source_settings source = {0};
    cli_syntax syntax = {
        .command = "dis",
        .operand = "FILE",
        .summary = "Disassembles a code object, an offload bundle or a HIP program to text that\n"
                   "assembles to the same bytes. For SPIR-V, it shows what RADV compiles.",
        .epilogue = "Where FILE holds several code objects, --target chooses: gfx1100, or\n"
                    "gfx1100@2 for the second of those for that chip.",
        .sets = {{options, &given}, {cli_target_options, &source}}};
    const char *path;
    cli_input input = {0};
    lw_program *program = NULL;
    lw_status status = cli_parse(&syntax, words, report, &path);
    if (status == LW_OK)
        status = cli_spare_input(path, given.output, report);
    if (status == LW_OK)
        status = cli_read_input(path, report, &input);
    if (status == LW_OK && !given.raw && cli_is_spirv(&input)) {
        status = cli_load_spirv(&input, &source, true, report, &program);
    } else if (status == LW_OK) {
        lw_load_options how = cli_load_options(&source, given.raw);
        status =
            lw_program_load(input.name, input.bytes.data, input.bytes.size, &how, report, &program);
    }
    lw_bytes_free(&input.bytes);
    if (status == LW_OK)
        status = write_listing(program, &given, report);
    lw_program_destroy(program);
    cli_source_settings_free(&source);
    return status;
}
