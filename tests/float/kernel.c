#include "float/kernel.h"

unsigned mode_for(uint32_t mode, lw_ir_type type) {
    mode >>= type == LW_F32 ? 0 : 2;
    return (mode & 3) | (mode & 0x10 ? 0 : LW_FLUSH_INPUTS) | (mode & 0x20 ? 0 : LW_FLUSH_RESULT);
}

static const char frame[] = ".target gfx1100%s\n"
                            ".kernel test, threads: u32*\n"
                            "s_load_b64 s[4:5], args, threads\n"
                            "v_lshl_or_b32 v1, group_x, 6, v0\n"
                            "v_lshlrev_b32 v1, 7, v1\n"
                            "s_waitcnt lgkmcnt(0)\n"
                            ".irp i, 0, 4, 8, 12, 16, 20, 24, 28\n"
                            "global_load_b128 v[2+\\i:5+\\i], v1, s[4:5] offset:4*\\i\n"
                            ".endr\n"
                            "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 24), %#x\n"
                            "s_waitcnt vmcnt(0)\n"
                            "%s\n"
                            ".irp i, 0, 4, 8, 12, 16, 20, 24, 28\n"
                            "global_store_b128 v1, v[2+\\i:5+\\i], s[4:5] offset:4*\\i\n"
                            ".endr\n"
                            "s_endpgm\n";

/* Launches take the host's vector units in turn. */
static const char *next_vector_path(void) {
    static size_t turn;
    turn = lw_vector_path(turn + 1) ? turn + 1 : 0;
    return lw_vector_path(turn);
}

void run_instructions(const char *text, unsigned wave_size, uint32_t mode, thread *threads,
                      unsigned count) {
    const char *source = format_text(frame, wave_size == 64 ? ", wave64" : "", mode, text);
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    lw_argument argument = {.kind = LW_ARGUMENT_BUFFER};
    lw_launch launch = {.groups = {count / 64},
                        .threads = {64},
                        .arguments = &argument,
                        .argument_count = 1,
                        .fast = true,
                        .jobs = 1,
                        .vector_path = next_vector_path()};
    if (lw_assemble("test.s", source, strlen(source), NULL, report, &launch.program) ||
        lw_program_find_kernel(launch.program, "test", report, &launch.kernel) ||
        lw_device_open(NULL, report, &device) ||
        lw_buffer_import(device, "threads", threads, count * sizeof *threads, report,
                         &argument.buffer) ||
        lw_device_launch(device, &launch, report, NULL))
        fail_msg("%s: %s", text, lw_report_finding(report, 0)->message);
    lw_device_close(device);
    lw_program_destroy(launch.program);
    lw_report_destroy(report);
}
