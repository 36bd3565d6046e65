/* The emulator's half of opencl.h. */
#include <stdio.h>

#include "support/opencl.h"

static void require_silence(lw_status status, const lw_report *report, const char *kernel) {
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), false, &text);
    fputs(lw_bytes_text(&text), stderr);
    lw_bytes_free(&text);
    if (status != LW_OK || lw_report_count(report))
        fail_msg("%s: status %d, %zu findings", kernel, status, lw_report_count(report));
}

static lw_status copy_in(lw_device *device, const opencl_launch *launch, lw_report *report,
                         lw_argument *arguments) {
    for (size_t i = 0; i < launch->argument_count; i++) {
        const opencl_argument *from = &launch->arguments[i];
        arguments[i] = (lw_argument){.kind = from->kind, .value = from->data, .size = from->size};
        if (from->kind != LW_ARGUMENT_BUFFER || !from->data)
            continue;
        lw_status status = lw_buffer_create(device, format_text("arg%zu", i), from->size, report,
                                            &arguments[i].buffer);
        if (status != LW_OK)
            return status;
        memcpy(lw_buffer_data(arguments[i].buffer), from->data, from->size);
    }
    return LW_OK;
}

void run_on_emulator(const char *object_path, const opencl_launch *launch,
                     const lw_launch *settings) {
    lw_launch run = settings ? *settings : (lw_launch){0};
    lw_argument *arguments = lw_allocate(launch->argument_count + 1, sizeof *arguments);
    memcpy(run.groups, launch->groups, sizeof run.groups);
    memcpy(run.threads, launch->threads, sizeof run.threads);
    run.arguments = arguments;
    run.argument_count = launch->argument_count;

    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    lw_bytes object = read_bytes(object_path);
    lw_status status = lw_program_load(object_path, object.data, object.size, &(lw_load_options){0},
                                       report, &run.program);
    if (status == LW_OK)
        status = lw_program_find_kernel(run.program, launch->kernel, report, &run.kernel);
    if (status == LW_OK && !run.fast && !run.vector_path)
        status = lw_program_check(run.program, &(lw_check_options){.kernel = run.kernel}, report);
    if (status == LW_OK)
        status = lw_device_open(NULL, report, &device);
    if (status == LW_OK)
        status = copy_in(device, launch, report, arguments);
    if (status == LW_OK)
        status = lw_device_launch(device, &run, report, NULL);
    require_silence(status, report, launch->kernel);

    for (size_t i = 0; i < launch->argument_count; i++)
        if (arguments[i].buffer)
            memcpy(launch->arguments[i].data, lw_buffer_data(arguments[i].buffer),
                   launch->arguments[i].size);
    free(arguments);
    lw_device_close(device);
    lw_program_destroy(run.program);
    lw_report_destroy(report);
}
