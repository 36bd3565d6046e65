/* The assembler and the disassembler beside LLVM's, on a million lines of what clang writes. */
#include <stdio.h>
#include <unistd.h>

#include "bench.h"
#include "support/opencl.h"

enum { LINES = 1000000 };

#define LLVM_MC "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj"

/* The instructions of every benchmark and test kernel, over and over. */
static const char *large_source(void) {
    const char *path = scratch_path("large.s");
    if (access(path, R_OK) == 0)
        return path;
    char *kernels = (char *)run_ok("ls '%s'/bench/kernels/*.cl '%s'/tests/opencl/kernels/*.cl",
                                   SOURCE_DIR, SOURCE_DIR)
                        .out;
    for (const char *kernel = strtok(kernels, "\n"); kernel; kernel = strtok(NULL, "\n"))
        run_ok("llvm-objdump-22 -d '%s' | grep -v s_code_end | sed -n 's|^\\(\\t.*[^ ]\\) "
               "*//.*|\\1|p' >>sample.s",
               compile_opencl(kernel, "-cl-kernel-arg-info ", 32));
    run_ok("awk '{ line[NR] = $0 } END { print \"large:\"; "
           "for (i = 0; i < %d; i++) print line[i %% NR + 1] }' sample.s >large.s",
           LINES);
    return path;
}

static void print_comparison(const char *part, process_cost ours, const char *rival,
                             process_cost theirs) {
    printf("%-8s %6.3f s, %s %.3f s: %.1f times as fast; %.0f MB against %.0f MB, ratio %.2f\n",
           part, ours.seconds, rival, theirs.seconds, theirs.seconds / ours.seconds, ours.megabytes,
           theirs.megabytes, ours.megabytes / theirs.megabytes);
}

static process_cost assemble_with_llvm(int repeats) {
    return measure_process((const char *[]){LLVM_MC, large_source(), NULL}, "llvm.o", repeats);
}

static void require_llvm_code(const char *object) {
    run_ok("llvm-objcopy-22 -O binary -j .text llvm.o llvm.bin && "
           "llvm-objcopy-22 -O binary -j .text %s ours.bin && cmp llvm.bin ours.bin >&2",
           object);
}

void bench_as(void) {
    const char *const words[] = {LANEWISE, "as",           "-c", "--target=gfx1100",
                                 "-o-",    large_source(), NULL};
    process_cost ours = measure_process(words, "ours.o", REPEATS);
    process_cost theirs = assemble_with_llvm(REPEATS);
    require_llvm_code("ours.o");
    print_comparison("as", ours, "llvm-mc-22", theirs);
}

void bench_dis(void) {
    const char *object = scratch_path("llvm.o");
    if (access(object, R_OK) != 0)
        assemble_with_llvm(1);
    process_cost ours =
        measure_process((const char *[]){LANEWISE, "dis", object, NULL}, "ours.s", REPEATS);
    process_cost theirs =
        measure_process((const char *[]){"llvm-objdump-22", "-d", object, NULL}, "llvm.s", REPEATS);
    run_ok("lanewise as -c ours.s -o again.o");
    require_llvm_code("again.o");
    print_comparison("dis", ours, "llvm-objdump-22", theirs);
}
