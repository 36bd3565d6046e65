/* Pictures as arrays of rows, columns and channels. libpng reports errors by longjmp, so whatever
 * must be freed is kept in a struct that belongs to the caller of the function that set the jump.
 */
#include <math.h>
#include <png.h>

#include "cli/data/files.h"

typedef struct png_job {
    png_structp png;
    png_infop info;
    uint8_t *row;
    const char *verb, *path;
    lw_report *report;
} png_job;

static void on_error(png_structp png, const char *message) {
    const png_job *job = png_get_error_ptr(png);
    lw_report_fail(job->report, LW_USAGE_ERROR, NULL, "cannot %s `%s` as a PNG: %s", job->verb,
                   job->path, strcmp(message, "Read Error") == 0 ? "it ends early" : message);
    png_longjmp(png, 1);
}

/* They are about colour profiles and the like, none of which changes a sample. */
static void ignore_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static bool packs_pixels(lw_type type) {
    return type == LW_TYPE_U32 || type == LW_TYPE_I32;
}

/* Asks for whole bytes and no palette, and for 8-bit RGBA if each pixel is to be one word. */
static cli_layout choose_layout(png_job *job, lw_type preferred) {
    png_set_expand(job->png);
    png_set_swap(job->png);
    if (packs_pixels(preferred)) {
        png_set_scale_16(job->png);
        png_set_gray_to_rgb(job->png);
        png_set_add_alpha(job->png, 0xffff, PNG_FILLER_AFTER);
    }
    png_read_update_info(job->png, job->info);
    lw_type sample = png_get_bit_depth(job->png, job->info) == 16 ? LW_TYPE_U16 : LW_TYPE_U8;
    cli_layout layout = cli_scalar_layout(packs_pixels(preferred) ? preferred : sample);
    cli_add_dimension(&layout, png_get_image_height(job->png, job->info));
    cli_add_dimension(&layout, png_get_image_width(job->png, job->info));
    if (!packs_pixels(preferred) && png_get_channels(job->png, job->info) > 1)
        cli_add_dimension(&layout, png_get_channels(job->png, job->info));
    return layout;
}

static size_t elements_per_pixel(const cli_layout *layout) {
    return layout->rank == 3 ? layout->shape[2] : 1;
}

static void read_interlaced_pass(png_job *job, const cli_layout *layout, unsigned pass,
                                 cli_sink *sink) {
    size_t height = layout->shape[0], width = layout->shape[1],
           per_pixel = elements_per_pixel(layout);
    size_t pixel_size = per_pixel * lw_type_size(layout->type);
    if (PNG_PASS_START_COL(pass) >= width)
        return;
    for (size_t y = PNG_PASS_START_ROW(pass); y < height; y += (size_t)PNG_PASS_ROW_OFFSET(pass)) {
        png_read_row(job->png, job->row, NULL);
        const uint8_t *pixel = job->row;
        for (size_t x = PNG_PASS_START_COL(pass); x < width;
             x += (size_t)PNG_PASS_COL_OFFSET(pass)) {
            sink->put(sink, (y * width + x) * per_pixel, pixel, per_pixel);
            pixel += pixel_size;
        }
    }
}

static lw_status read_picture(png_job *job, cli_sink *sink) {
    png_read_info(job->png, job->info);
    cli_layout layout = choose_layout(job, sink->preferred);
    lw_status status = sink->begin(sink, &layout, job->report);
    if (status != LW_OK)
        return status;
    job->row = lw_allocate(png_get_rowbytes(job->png, job->info), 1);
    if (png_get_interlace_type(job->png, job->info) == PNG_INTERLACE_ADAM7) {
        for (unsigned pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_interlaced_pass(job, &layout, pass, sink);
        return LW_OK;
    }
    size_t per_row = layout.shape[1] * elements_per_pixel(&layout);
    for (size_t y = 0; y < layout.shape[0]; y++) {
        png_read_row(job->png, job->row, NULL);
        sink->put(sink, y * per_row, job->row, per_row);
    }
    return LW_OK;
}

static lw_status try_reading(png_job *job, FILE *stream, cli_sink *sink) {
    if (!job->info)
        return lw_report_fail(job->report, LW_USAGE_ERROR, NULL, "libpng cannot start");
    if (setjmp(png_jmpbuf(job->png)))
        return LW_USAGE_ERROR;
    png_init_io(job->png, stream);
    return read_picture(job, sink);
}

lw_status cli_read_png(const cli_array_file *file, cli_sink *sink, lw_report *report) {
    png_job job = {.verb = "read", .path = file->path, .report = report};
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, on_error, ignore_warning);
    job.info = png_create_info_struct(job.png);
    lw_status status = try_reading(&job, file->stream, sink);
    png_destroy_read_struct(&job.png, &job.info, NULL);
    free(job.row);
    return status;
}

