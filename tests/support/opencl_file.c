#include "support/opencl_file.h"

static lw_status open_session(opencl_file *file, lw_report *report) {
    cli_session *session = &file->session;
    cli_input source;
    lw_status status = cli_read_input(file->path, report, &source);
    if (status == LW_OK)
        status = cli_read_run_lines(&source, &session->arena, report, &session->written);
    lw_bytes_free(&source.bytes);
    if (status == LW_OK)
        status = cli_session_parse(session, &(cli_syntax){.command = "run", .operand = "FILE"},
                                   (char *[]){(char *)file->object_path, NULL}, report);
    if (status == LW_OK)
        status = cli_session_open(session, report);
    if (status == LW_OK)
        status = cli_session_prepare(session, &session->launches.items[0], report);
    return status;
}

void open_opencl_file(opencl_file *file, const char *path, const char *options,
                      unsigned wave_size) {
    *file = (opencl_file){.path = path};
    file->object_path =
        compile_opencl(path, format_text("-cl-kernel-arg-info %s", options), wave_size);
    lw_report *report = lw_report_create();
    lw_status status = open_session(file, report);
    cli_print_report(report);
    lw_report_destroy(report);
    if (status != LW_OK) {
        fail_msg("cannot prepare %s", path);
        return;
    }

    const cli_launch *first = &file->session.launches.items[0];
    size_t count = first->launch.argument_count;
    opencl_argument *arguments = lw_arena_allocate(&file->session.arena, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        const lw_argument *from = &first->launch.arguments[i];
        arguments[i] = (opencl_argument){from->kind, (void *)from->value, from->size};
        if (from->buffer) {
            arguments[i].size = lw_buffer_size(from->buffer);
            arguments[i].data = lw_arena_allocate(&file->session.arena, arguments[i].size);
        }
    }
    file->launch =
        (opencl_launch){first->kernel.name, .arguments = arguments, .argument_count = count};
    memcpy(file->launch.groups, first->launch.groups, sizeof file->launch.groups);
    memcpy(file->launch.threads, first->launch.threads, sizeof file->launch.threads);
    reset_opencl_file(file);
}

void reset_opencl_file(opencl_file *file) {
    const lw_argument *first = file->session.launches.items[0].launch.arguments;
    for (size_t i = 0; i < file->launch.argument_count; i++)
        if (first[i].buffer)
            memcpy(file->launch.arguments[i].data, lw_buffer_data(first[i].buffer),
                   file->launch.arguments[i].size);
}

void close_opencl_file(opencl_file *file) {
    lw_report *report = lw_report_create();
    cli_session_close(&file->session, report);
    lw_report_destroy(report);
}
