/* NumPy's format: a signature, a version, a length, a Python dictionary, then the elements. */
#include <inttypes.h>

#include "base/bits.h"
#include "cli/data/files.h"
#include "cli/options.h"

#define SIGNATURE "\x93NUMPY"

enum { SIGNATURE_SIZE = sizeof SIGNATURE - 1, HEADER_ALIGNMENT = 64, LONGEST_HEADER = 1 << 20 };

/* The first match counts in each direction. NumPy has no bf16: it is saved as its bits, and the
 * packages that add the type save it as two opaque bytes. */
static const struct {
    const char *code;
    lw_type type;
} codes[] = {
    {"u1", LW_TYPE_U8},   {"u2", LW_TYPE_U16},  {"u4", LW_TYPE_U32}, {"u8", LW_TYPE_U64},
    {"i1", LW_TYPE_I8},   {"i2", LW_TYPE_I16},  {"i4", LW_TYPE_I32}, {"i8", LW_TYPE_I64},
    {"f2", LW_TYPE_F16},  {"f4", LW_TYPE_F32},  {"f8", LW_TYPE_F64}, {"b1", LW_TYPE_U8},
    {"u2", LW_TYPE_BF16}, {"V2", LW_TYPE_BF16},
};

typedef struct npy_header {
    lw_span code;
    cli_layout layout;
    cli_stored_order order;
    bool has_shape, has_order, has_fields;
} npy_header;

static bool scan_string(lw_span *text, lw_span *string) {
    char quote = lw_scan_peek(text);
    if (quote != '\'' && quote != '"')
        return false;
    const char *start = text->start + 1;
    const char *end = memchr(start, quote, (size_t)(text->end - start));
    if (!end)
        return false;
    *string = (lw_span){start, end};
    text->start = end + 1;
    return true;
}

static bool scan_shape(lw_span *text, cli_layout *layout) {
    *layout = cli_scalar_layout(LW_TYPE_UNKNOWN);
    if (!lw_scan_char(text, '('))
        return false;
    while (!lw_scan_char(text, ')')) {
        lw_span digits = {text->start, text->start};
        while (digits.end < text->end && lw_is_digit(*digits.end))
            text->start = ++digits.end;
        uint64_t length = 0;
        if (!cli_parse_unsigned(digits, &length) || !cli_add_dimension(layout, length))
            return false;
        lw_scan_char(text, 'L'); /* Python 2's long integers */
        lw_scan_char(text, ',');
    }
    return true;
}

static bool scan_entry(lw_span *text, npy_header *header) {
    lw_span key;
    if (!scan_string(text, &key) || !lw_scan_char(text, ':'))
        return false;
    if (lw_span_is(key, "descr")) {
        header->has_fields = lw_scan_peek(text) == '[';
        return scan_string(text, &header->code);
    }
    if (lw_span_is(key, "shape")) {
        header->has_shape = true;
        return scan_shape(text, &header->layout);
    }
    lw_span truth = lw_scan_name(text);
    header->order.column_major = lw_span_is(truth, "True");
    header->has_order = header->order.column_major || lw_span_is(truth, "False");
    return lw_span_is(key, "fortran_order") && header->has_order;
}

static bool scan_dictionary(lw_span text, npy_header *header) {
    if (!lw_scan_char(&text, '{'))
        return false;
    while (!lw_scan_char(&text, '}')) {
        if (!scan_entry(&text, header))
            return false;
        lw_scan_char(&text, ',');
    }
    return header->code.start && header->has_shape && header->has_order;
}

static lw_type type_of(lw_span code, lw_type preferred) {
    if (!lw_span_empty(code) && strchr("<>|=", *code.start))
        code.start++;
    lw_type type = LW_TYPE_UNKNOWN;
    for (size_t i = 0; i < LW_COUNT(codes); i++)
        if (lw_span_is(code, codes[i].code) && (!type || codes[i].type == preferred))
            type = codes[i].type;
    return type;
}

