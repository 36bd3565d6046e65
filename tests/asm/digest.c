#include "asm/digest.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/span.h"
#include "support/support.h"

typedef struct digest {
    Elf *elf;
    bool debug_sections;
    lw_arena arena;
    LW_LIST(const char *) lines;
} digest;

static GElf_Shdr header_of(const digest *d, size_t section) {
    GElf_Shdr header;
    assert_non_null(gelf_getshdr(elf_getscn(d->elf, section), &header));
    return header;
}

static Elf_Data *data_of(const digest *d, size_t section) {
    return elf_getdata(elf_getscn(d->elf, section), NULL);
}

static const char *section_name(const digest *d, size_t section) {
    if (section == SHN_UNDEF || section >= SHN_LORESERVE)
        return section == SHN_UNDEF ? "undefined" : section == SHN_ABS ? "absolute" : "common";
    size_t names = 0;
    assert_int_equal(elf_getshdrstrndx(d->elf, &names), 0);
    return elf_strptr(d->elf, names, header_of(d, section).sh_name);
}

static bool matters(const digest *d, size_t section) {
    lw_span name = lw_span_of(section_name(d, section));
    if (lw_span_starts_with(name, ".debug_"))
        return d->debug_sections && !lw_span_starts_with(name, ".debug_line") &&
               !lw_span_is(name, ".debug_frame");
    uint32_t type = header_of(d, section).sh_type;
    return type == SHT_PROGBITS || type == SHT_NOBITS || type == SHT_NOTE;
}

static void add_contents(digest *d, size_t section) {
    GElf_Shdr header = header_of(d, section);
    const char *name = section_name(d, section);
    LW_PUSH(d->lines, lw_arena_printf(&d->arena,
                                      "section %s: type %u, flags %" PRIx64 ", size %" PRIu64
                                      ", alignment %" PRIu64 ", entries of %" PRIu64,
                                      name, header.sh_type, header.sh_flags, header.sh_size,
                                      header.sh_addralign, header.sh_entsize));
    const uint8_t *bytes = header.sh_size ? data_of(d, section)->d_buf : NULL;
    for (size_t row = 0; bytes && row < header.sh_size; row += 16) {
        lw_bytes hex = {0};
        for (size_t at = row; at < row + 16 && at < header.sh_size; at++)
            lw_bytes_printf(&hex, at % 4 ? "%02x" : " %02x", bytes[at]);
        LW_PUSH(d->lines,
                lw_arena_printf(&d->arena, "bytes %s+%06zx:%s", name, row, lw_bytes_text(&hex)));
        lw_bytes_free(&hex);
    }
}

/* A local symbol and its section's symbol with an offset are the same target. */
static void add_relocations(digest *d, size_t section) {
    GElf_Shdr header = header_of(d, section);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data_of(d, section), i, &relocation); i++) {
        assert_non_null(
            gelf_getsym(data_of(d, header.sh_link), (int)GELF_R_SYM(relocation.r_info), &symbol));
        bool local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        const char *target =
            local ? section_name(d, symbol.st_shndx)
                  : elf_strptr(d->elf, header_of(d, header.sh_link).sh_link, symbol.st_name);
        LW_PUSH(d->lines,
                lw_arena_printf(&d->arena, "relocation %s+%06" PRIx64 ": type %u, %s%+" PRId64,
                                section_name(d, header.sh_info), relocation.r_offset,
                                (unsigned)GELF_R_TYPE(relocation.r_info), target,
                                relocation.r_addend + (local ? (int64_t)symbol.st_value : 0)));
    }
}

static void add_symbols(digest *d, size_t section) {
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data_of(d, section), i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        const char *name = elf_strptr(d->elf, header_of(d, section).sh_link, symbol.st_name);
        if (type != STT_SECTION && type != STT_FILE)
            LW_PUSH(d->lines,
                    lw_arena_printf(&d->arena,
                                    "symbol %s: %s+%" PRIx64 ", size %" PRIu64
                                    ", info %02x, other %02x",
                                    name, section_name(d, symbol.st_shndx), symbol.st_value,
                                    symbol.st_size, symbol.st_info, symbol.st_other));
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void digest_object(const char *path, bool debug_sections, lw_bytes *out) {
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY);
    assert_true(file >= 0);
    digest d = {.elf = elf_begin(file, ELF_C_READ, NULL), .debug_sections = debug_sections};
    GElf_Ehdr header;
    assert_non_null(gelf_getehdr(d.elf, &header));
    LW_PUSH(d.lines,
            lw_arena_printf(&d.arena, "ABI %u, version %u, flags %x", header.e_ident[EI_OSABI],
                            header.e_ident[EI_ABIVERSION], header.e_flags));
    for (size_t i = 1; i < header.e_shnum; i++) {
        GElf_Shdr section = header_of(&d, i);
        if (section.sh_type == SHT_SYMTAB)
            add_symbols(&d, i);
        else if (section.sh_type == SHT_RELA && matters(&d, section.sh_info))
            add_relocations(&d, i);
        else if (matters(&d, i))
            add_contents(&d, i);
    }
    qsort((void *)d.lines.items, d.lines.count, sizeof *d.lines.items, compare_lines);
    for (size_t i = 0; i < d.lines.count; i++)
        lw_bytes_printf(out, "%s\n", d.lines.items[i]);
    LW_LIST_FREE(d.lines);
    lw_arena_free(&d.arena);
    elf_end(d.elf);
    close(file);
}
