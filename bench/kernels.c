/* The emulator beside PoCL, which compiles the same source for this machine. */
#include <math.h>
#include <stdio.h>

#include "bench.h"

void open_bench_kernel(opencl_file *file, const char *name) {
    open_opencl_file(file, format_text("%s/bench/kernels/%s.cl", SOURCE_DIR, name), "", 32);
}

double buffer_megabytes(const opencl_file *file) {
    double sum = 0;
    for (size_t i = 0; i < file->session.buffers.count; i++)
        sum += (double)cli_layout_size(&file->session.buffers.items[i]->layout) / (1 << 20);
    return sum;
}

/* The code object is run with the source's `// run:` line, so that clang's time is left out. */
word_list command_for(const opencl_file *file) {
    word_list words = {0};
    const char *const start[] = {LANEWISE, "run", "--fast", file->object_path};
    for (size_t i = 0; i < LW_COUNT(start); i++)
        LW_PUSH(words, start[i]);
    const char *line = strchr(file->session.written.launches.items[0].place.text, ':') + 1;
    for (line += strspn(line, " "); *line; line += strspn(line, " ")) {
        size_t length = strcspn(line, " ");
        LW_PUSH(words, format_text("%.*s", (int)length, line));
        line += length;
    }
    LW_PUSH(words, NULL);
    return words;
}

/* Every kernel's result is its first argument. */
static void require_agreement(const opencl_file *file, word_list *words) {
    const opencl_argument *result = &file->launch.arguments[0];
    LW_LAST(*words) =
        format_text("--expect=arg0=@%s", write_bytes("pocl.bin", result->data, result->size));
    LW_PUSH(*words, NULL);
    measure_process(words->items, "printed", 1);
}

double bench_kernel(const char *name) {
    opencl_file file;
    open_bench_kernel(&file, name);
    word_list words = command_for(&file);
    double native = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        reset_opencl_file(&file);
        native = fmin(native, run_on_pocl(file.path, "", &file.launch));
    }
    process_cost ours = measure_process(words.items, "printed", REPEATS);
    require_agreement(&file, &words);

    double buffers = buffer_megabytes(&file);
    printf("%-8s %6.3f s, PoCL %6.3f s, ratio %5.2f; same results; %4.1f MB beyond the buffers\n",
           name, ours.seconds, native, ours.seconds / native, ours.megabytes - buffers);
    LW_LIST_FREE(words);
    close_opencl_file(&file);
    return ours.seconds / native;
}

void bench_tiny(void) {
    const char *const words[] = {LANEWISE, "run", SOURCE_DIR "/examples/saxpy.s", NULL};
    process_cost cost = measure_process(words, "printed", 20);
    printf("%-8s %6.2f ms from source to result, in %.1f MB\n", "tiny", cost.seconds * 1e3,
           cost.megabytes);
}
