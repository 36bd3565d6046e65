/* What the checks cost: each kernel with them, beside the same run with --fast. */
#include <stdio.h>

#include "bench.h"

void bench_checks(const char *name) {
    opencl_file file;
    open_bench_kernel(&file, name);
    word_list words = command_for(&file);
    process_cost fast = measure_process(words.items, "printed", REPEATS);
    /* The same words without --fast. */
    const char **checked_words = words.items + 1;
    checked_words[1] = checked_words[0];
    checked_words[0] = LANEWISE;
    process_cost checked = measure_process(checked_words, "printed", REPEATS);
    printf("%-8s %6.3f s, --fast %6.3f s, ratio %5.2f; %5.1f MB, with %4.1f MB of buffers\n", name,
           checked.seconds, fast.seconds, checked.seconds / fast.seconds, checked.megabytes,
           buffer_megabytes(&file));
    LW_LIST_FREE(words);
    close_opencl_file(&file);
}