/* 0 if the layout is no picture. */
static size_t channel_count(const cli_layout *layout) {
    size_t per_pixel = elements_per_pixel(layout);
    if (layout->rank < 2 || layout->rank > 3 || !layout->count || per_pixel > 4)
        return 0;
    if (packs_pixels(layout->type))
        return per_pixel == 1 ? 4 : 0;
    bool is_sample = layout->type == LW_TYPE_U8 || layout->type == LW_TYPE_U16;
    return is_sample || cli_is_float(layout->type) ? per_pixel : 0;
}

lw_status cli_check_png_layout(const char *path, const cli_layout *layout, lw_report *report) {
    if (channel_count(layout))
        return LW_OK;
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot save %s as the picture `%s`",
                   cli_layout_text(layout).text, path);
    cli_fix(report, "shape it as [HEIGHT,WIDTH] or [HEIGHT,WIDTH,1 to 4] of u8, u16 or floats, "
                    "or as u32[HEIGHT,WIDTH] for RGBA");
    return LW_USAGE_ERROR;
}

static void on_write(png_structp png, png_bytep data, size_t size) {
    cli_output_write(png_get_io_ptr(png), data, size);
}

static void on_flush(png_structp png) {
    (void)png;
}

/* Floats run from 0, black, to 1. */
static void convert_row(lw_type type, const void *floats, size_t count, uint8_t *samples) {
    for (size_t i = 0; i < count; i++) {
        double value = cli_element_value(type, cli_element(type, floats, i));
        samples[i] = (uint8_t)lround(fmin(fmax(value, 0), 1) * 255);
    }
}

static void write_picture(png_job *job, const cli_layout *layout, const uint8_t *data) {
    static const int colour_types[] = {0, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    size_t height = layout->shape[0], width = layout->shape[1];
    if (height > PNG_USER_HEIGHT_MAX || width > PNG_USER_WIDTH_MAX)
        png_error(job->png, "a side is longer than a million pixels");
    png_set_IHDR(job->png, job->info, (png_uint_32)width, (png_uint_32)height,
                 layout->type == LW_TYPE_U16 ? 16 : 8, colour_types[channel_count(layout)],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(job->png, 3);
    png_write_info(job->png, job->info);
    png_set_swap(job->png);
    size_t per_row = width * elements_per_pixel(layout);
    job->row = cli_is_float(layout->type) ? lw_allocate(per_row, 1) : NULL;
    for (size_t y = 0; y < height; y++, data += per_row * lw_type_size(layout->type)) {
        if (job->row)
            convert_row(layout->type, data, per_row, job->row);
        png_write_row(job->png, job->row ? job->row : data);
    }
    png_write_end(job->png, NULL);
}

static lw_status try_writing(png_job *job, cli_output *output, const cli_layout *layout,
                             const void *data) {
    if (!job->info)
        return lw_report_fail(job->report, LW_USAGE_ERROR, NULL, "libpng cannot start");
    if (setjmp(png_jmpbuf(job->png)))
        return LW_USAGE_ERROR;
    png_set_write_fn(job->png, output, on_write, on_flush);
    write_picture(job, layout, data);
    return LW_OK;
}

lw_status cli_write_png(cli_output *output, const cli_layout *layout, const void *data,
                        lw_report *report) {
    if (cli_check_png_layout(output->path, layout, report) != LW_OK)
        return LW_USAGE_ERROR;
    png_job job = {.verb = "write", .path = output->path, .report = report};
    job.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, ignore_warning);
    job.info = png_create_info_struct(job.png);
    lw_status status = try_writing(&job, output, layout, data);
    png_destroy_write_struct(&job.png, &job.info);
    free(job.row);
    return status;
}
