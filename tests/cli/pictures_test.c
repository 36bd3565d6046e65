/* PNG files of every kind, made and read back by libpng. */
#include <png.h>

#include "cli/commands.h"

enum { WIDTH = 11, HEIGHT = 5 };

typedef struct picture_kind {
    int colour_type, depth, channels;
} picture_kind;

static unsigned sample_at(const picture_kind *kind, int y, int index) {
    return (unsigned)(y * 7919 + index * 2741) % (1U << kind->depth);
}

static png_color palette_entry(unsigned index) {
    return (png_color){(png_byte)index, (png_byte)(255 - index), (png_byte)(index * 3)};
}

static void write_picture(const picture_kind *kind, int interlace) {
    uint8_t samples[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t *at = rows[y] = samples[y];
        for (int i = 0; i < WIDTH * kind->channels; i++) {
            if (kind->depth == 16)
                *at++ = (uint8_t)(sample_at(kind, y, i) >> 8);
            *at++ = (uint8_t)sample_at(kind, y, i);
        }
    }
    png_color palette[256];
    for (unsigned i = 0; i < LW_COUNT(palette); i++)
        palette[i] = palette_entry(i);
    FILE *file = fopen(scratch_path("in.png"), "wb");
    assert_non_null(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, kind->depth, kind->colour_type, interlace, 0, 0);
    if (kind->colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << kind->depth);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static void append_expected(const picture_kind *kind, unsigned sample, lw_bytes *expected) {
    if (kind->colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_color colour = palette_entry(sample);
        lw_bytes_append(expected, &colour, sizeof colour);
        return;
    }
    if (kind->depth < 8)
        sample = sample * 255 / ((1U << kind->depth) - 1);
    lw_bytes_append(expected, &sample, kind->depth == 16 ? 2 : 1);
}

static void every_kind_of_picture_loads_and_survives_saving(void **state) {
    (void)state;
    static const picture_kind kinds[] = {
        {PNG_COLOR_TYPE_GRAY, 1, 1},        {PNG_COLOR_TYPE_GRAY, 2, 1},
        {PNG_COLOR_TYPE_GRAY, 4, 1},        {PNG_COLOR_TYPE_GRAY, 8, 1},
        {PNG_COLOR_TYPE_GRAY, 16, 1},       {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 2},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 16, 2}, {PNG_COLOR_TYPE_RGB, 8, 3},
        {PNG_COLOR_TYPE_RGB, 16, 3},        {PNG_COLOR_TYPE_RGBA, 8, 4},
        {PNG_COLOR_TYPE_RGBA, 16, 4},       {PNG_COLOR_TYPE_PALETTE, 2, 1},
        {PNG_COLOR_TYPE_PALETTE, 8, 1}};
    for (const picture_kind *kind = kinds; kind < kinds + LW_COUNT(kinds); kind++) {
        lw_bytes expected = {0};
        for (int y = 0; y < HEIGHT; y++)
            for (int i = 0; i < WIDTH * kind->channels; i++)
                append_expected(kind, sample_at(kind, y, i), &expected);
        write_bytes("expected.bin", expected.data, expected.size);
        lw_bytes_free(&expected);
        for (int interlace = PNG_INTERLACE_NONE; interlace <= PNG_INTERLACE_ADAM7; interlace++) {
            write_picture(kind, interlace);
            run_ok("lanewise run idle.s --arg a=@in.png --save a=a.bin --save a=out.PNG --then "
                   "--arg b=@out.PNG --expect b=@in.png && cmp a.bin expected.bin");
        }
    }
}

static void assert_saved_as(const char *spec, uint32_t first_pixel, uint32_t second_pixel) {
    run_ok("lanewise run idle.s --arg a=%s --save a=out.png", spec);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path("out.png")));
    assert_true(image.width == 2 && image.height == 1);
    image.format = PNG_FORMAT_RGBA;
    uint32_t pixels[2];
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_int_equal(pixels[0], first_pixel);
    assert_int_equal(pixels[1], second_pixel);
}

static void words_are_pixels_and_floats_run_from_0_to_1(void **state) {
    (void)state;
    assert_saved_as("u32x1x2:0x80030201,0xff000000", 0x80030201, 0xff000000);
    assert_saved_as("f32x1x2x3:0,0.5,1,-1,nan,9", 0xffff8000, 0xffff0000);
    assert_saved_as("u8x1x2:1,2", 0xff010101, 0xff020202);
    assert_prints("run add.s --arg @out.png --arg %out --arg 1",
                  "out = u32[1,2]\n[[4278255874 4278321666]]\n");
}

static void what_is_no_picture_is_explained(void **state) {
    (void)state;
    assert_refused("run idle.s --arg a=u8x12 --save a=a.png", 2, "cannot save u8[12]");
    assert_refused("run idle.s --arg a=u8x2x2x5 --save a=a.png", 2, "[HEIGHT,WIDTH]");
    assert_refused("run idle.s --arg a=u8x1x1000001 --save a=a.png", 2, "a million pixels");
    run_ok("lanewise run idle.s --arg a=u8x99x99:random --save a=whole.png && "
           "head -c 999 whole.png >cut.png && cp idle.s text.png && test ! -e a.png");
    assert_refused("run idle.s --arg @cut.png", 2, "it ends early");
    assert_refused("run idle.s --arg @text.png", 2, "Not a PNG file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_picture_loads_and_survives_saving),
        cmocka_unit_test(words_are_pixels_and_floats_run_from_0_to_1),
        cmocka_unit_test(what_is_no_picture_is_explained),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