static lw_status read_header_text(const cli_array_file *file, lw_bytes *text, lw_report *report) {
    uint8_t start[SIGNATURE_SIZE + 2];
    if (fread(start, sizeof start, 1, file->stream) != 1 ||
        memcmp(start, SIGNATURE, SIGNATURE_SIZE) != 0) {
        lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` is not a .npy file", file->path);
        cli_fix(report, "write it with numpy.save, or end its name in .bin if it is raw bytes");
        return LW_USAGE_ERROR;
    }
    unsigned version = start[SIGNATURE_SIZE];
    if (version < 1 || version > 3)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                              "`%s` is a .npy file of version %u; versions 1 to 3 are supported",
                              file->path, version);
    uint32_t length = 0;
    if (fread(&length, version == 1 ? 2 : 4, 1, file->stream) == 1 && length <= LONGEST_HEADER) {
        lw_bytes_fill(text, 0, length);
        if (fread(text->data, 1, length, file->stream) == length)
            return LW_OK;
    }
    return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` ends inside its header", file->path);
}

static lw_status parse_header(const char *path, lw_span text, lw_type preferred, npy_header *header,
                              lw_report *report) {
    if (!scan_dictionary(text, header) && !header->has_fields)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` has a damaged header", path);
    lw_span code = header->has_fields ? lw_span_of("records") : header->code;
    header->layout.type = type_of(code, preferred);
    header->order.big_endian = lw_span_starts_with(code, ">");
    if (!header->layout.type) {
        lw_report_fail(report, LW_UNSUPPORTED, NULL, "`%s` holds `%.*s`, which is not supported",
                       path, LW_SPAN_ARGS(code));
        cli_fix(report, "save it as plain integers or floats, with astype or view");
        return LW_UNSUPPORTED;
    }
    return LW_OK;
}

lw_status cli_read_npy(const cli_array_file *file, cli_sink *sink, lw_report *report) {
    lw_bytes text = {0};
    npy_header header = {0};
    lw_status status = read_header_text(file, &text, report);
    if (status == LW_OK)
        status = parse_header(file->path, lw_span_of(lw_bytes_text(&text)), sink->preferred,
                              &header, report);
    lw_bytes_free(&text);
    if (status != LW_OK)
        return status;
    uint64_t present = file->size - (uint64_t)ftell(file->stream);
    size_t needed = cli_layout_size(&header.layout);
    if (present < needed)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`%s` is cut short: %s needs %zu bytes, but it has %" PRIu64,
                              file->path, cli_layout_text(&header.layout).text, needed, present);
    if (present > needed)
        lw_report_add(report, LW_WARNING, NULL, NULL,
                      "`%s` has %" PRIu64 " bytes after its array, which are left out", file->path,
                      present - needed);
    return cli_read_elements(file, &header.layout, header.order, sink, report);
}

void cli_write_npy_header(cli_output *output, const cli_layout *layout) {
    size_t code = 0;
    while (codes[code].type != layout->type)
        code++;
    lw_bytes header = {0};
    lw_bytes_append(&header, SIGNATURE "\1\0\0\0", SIGNATURE_SIZE + 4);
    size_t start = header.size;
    lw_bytes_printf(&header, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                    lw_type_size(layout->type) == 1 ? '|' : '<', codes[code].code);
    for (size_t axis = 0; axis < layout->rank; axis++)
        lw_bytes_printf(&header, "%s%zu", axis ? ", " : "", layout->shape[axis]);
    lw_bytes_puts(&header, layout->rank == 1 ? ",), }" : "), }");
    lw_bytes_fill(&header, ' ', lw_align_up(header.size + 1, HEADER_ALIGNMENT) - header.size - 1);
    lw_bytes_putc(&header, '\n');
    uint16_t length = (uint16_t)(header.size - start);
    memcpy(header.data + start - sizeof length, &length, sizeof length);
    cli_output_write(output, header.data, header.size);
    lw_bytes_free(&header);
}
