/* Runs the job on standard input on the NEON path, and writes its buffers to standard output. */
#include "neon/job.h"

int main(void) {
    static flat_job job;
    static LW_LIST(lw_argument) arguments;
    read_job(stdin, &job);
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    lw_status status = lw_device_open(NULL, report, &device);
    for (size_t i = 0; i < job.arguments.count && status == LW_OK; i++) {
        const flat_argument *from = &job.arguments.items[i];
        lw_argument argument = {from->kind, from->data.data, from->data.size, NULL};
        if (from->kind == LW_ARGUMENT_BUFFER)
            status = lw_buffer_import(device, NULL, from->data.data, from->data.size, report,
                                      &argument.buffer);
        LW_PUSH(arguments, argument);
    }
    lw_launch launch = {.program = job.program,
                        .arguments = arguments.items,
                        .argument_count = arguments.count,
                        .fast = true,
                        .vector_path = "neon"};
    memcpy(launch.groups, job.groups, sizeof job.groups);
    memcpy(launch.threads, job.threads, sizeof job.threads);
    if (status == LW_OK)
        status = lw_device_launch(device, &launch, report, NULL);
    for (size_t i = 0; i < lw_report_count(report); i++)
        fprintf(stderr, "%s\n", lw_report_finding(report, i)->message);
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].buffer)
            fwrite(arguments.items[i].value, 1, arguments.items[i].size, stdout);
    return (int)status;
}
