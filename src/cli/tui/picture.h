/* A buffer drawn as a picture, with two square dots in each cell of the screen. */
#ifndef LW_CLI_TUI_PICTURE_H
#define LW_CLI_TUI_PICTURE_H

#include "cli/data/array.h"
#include "cli/tui/screen.h"

/* Starts from zeros, which fit the whole picture in its box. */
typedef struct tui_view {
    int zoom; /* doublings */
    /* As last drawn: */
    double pixels_per_dot;
    size_t left, top;
    bool packed; /* each element was RGBA */
} tui_view;

/* Rows and columns, of up to four channels. */
bool tui_is_picture(const cli_layout *layout);
size_t tui_channel_count(const cli_layout *layout);

/* Scrolls the view so that it holds the chosen element, which is marked. */
void tui_draw_picture(tui_box box, const cli_layout *layout, const void *data, size_t chosen,
                      tui_view *view);
/* The first element of the pixel at a cell of the box; false beside the picture. */
bool tui_pixel_at(const cli_layout *layout, const tui_view *view, int column, int row,
                  size_t *element);

#endif
