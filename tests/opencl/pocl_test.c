/* Each kernel gives PoCL's results in both wave sizes, on every vector path, for any job count. */
#include "cli/data/compare.h"
#include "support/opencl_file.h"

static void assert_same_buffers(const opencl_file *file, const opencl_file *judged,
                                const char *configuration) {
    const cli_launch *launch = &file->session.launches.items[0];
    const char *rtol = launch->options->tuning.rtol;
    lw_report *report = lw_report_create();
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const cli_buffer *buffer = launch->arguments.items[i].buffer;
        if (!buffer)
            continue;
        cli_comparison comparison =
            cli_compare_with(buffer->name, &buffer->layout, file->launch.arguments[i].data,
                             rtol ? strtod(rtol, NULL) : 0, 0);
        comparison.sink.begin(&comparison.sink, &buffer->layout, report);
        comparison.sink.put(&comparison.sink, 0, judged->launch.arguments[i].data,
                            buffer->layout.count);
        cli_report_differences(&comparison, report);
    }
    size_t differences = lw_report_count(report);
    cli_print_report(report);
    lw_report_destroy(report);
    if (differences)
        fail_msg("%s differs from PoCL with %s", file->path, configuration);
}

static void try_configurations(opencl_file *file, const opencl_file *judged, unsigned wave_size) {
    static const lw_launch settings[] = {{.jobs = 1},
                                         {.jobs = 3},
                                         {.jobs = 1, .fast = true},
                                         {.jobs = 2, .fast = true},
                                         {.jobs = 7, .fast = true}};
    for (size_t path = 0; lw_vector_path(path); path++) {
        for (size_t i = 0; i < LW_COUNT(settings); i++) {
            lw_launch chosen = settings[i];
            chosen.vector_path = lw_vector_path(path);
            reset_opencl_file(file);
            run_on_emulator(file->object_path, &file->launch, &chosen);
            assert_same_buffers(file, judged,
                                format_text("wave%u, %s, %u jobs%s", wave_size, chosen.vector_path,
                                            chosen.jobs, chosen.fast ? ", fast" : ""));
        }
    }
}

static void matches_pocl(void **path) {
    opencl_file judged, file;
    open_opencl_file(&judged, *path, "", 32);
    run_on_pocl(*path, "", &judged.launch);
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
        open_opencl_file(&file, *path, "", wave_size);
        try_configurations(&file, &judged, wave_size);
        close_opencl_file(&file);
    }
    close_opencl_file(&judged);
}

int main(void) {
    return test_each_file("tests/opencl/kernels/*.cl", matches_pocl);
}
