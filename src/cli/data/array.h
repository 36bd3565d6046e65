/* Typed, shaped data: its elements as text, and the whole of it as NumPy prints it. */
#ifndef LW_CLI_DATA_ARRAY_H
#define LW_CLI_DATA_ARRAY_H

#include "base/bytes.h"
#include "base/span.h"

enum { CLI_MAX_RANK = 32 };

/* In row-major order. */
typedef struct cli_layout {
    lw_type type;
    size_t rank, shape[CLI_MAX_RANK];
    size_t count; /* of elements */
} cli_layout;

/* One element, with no dimensions. */
cli_layout cli_scalar_layout(lw_type type);
/* False if there are too many dimensions, or more bytes than an address can count. */
bool cli_add_dimension(cli_layout *layout, uint64_t length);
size_t cli_layout_size(const cli_layout *layout);

typedef struct cli_short_text {
    char text[128];
} cli_short_text;

/* Such as "f32[480,640]". */
cli_short_text cli_layout_text(const cli_layout *layout);
/* Such as "[2,17]". */
cli_short_text cli_index_text(const cli_layout *layout, size_t index);

bool cli_is_float(lw_type type);
bool cli_is_signed(lw_type type);

/* An element is held in the low bits of a uint64_t. */
uint64_t cli_element(lw_type type, const void *data, size_t index);
uint64_t cli_element_from_double(lw_type float_type, double value);
double cli_element_value(lw_type type, uint64_t element);
/* A float gets the fewest digits that read back as the same value. */
cli_short_text cli_element_text(lw_type type, uint64_t element);
/* Returns NULL, or why the text is no value of the type, such as "is out of range". */
const char *cli_parse_element(lw_type type, lw_span text, uint64_t *element);

/* Beyond 1000 elements, only the ends of each dimension are shown. */
void cli_print_array(const cli_layout *layout, const void *data, lw_bytes *out);

#endif
