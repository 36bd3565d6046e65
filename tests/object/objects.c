#include "objects.h"

#include "base/report.h"
#include "object/elf_file.h"

void compile_tables(const char *options, const char *output) {
    run_ok("cp '%s' .", SAMPLE("tables.cl"));
    run_ok("clang-22 -x cl -cl-std=CL2.0 -cl-no-stdinc -cl-kernel-arg-info -nogpulib -O2 "
           "-target amdgcn-amd-amdhsa -mcpu=gfx1100 %s tables.cl -o %s",
           options, output);
}

void compile_hip(const char *kernel, const char *options, const char *output) {
    write_text("kernel.hip",
               format_text("struct dim3 { unsigned x, y, z; };\n"
                           "extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **,\n"
                           "                                 unsigned long, void *);\n"
                           "extern \"C\" __attribute__((global)) void %s(int *p) { *p = 7; }\n",
                           kernel));
    run_ok("clang-22 -nogpuinc -nogpulib -O2 -fPIC -c %s kernel.hip -o %s", options, output);
}

lw_program *load_program(const char *path, const char *target) {
    lw_bytes bytes = read_bytes(path);
    lw_report *report = lw_report_create();
    lw_program *program;
    if (lw_program_load(path, bytes.data, bytes.size, &(lw_load_options){.target = target}, report,
                        &program) != LW_OK)
        fail_msg("%s: %s", path, lw_report_last(report)->message);
    lw_report_destroy(report);
    return program;
}

static lw_elf_section find_section(const char *path, lw_span name) {
    lw_bytes bytes = read_bytes(path);
    lw_elf_file file;
    lw_elf_section found = {0};
    assert_null(lw_elf_open(&file, bytes.data, bytes.size));
    for (size_t i = 0; i < file.sections.count; i++)
        if (lw_span_is(name, file.sections.items[i].name))
            found = file.sections.items[i];
    lw_elf_close(&file);
    if (!found.header.sh_size)
        fail_msg("%s has no %.*s", path, LW_SPAN_ARGS(name));
    return found;
}

void assert_same_sections(const char *path, const char *other, const char *names) {
    lw_span rest = lw_span_of(names);
    for (lw_span name; !lw_span_empty(name = lw_scan_name(&rest));) {
        lw_elf_section a = find_section(path, name), b = find_section(other, name);
        if (a.header.sh_size != b.header.sh_size || a.header.sh_addr != b.header.sh_addr ||
            a.header.sh_flags != b.header.sh_flags || !a.bytes != !b.bytes ||
            (a.bytes && memcmp(a.bytes, b.bytes, a.header.sh_size) != 0))
            fail_msg("%.*s differs between %s and %s", LW_SPAN_ARGS(name), path, other);
    }
}

void assert_same_output(const char *command, const char *other) {
    const char *text = run_ok("%s", command).out;
    assert_true(*text);
    assert_string_equal(text, run_ok("%s", other).out);
}

void assert_well_formed(const char *path) {
    assert_string_equal(run_ok("llvm-readelf-22 --all --hash-symbols %s", path).err, "");
    assert_string_equal(run_ok("llvm-objdump-22 -d -l %s", path).err, "");
    command_result verified = run_ok("llvm-dwarfdump-22 --verify %s", path);
    assert_string_equal(verified.err, "");
    assert_null(strstr(verified.out, "warning"));
}
