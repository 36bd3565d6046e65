#include <math.h>

#include "base/bits.h"
#include "support/support.h"

static void meets_its_expectations(void **path) {
    const char *source = (const char *)read_bytes(*path).data;
    if (!strstr(source, " --save "))
        assert_contains(source, " expect: ");
    assert_string_equal(run_ok("lanewise run '%s'", (const char *)*path).err, "");
}

static bool escapes(float cx, float cy, int rounds) {
    for (float x = 0, y = 0; rounds--;) {
        float twice_x = x + x;
        x = fmaf(-y, y, fmaf(x, x, cx));
        y = fmaf(twice_x, y, cy);
        if (fmaf(y, y, x * x) >= 256)
            return true;
    }
    return false;
}

static void the_picture_is_the_mandelbrot_set(void **state) {
    (void)state;
    run_ok("lanewise run '%s/examples/mandelbrot.s' --save image=pixels", SOURCE_DIR);
    lw_bytes pixels = read_bytes("pixels");
    assert_int_equal(pixels.size, 576 * 768 * 4);
    int wrong = 0;
    for (int y = 0; y < 576; y++)
        for (int x = 0; x < 768; x++)
            wrong += escapes(fmaf((float)x, 0.0041667F, -2.3F), fmaf((float)y, 0.0041667F, -1.2F),
                             199) == (lw_load32(pixels.data + 4 * (y * 768 + x)) == 0xff000000);
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_picture_is_the_mandelbrot_set)};
    return test_each_file("examples/{*.s,*.cl,apple/*.s}", meets_its_expectations) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
