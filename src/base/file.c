#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/bytes.h"

enum { PIECE = 64 * 1024 };

int lw_read_stream(FILE *stream, size_t limit, lw_bytes *out) {
    size_t start = out->size;
    for (;;) {
        lw_bytes_reserve(out, PIECE);
        size_t got = fread(out->data + out->size, 1, PIECE, stream);
        int error = ferror(stream) ? errno : 0;
        out->size += got;
        lw_bytes_reserve(out, 0);
        if (out->size - start > limit)
            return EFBIG;
        if (got < PIECE || error)
            return error;
    }
}

int lw_read_file(const char *path, size_t limit, lw_bytes *out) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return errno;
    int error = lw_read_stream(stream, limit, out);
    fclose(stream);
    return error;
}

int lw_read_regular_file(const char *path, size_t limit, lw_bytes *out) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return (uint64_t)status.st_size > limit ? EFBIG : lw_read_file(path, limit, out);
}
