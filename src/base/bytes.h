/* Building bytes and text in an lw_bytes. */
#ifndef LW_BASE_BYTES_H
#define LW_BASE_BYTES_H

#include <string.h>

#include "base/memory.h"
#include "lanewise.h"

/* Makes room for `extra` more bytes and the closing zero. */
void lw_bytes_reserve(lw_bytes *bytes, size_t extra);

static inline void lw_bytes_append(lw_bytes *bytes, const void *data, size_t size) {
    if (!bytes->data || bytes->capacity - bytes->size <= size)
        lw_bytes_reserve(bytes, size);
    if (size)
        memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = 0;
}

static inline void lw_bytes_puts(lw_bytes *bytes, const char *text) {
    lw_bytes_append(bytes, text, strlen(text));
}

static inline void lw_bytes_putc(lw_bytes *bytes, char character) {
    lw_bytes_append(bytes, &character, 1);
}

static inline const char *lw_bytes_text(const lw_bytes *bytes) {
    return bytes->data ? (const char *)bytes->data : "";
}

void lw_bytes_fill(lw_bytes *bytes, uint8_t value, size_t count);
void lw_bytes_truncate(lw_bytes *bytes, size_t size);
LW_PRINTF(2) void lw_bytes_printf(lw_bytes *bytes, const char *format, ...);
void lw_bytes_vprintf(lw_bytes *bytes, const char *format, va_list arguments);

#endif
