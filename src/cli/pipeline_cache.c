#include "cli/pipeline_cache.h"

#include "cli/driver_crash.h"
#include "cli/launch/plan.h"
#include "cli/output.h"

#define FIELD(name) offsetof(cli_cache_settings, name)

const cli_option cli_cache_options[] = {
    {"--pipeline-cache", NULL, NULL, cli_set_flag, FIELD(wanted),
     "write a Vulkan pipeline cache, and its shader as OUT.spv"},
    {"--threads", NULL, "X[,Y,Z]", cli_set_extent, FIELD(threads),
     "for the cache: threads in a group"},
    {"--kernel", NULL, "K", cli_set_text, FIELD(kernel),
     "for the cache: the kernel, if there are several"},
    {"--device", NULL, "vulkan:N", cli_set_text, FIELD(device), "for the cache: the card"},
    {0},
};

lw_status cli_make_pipeline_cache(lw_program *program, const cli_cache_settings *settings,
                                  const char *output, lw_report *report, lw_bytes *cache) {
    if (!settings->threads[0])
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "a pipeline fixes the size of its groups, so give `--threads`");
    if (cli_names_stdout(output))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`--pipeline-cache` writes two files, so OUT cannot be `-`");
    cli_report_driver_crashes();
    lw_launch launch = {.program = program};
    memcpy(launch.threads, settings->threads, sizeof launch.threads);
    lw_device *device = NULL;
    lw_bytes shader = {0}, path = {0};
    lw_bytes_printf(&path, "%s.spv", output);
    lw_status status = lw_program_find_kernel(program, settings->kernel, report, &launch.kernel);
    if (status == LW_OK)
        status = lw_device_open(settings->device ? settings->device : "vulkan", report, &device);
    if (status == LW_OK)
        status = lw_write_pipeline_cache(device, &launch, report, &shader, cache);
    if (status == LW_OK)
        status = cli_write_file(lw_bytes_text(&path), shader.data, shader.size, report);
    lw_device_close(device);
    lw_bytes_free(&shader);
    lw_bytes_free(&path);
    return status;
}
