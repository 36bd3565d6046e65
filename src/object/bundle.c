#include "object/bundle.h"

#include <zlib.h>
#include <zstd.h>

#include "base/bits.h"
#include "object/elf_file.h"

#define PLAIN_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define PACKAGE_MAGIC "\x10\xff\x10\xad" /* what clang's offload packager writes */
#define CUT_SHORT "an offload bundle is cut short"

enum { METHOD_ZLIB, METHOD_ZSTD };
#define LARGEST_BUNDLE (UINT64_C(1) << 34)

typedef struct visitor {
    lw_bundle_visitor *visit;
    void *context;
} visitor;

/* Reads fields in order. Past the end they are zero, and `overrun` is set. */
typedef struct cursor {
    const uint8_t *bytes;
    size_t size, at;
    bool overrun;
} cursor;

static const uint8_t *stretch(cursor *c, uint64_t offset, uint64_t size) {
    c->overrun |= offset > c->size || size > c->size - offset;
    return c->overrun ? NULL : c->bytes + offset;
}

static const uint8_t *take(cursor *c, uint64_t size) {
    const uint8_t *bytes = stretch(c, c->at, size);
    c->at += bytes ? size : 0;
    return bytes;
}

static uint64_t take_number(cursor *c, size_t size) {
    uint64_t value = 0;
    const uint8_t *bytes = take(c, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

static bool take_magic(cursor *c, const char *magic) {
    size_t length = strlen(magic);
    return c->size >= length && memcmp(c->bytes, magic, length) == 0 && take(c, length);
}

static void offer(const visitor *v, lw_span label, const uint8_t *bytes, size_t size) {
    if (size && !lw_span_starts_with(label, "host-"))
        v->visit(v->context, label, bytes, size);
}

/* Each read_ function starts after the magic, and leaves the cursor at the bundle's end. */
static const char *read_plain(cursor *c, const visitor *v) {
    uint64_t end = 0;
    for (uint64_t count = take_number(c, 8); count; count--) {
        uint64_t offset = take_number(c, 8), size = take_number(c, 8), length = take_number(c, 8);
        const char *label = (const char *)take(c, length);
        const uint8_t *bytes = stretch(c, offset, size);
        if (!label || !bytes)
            return CUT_SHORT;
        offer(v, (lw_span){label, label + length}, bytes, size);
        end = LW_MAX(end, offset + size);
    }
    c->at = LW_MAX(c->at, end);
    return c->overrun ? CUT_SHORT : NULL;
}

/* Returns how much of the input was used, or 0 unless exactly `size` bytes came of it. */
static size_t expand(uint64_t method, const uint8_t *input, size_t available, uint8_t *out,
                     size_t size) {
    if (method == METHOD_ZLIB) {
        uLongf made = size;
        uLong used = available;
        return uncompress2(out, &made, input, &used) == Z_OK && made == size ? used : 0;
    }
    size_t used = ZSTD_findFrameCompressedSize(input, available);
    return !ZSTD_isError(used) && ZSTD_decompress(out, size, input, used) == size ? used : 0;
}

static const char *read_compressed(cursor *c, const visitor *v) {
    uint64_t version = take_number(c, 2), method = take_number(c, 2);
    size_t width = version >= 3 ? 8 : 4;
    take(c, version >= 2 ? width : 0); /* the bundle's size, which the stream also tells */
    uint64_t size = take_number(c, width);
    if (!take(c, 8)) /* a hash */
        return CUT_SHORT;
    if (version < 1 || version > 3 || method > METHOD_ZSTD)
        return "a compressed bundle has an unknown version or method";
    uint8_t *plain = size && size <= LARGEST_BUNDLE ? malloc(size) : NULL;
    if (!plain)
        return "a compressed bundle claims an impossible size";
    size_t used = expand(method, c->bytes + c->at, c->size - c->at, plain, size);
    cursor inner = {.bytes = plain, .size = size};
    const char *problem = used && take_magic(&inner, PLAIN_MAGIC)
                              ? read_plain(&inner, v)
                              : "a compressed bundle cannot be expanded";
    free(plain);
    c->at += used;
    return problem;
}

static const char *read_package(cursor *c, const visitor *v) {
    enum { IMAGE_FIELDS = 24 }; /* where an entry gives its image's offset and size */
    take(c, 4);                 /* the version */
    uint64_t total = take_number(c, 8), entry = take_number(c, 8);
    if (!stretch(c, 0, total) || !stretch(c, entry, IMAGE_FIELDS) || total < c->at)
        return CUT_SHORT;
    c->at = entry + IMAGE_FIELDS;
    uint64_t offset = take_number(c, 8), size = take_number(c, 8);
    const uint8_t *bytes = stretch(c, offset, size);
    if (!bytes)
        return CUT_SHORT;
    offer(v, lw_span_of(""), bytes, size);
    c->at = total;
    return NULL;
}

/* A linker joins the bundles of a program's source files, with zeros between them. */
static const char *read_bundles(const uint8_t *bytes, size_t size, const visitor *v) {
    const char *problem = NULL;
    for (size_t at = 0; at < size && !problem;) {
        cursor c = {.bytes = bytes + at, .size = size - at};
        if (take_magic(&c, PLAIN_MAGIC))
            problem = read_plain(&c, v);
        else if (take_magic(&c, COMPRESSED_MAGIC))
            problem = read_compressed(&c, v);
        else if (take_magic(&c, PACKAGE_MAGIC))
            problem = read_package(&c, v);
        else
            c.at = 1;
        at += c.at;
    }
    return problem;
}

static const char *read_host(const void *bytes, size_t size, const visitor *v) {
    lw_elf_file file;
    const char *problem = lw_elf_open(&file, bytes, size);
    for (size_t i = 0; i < file.sections.count && !problem; i++) {
        const lw_elf_section *section = &file.sections.items[i];
        lw_span name = lw_span_of(section->name);
        if (!section->bytes)
            continue;
        if (lw_span_is(name, ".hip_fatbin") || lw_span_is(name, ".llvm.offloading"))
            problem = read_bundles(section->bytes, section->header.sh_size, v);
        else if (lw_span_starts_with(name, PLAIN_MAGIC))
            offer(v, lw_span_of(name.start + strlen(PLAIN_MAGIC)), section->bytes,
                  section->header.sh_size);
    }
    lw_elf_close(&file);
    return problem;
}

bool lw_is_bundle(const void *bytes, size_t size) {
    cursor c = {.bytes = bytes, .size = size};
    /* Source text could start with these four letters, but not with a version after them. */
    return take_magic(&c, PLAIN_MAGIC) || take_magic(&c, PACKAGE_MAGIC) ||
           (take_magic(&c, COMPRESSED_MAGIC) && take_number(&c, 2) < 256);
}

const char *lw_bundle_visit(const void *bytes, size_t size, lw_bundle_visitor *visit,
                            void *context) {
    visitor v = {visit, context};
    return lw_is_elf(bytes, size) ? read_host(bytes, size, &v) : read_bundles(bytes, size, &v);
}
