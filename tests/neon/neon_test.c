/* The NEON path, under qemu, gives the very bits that this machine's path does. */
#include "neon/job.h"
#include "support/opencl_file.h"

static void write_job_of(const opencl_file *file) {
    const opencl_launch *launch = &file->launch;
    flat_job job = {.program = file->session.program};
    memcpy(job.groups, launch->groups, sizeof job.groups);
    memcpy(job.threads, launch->threads, sizeof job.threads);
    for (const opencl_argument *from = launch->arguments;
         from < launch->arguments + launch->argument_count; from++)
        LW_PUSH(job.arguments, (flat_argument){from->kind, {from->data, from->size, 0}});
    FILE *stream = fopen(scratch_path("job"), "wb");
    if (stream)
        write_job(stream, &job);
    assert_true(stream && fclose(stream) == 0);
    LW_LIST_FREE(job.arguments);
}

static void gives_the_same_bits(void **path) {
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
        opencl_file file;
        open_opencl_file(&file, *path, "", wave_size);
        write_job_of(&file);
        run_on_emulator(file.object_path, &file.launch, &(lw_launch){.fast = true});
        lw_bytes buffers = {0};
        for (size_t i = 0; i < file.launch.argument_count; i++)
            if (file.launch.arguments[i].kind == LW_ARGUMENT_BUFFER)
                lw_bytes_append(&buffers, file.launch.arguments[i].data,
                                file.launch.arguments[i].size);
        write_bytes("host.bin", buffers.data, buffers.size);
        lw_bytes_free(&buffers);
        close_opencl_file(&file);
        run_ok("qemu-aarch64 '%s/neon/guest' <job >neon.bin && cmp host.bin neon.bin", BUILD_DIR);
    }
}

int main(void) {
    return test_each_file("tests/opencl/kernels/*.cl", gives_the_same_bits);
}
