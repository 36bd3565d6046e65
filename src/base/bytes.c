#include "base/bytes.h"

#include <stdio.h>

void lw_bytes_free(lw_bytes *bytes) {
    free(bytes->data);
    *bytes = (lw_bytes){0};
}

void lw_bytes_reserve(lw_bytes *bytes, size_t extra) {
    bytes->data = lw_list_reserve(bytes->data, &bytes->capacity, bytes->size + extra + 1, 1);
    bytes->data[bytes->size] = 0;
}

void lw_bytes_fill(lw_bytes *bytes, uint8_t value, size_t count) {
    lw_bytes_reserve(bytes, count);
    memset(bytes->data + bytes->size, value, count);
    bytes->size += count;
    bytes->data[bytes->size] = 0;
}

void lw_bytes_truncate(lw_bytes *bytes, size_t size) {
    if (size >= bytes->size)
        return;
    bytes->size = size;
    bytes->data[size] = 0;
}

void lw_bytes_vprintf(lw_bytes *bytes, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0)
        return;
    lw_bytes_reserve(bytes, (size_t)length);
    vsnprintf((char *)bytes->data + bytes->size, (size_t)length + 1, format, arguments);
    bytes->size += (size_t)length;
}

void lw_bytes_printf(lw_bytes *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lw_bytes_vprintf(bytes, format, arguments);
    va_end(arguments);
}
