#include "cli/tui/picture.h"

#include <math.h>

enum { MAX_SAMPLES = 1 << 16, NOT_FINITE_COLOUR = 0xff00ff, MAX_DOTS_PER_PIXEL = 8 };

typedef struct picture {
    const cli_layout *layout;
    const void *data;
    double black, white;
    bool packed; /* each element is RGBA */
} picture;

size_t tui_channel_count(const cli_layout *layout) {
    return layout->rank == 3 ? layout->shape[2] : 1;
}

bool tui_is_picture(const cli_layout *layout) {
    return (layout->rank == 2 || layout->rank == 3) && layout->count &&
           tui_channel_count(layout) <= 4;
}

static double value_at(const picture *image, size_t index) {
    lw_type type = image->layout->type;
    return cli_element_value(type, cli_element(type, image->data, index));
}

/* Data that looks like a picture keeps its colours. Other data is stretched from black to white. */
static picture expose(const cli_layout *layout, const void *data) {
    picture image = {layout, data, 0, layout->type == LW_TYPE_U8 ? 255 : 1, false};
    for (size_t i = 0; i < layout->count; i += (layout->count / MAX_SAMPLES) | 1) {
        double value = value_at(&image, i);
        if (isfinite(value)) {
            image.black = fmin(image.black, value);
            image.white = fmax(image.white, value);
        }
    }
    image.packed =
        layout->type == LW_TYPE_U32 && tui_channel_count(layout) == 1 && image.white >= 1 << 24;
    return image;
}

static uint32_t colour_at(const picture *image, size_t x, size_t y) {
    size_t channels = tui_channel_count(image->layout);
    size_t first = (y * image->layout->shape[1] + x) * channels;
    if (image->packed)
        return __builtin_bswap32((uint32_t)cli_element(LW_TYPE_U32, image->data, first)) >> 8;
    uint32_t colour = 0;
    for (size_t i = 0; i < 3; i++) {
        double value = value_at(image, first + (channels < 3 ? 0 : i));
        if (!isfinite(value))
            return NOT_FINITE_COLOUR;
        double level = (value - image->black) / (image->white - image->black);
        colour = colour << 8 | (uint32_t)lround(fmin(fmax(level, 0), 1) * 255);
    }
    return colour;
}

/* A magnified pixel is a whole number of dots wide, so that all look alike. */
static double scale_for(tui_box box, const cli_layout *layout, int *zoom) {
    double scale =
        fmax((double)layout->shape[1] / box.width, (double)layout->shape[0] / (2 * box.height));
    int doublings = 0;
    for (; doublings < *zoom && scale * MAX_DOTS_PER_PIXEL > 1; doublings++)
        scale /= 2;
    *zoom = doublings;
    return scale < 1 ? 1 / floor(1 / scale) : scale;
}

static size_t scrolled(size_t first, size_t chosen, double visible, size_t length, bool centre) {
    size_t shown = (size_t)fmax(visible + 1e-6, 1);
    if (shown >= length)
        return 0;
    if (centre || chosen < first || chosen >= first + shown)
        first = chosen > shown / 2 ? chosen - shown / 2 : 0;
    return first + shown > length ? length - shown : first;
}

static size_t pixel_of(const tui_view *view, size_t first, int dot) {
    return first + (size_t)(dot * view->pixels_per_dot + 1e-6);
}

static int dot_of(const tui_view *view, size_t first, size_t pixel) {
    return (int)(((double)(pixel - first) + 0.5) / view->pixels_per_dot - 1e-6);
}

void tui_draw_picture(tui_box box, const cli_layout *layout, const void *data, size_t chosen,
                      tui_view *view) {
    if (box.width < 1 || box.height < 1)
        return;
    picture image = expose(layout, data);
    size_t height = layout->shape[0], width = layout->shape[1];
    size_t pixel = chosen / tui_channel_count(layout), x = pixel % width, y = pixel / width;
    double scale = scale_for(box, layout, &view->zoom);
    bool rescaled = scale != view->pixels_per_dot;
    view->pixels_per_dot = scale;
    view->packed = image.packed;
    view->left = scrolled(view->left, x, box.width * scale, width, rescaled);
    view->top = scrolled(view->top, y, 2 * box.height * scale, height, rescaled);

    for (int row = 0; row < box.height && pixel_of(view, view->top, 2 * row) < height; row++) {
        tui_pen pen = tui_row(box, row);
        size_t upper = pixel_of(view, view->top, 2 * row);
        size_t lower = pixel_of(view, view->top, 2 * row + 1);
        for (int column = 0; column < box.width; column++) {
            size_t across = pixel_of(view, view->left, column);
            if (across < width)
                tui_dots(&pen, colour_at(&image, across, upper),
                         colour_at(&image, across, lower < height ? lower : upper));
        }
    }
    tui_pen pen = tui_row(box, dot_of(view, view->top, y) / 2);
    pen.x += dot_of(view, view->left, x);
    tui_cross(&pen, colour_at(&image, x, y));
}

bool tui_pixel_at(const cli_layout *layout, const tui_view *view, int column, int row,
                  size_t *element) {
    size_t x = pixel_of(view, view->left, column), y = pixel_of(view, view->top, 2 * row);
    if (x >= layout->shape[1] || y >= layout->shape[0])
        return false;
    *element = (y * layout->shape[1] + x) * tui_channel_count(layout);
    return true;
}
