/* One tiled matrix multiply in two instruction sets. */
#include <math.h>
#include <stdio.h>

#include "bench.h"

/* Millions of wave instructions in a second of the whole process. */
static double instruction_rate(const char *example) {
    const char *const words[] = {LANEWISE,
                                 "run",
                                 format_text("%s/examples/%s", SOURCE_DIR, example),
                                 "--fast",
                                 "--json",
                                 "--jobs=1",
                                 "--groups=48,48",
                                 "--arg=c=f32x768x768",
                                 "--arg=a=f32x768x768:1,2",
                                 "--arg=b=f32x768x768:0,1,2,3",
                                 "--arg=n=u32:768",
                                 "--expect=c=f32x768x768:0,1152,2304,3456",
                                 NULL};
    double seconds = measure_process(words, "printed", 1).seconds;
    const char *steps = strstr((const char *)read_bytes("printed").data, "\"steps\":");
    assert_non_null(steps);
    return strtod(strchr(steps, ':') + 1, NULL) / seconds / 1e6;
}

/* The two take turns, so that a busy spell slows both. */
void bench_apple(void) {
    double amd = 0, apple = 0;
    for (int i = 0; i < 2 * REPEATS; i++) {
        amd = fmax(amd, instruction_rate("matmul.s"));
        apple = fmax(apple, instruction_rate("apple/matmul.s"));
    }
    printf("%-8s %6.1f million wave instructions a second, RDNA3 %.1f, ratio %.2f\n", "apple",
           apple, amd, apple / amd);
}
