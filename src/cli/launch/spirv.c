#include "cli/launch/spirv.h"

#include "base/bits.h"
#include "cli/data/files.h"
#include "cli/output.h"
#include "device/amd/vulkan/spirv.h"

bool cli_is_spirv(const cli_input *input) {
    return cli_has_ending(input->name, ".spv") ||
           (input->bytes.size >= 4 && lw_load32(input->bytes.data) == LW_SPIRV_MAGIC);
}

#ifdef LW_WITH_VULKAN

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "isa/isa.h"

enum { MOST_SECONDS = 60, LARGEST_CACHE = 1 << 28 };

typedef struct compilation {
    const cli_input *input;
    const char *target;
    uint32_t wave_size;
    lw_spirv_interface interface;
} compilation;

/* Sends the pipeline cache, or else why there is none. */
static _Noreturn void compile_in_child(const compilation *job, int pipe_end) {
    setenv("RADV_FORCE_FAMILY", strcmp(job->target, "gfx1103") == 0 ? "gfx1103_r1" : job->target,
           1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    alarm(MOST_SECONDS);
    lw_report *report = lw_report_create();
    lw_bytes reply = {0};
    lw_status status =
        lw_spirv_compile(&job->input->bytes, &job->interface, job->wave_size, report, &reply);
    if (status != LW_OK) {
        lw_bytes_free(&reply);
        lw_bytes_puts(&reply, lw_report_last(report)->message);
    }
    FILE *stream = fdopen(pipe_end, "wb");
    bool sent =
        stream && fwrite(reply.data, 1, reply.size, stream) == reply.size && !fclose(stream);
    _exit(sent ? (int)status : LW_USAGE_ERROR);
}

/* A driver trusts its input, so a damaged module can crash it: it gets a process of its own. */
static lw_status compile(const compilation *job, lw_report *report, lw_bytes *cache) {
    const char *name = job->input->name;
    int ends[2];
    if (pipe(ends) != 0)
        return lw_report_fail(report, LW_USAGE_ERROR, name, "cannot start RADV: %s",
                              strerror(errno));
    pid_t child = fork();
    if (child == 0)
        compile_in_child(job, ends[1]);
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "rb");
    int error = stream ? lw_read_stream(stream, LARGEST_CACHE, cache) : errno;
    if (stream)
        fclose(stream);
    int ending = 0;
    if (child < 0 || waitpid(child, &ending, 0) < 0 || error)
        return lw_report_fail(report, LW_USAGE_ERROR, name, "cannot run RADV: %s",
                              strerror(error ? error : errno));
    if (WIFSIGNALED(ending)) {
        lw_report_fail(report, LW_USAGE_ERROR, name, "RADV stopped while compiling this: %s",
                       strsignal(WTERMSIG(ending)));
        cli_fix(report, "`spirv-val` tells whether the module is valid");
        return LW_USAGE_ERROR;
    }
    if (WEXITSTATUS(ending))
        return lw_report_fail(report, LW_USAGE_ERROR, name, "RADV cannot compile this for %s: %s",
                              job->target, lw_bytes_text(cache));
    return LW_OK;
}

static lw_status check_target(const char *target, lw_report *report) {
    const lw_chip *chip = NULL;
    lw_bytes why = {0};
    lw_status status = lw_find_chip(lw_span_of(target), &chip, &why);
    if (status != LW_OK)
        lw_report_fail(report, status, NULL, "%s", lw_bytes_text(&why));
    lw_bytes_free(&why);
    if (status == LW_OK && strncmp(target, "gfx110", 6) != 0)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "SPIR-V is supported for gfx1100 to gfx1103, not for %s", target);
    return status;
}

lw_status cli_load_spirv(const cli_input *input, const cli_source_settings *settings,
                         bool code_only, lw_report *report, lw_program **program) {
    compilation job = {.input = input,
                       .target = settings->target ? settings->target : "gfx1100",
                       .wave_size = settings->wave64 ? 64 : 0};
    lw_bytes cache = {0};
    lw_status status = check_target(job.target, report);
    if (status == LW_OK)
        status = lw_spirv_reflect(input->name, &input->bytes, report, &job.interface);
    if (status == LW_OK)
        status = compile(&job, report, &cache);
    if (status == LW_OK && code_only)
        status = lw_spirv_to_code(input->name, job.target, &cache, report, program);
    else if (status == LW_OK)
        status =
            lw_spirv_to_kernel(input->name, job.target, &job.interface, &cache, report, program);
    lw_spirv_interface_free(&job.interface);
    lw_bytes_free(&cache);
    return status;
}

#else

lw_status cli_load_spirv(const cli_input *input, const cli_source_settings *settings,
                         bool code_only, lw_report *report, lw_program **program) {
    (void)settings, (void)code_only, (void)program;
    return lw_report_fail(report, LW_UNSUPPORTED, input->name,
                          "SPIR-V is not supported in a build without Vulkan");
}

#endif
