/* Whole files. Each call returns 0, or the errno that says why not. */
#ifndef LW_BASE_FILE_H
#define LW_BASE_FILE_H

#include <stdio.h>

#include "lanewise.h"

/* Appends the file to `out`; EFBIG if it holds more than `limit` bytes. */
int lw_read_file(const char *path, size_t limit, lw_bytes *out);
int lw_read_stream(FILE *stream, size_t limit, lw_bytes *out);
/* For a path that a file names: a device or a pipe, which might never end, is refused. */
int lw_read_regular_file(const char *path, size_t limit, lw_bytes *out);

#endif
