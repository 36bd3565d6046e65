#include "cli/data/files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/bits.h"

/* A pipe's size is only known at its end, and /dev/zero has none. */
#define LARGEST_PIPED ((uint64_t)4 << 30)

static void reverse_each(uint8_t *elements, size_t count, size_t size) {
    for (uint8_t *element = elements; count--; element += size) {
        uint64_t value = 0;
        memcpy(&value, element, size);
        value = __builtin_bswap64(value);
        memcpy(element, (uint8_t *)&value + sizeof value - size, size);
    }
}

static size_t row_major_index(const cli_layout *layout, size_t column_major_index) {
    size_t index = 0;
    for (size_t axis = 0; axis < layout->rank; axis++) {
        index = index * layout->shape[axis] + column_major_index % layout->shape[axis];
        column_major_index /= layout->shape[axis];
    }
    return index;
}

lw_status cli_read_elements(const cli_array_file *file, const cli_layout *layout,
                            cli_stored_order order, cli_sink *sink, lw_report *report) {
    lw_status status = sink->begin(sink, layout, report);
    size_t size = lw_type_size(layout->type);
    uint8_t piece[CLI_PIECE_SIZE];
    for (size_t first = 0; status == LW_OK && first < layout->count; first += sizeof piece / size) {
        size_t count = LW_MIN(sizeof piece / size, layout->count - first);
        if (fread(piece, size, count, file->stream) != count)
            return lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot read `%s`: %s", file->path,
                                  ferror(file->stream) ? strerror(errno) : "it ends early");
        if (order.big_endian)
            reverse_each(piece, count, size);
        if (order.column_major)
            for (size_t i = 0; i < count; i++)
                sink->put(sink, row_major_index(layout, first + i), piece + i * size, 1);
        else
            sink->put(sink, first, piece, count);
    }
    return status;
}

static void warn_of_other_format(const char *path, lw_report *report) {
    static const char *const endings[] = {".npz", ".csv", ".tsv", ".json", ".jpg", ".jpeg", ".pt"};
    for (size_t i = 0; i < LW_COUNT(endings); i++) {
        if (!cli_has_ending(path, endings[i]))
            continue;
        lw_report_add(report, LW_WARNING, NULL, NULL, "`%s` is taken as raw bytes, not as %s", path,
                      endings[i]);
        cli_fix(report, "use a .npy or .png file, or end the name in .bin if bytes are meant");
    }
}

static lw_status read_raw(const cli_array_file *file, cli_sink *sink, lw_report *report) {
    warn_of_other_format(file->path, report);
    bool typed = sink->preferred && file->size % lw_type_size(sink->preferred) == 0;
    cli_layout layout = cli_scalar_layout(typed ? sink->preferred : LW_TYPE_U8);
    cli_add_dimension(&layout, file->size / lw_type_size(layout.type));
    return cli_read_elements(file, &layout, (cli_stored_order){0}, sink, report);
}

/* Replaces the stream by a temporary file with the same contents. Returns an errno, or 0. */
static int spool(cli_array_file *file) {
    FILE *copy = tmpfile();
    if (!copy)
        return errno;
    int error = 0;
    uint8_t piece[CLI_PIECE_SIZE];
    for (size_t got = sizeof piece; got == sizeof piece && !error;) {
        got = fread(piece, 1, sizeof piece, file->stream);
        file->size += got;
        if (ferror(file->stream) || fwrite(piece, 1, got, copy) != got)
            error = errno;
        else if (file->size > LARGEST_PIPED)
            error = EFBIG;
    }
    fclose(file->stream);
    file->stream = copy;
    return error || fseek(copy, 0, SEEK_SET) == 0 ? error : errno;
}

static int open_file(cli_array_file *file) {
    struct stat status;
    file->stream = fopen(strcmp(file->path, "-") == 0 ? "/dev/stdin" : file->path, "rb");
    if (!file->stream || fstat(fileno(file->stream), &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return spool(file);
    file->size = (uint64_t)status.st_size;
    return 0;
}

lw_status cli_read_array(const char *path, cli_sink *sink, lw_report *report) {
    cli_array_file file = {.path = path};
    int error = open_file(&file);
    lw_status status = LW_OK;
    if (error)
        status = lw_report_fail(report, LW_USAGE_ERROR, NULL, "cannot read `%s`: %s", path,
                                strerror(error));
    else if (cli_has_ending(path, ".npy"))
        status = cli_read_npy(&file, sink, report);
    else if (cli_has_ending(path, ".png"))
        status = cli_read_png(&file, sink, report);
    else
        status = read_raw(&file, sink, report);
    if (file.stream)
        fclose(file.stream);
    return status;
}

lw_status cli_check_array_path(const char *path, const cli_layout *layout, lw_report *report) {
    if (cli_has_ending(path, ".png") && cli_check_png_layout(path, layout, report) != LW_OK)
        return LW_USAGE_ERROR;
    warn_of_other_format(path, report);
    return cli_check_output(path, report);
}

lw_status cli_write_array(const char *path, const cli_layout *layout, const void *data,
                          lw_report *report) {
    cli_output output;
    lw_status status = cli_output_open(path, report, &output);
    if (status != LW_OK)
        return status;
    if (cli_has_ending(path, ".npy"))
        cli_write_npy_header(&output, layout);
    if (cli_has_ending(path, ".png"))
        status = cli_write_png(&output, layout, data, report);
    else
        cli_output_write(&output, data, cli_layout_size(layout));
    return cli_output_close(&output, status, report);
}
