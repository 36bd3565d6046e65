/* The new code may be longer, so the fat binary moves to a new segment at the end of the file, and
 * the pointers through which the program registers its bundles follow it. */
#include "object/bundle_replace.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/bundle.h"
#include "object/elf_file.h"
#include "object/hsa_elf.h"

enum {
    OBJECT_ALIGNMENT = 4096,
    SEGMENT_ALIGNMENT = 65536, /* the largest page */
    ENTRY_FIELDS = 24,         /* offset, size and the label's length come before a label */
    WRAPPER_BYTES = 24,
    WRAPPER_POINTER = 8
};

typedef struct surgery {
    const char *name;
    const lw_bytes *host;
    const lw_program *program;
    lw_report *report;
    lw_elf_file file;
    const lw_elf_section *fat;

    unsigned matches;
    const uint8_t *entry, *old_object; /* NULL unless they are in the section, uncompressed */
    size_t old_size;
    LW_LIST(size_t) pointers; /* where the file holds addresses of bundles */
} surgery;

static bool has_kernel(const lw_program *program, const char *name) {
    for (size_t i = 0; i < program->kernels.count; i++)
        if (strcmp(program->kernels.items[i].name, name) == 0)
            return true;
    return false;
}

/* The host finds its kernels by name, so none may go missing. */
static bool can_replace(const lw_program *ours, const uint8_t *bytes, size_t size) {
    lw_program *old = lw_program_create("");
    const char *chip = lw_hsa_chip_name(bytes, size, &old->arena);
    lw_report *ignored = lw_report_create();
    old->target = ours->target;
    bool fits = chip && strcmp(chip, ours->target.chip->name) == 0 &&
                lw_hsa_read(old, bytes, size, ignored) == LW_OK && old->kernels.count;
    for (size_t i = 0; fits && i < old->kernels.count; i++)
        fits = has_kernel(ours, old->kernels.items[i].name);
    lw_report_destroy(ignored);
    lw_program_destroy(old);
    return fits;
}

static void consider(void *context, lw_span label, const uint8_t *bytes, size_t size) {
    surgery *s = context;
    if (!can_replace(s->program, bytes, size))
        return;
    s->matches++;
    if ((uintptr_t)label.start - (uintptr_t)s->fat->bytes < s->fat->header.sh_size) {
        s->entry = (const uint8_t *)label.start - ENTRY_FIELDS;
        s->old_object = bytes;
        s->old_size = size;
    }
}

static const lw_elf_section *find_section(const surgery *s, const char *name) {
    for (size_t i = 0; i < s->file.sections.count; i++) {
        const lw_elf_section *section = &s->file.sections.items[i];
        if (section->bytes && strcmp(section->name, name) == 0)
            return section;
    }
    return NULL;
}

static void note_pointer(surgery *s, const lw_elf_section *section, size_t offset) {
    if (lw_load64(section->bytes + offset) - s->fat->header.sh_addr < s->fat->header.sh_size)
        LW_PUSH(s->pointers, section->header.sh_offset + offset);
}

/* A pointer is in its wrapper, in the relocation that fills it, or in both. */
static void find_pointers(surgery *s, const lw_elf_section *wrappers) {
    size_t size = wrappers->header.sh_size;
    for (size_t at = 0; at + WRAPPER_BYTES <= size; at += WRAPPER_BYTES)
        note_pointer(s, wrappers, at + WRAPPER_POINTER);
    const lw_elf_section *table = find_section(s, ".rela.dyn");
    for (size_t at = 0; table && at + sizeof(Elf64_Rela) <= table->header.sh_size;
         at += sizeof(Elf64_Rela))
        if (lw_load64(table->bytes + at) - wrappers->header.sh_addr < size)
            note_pointer(s, table, at + offsetof(Elf64_Rela, r_addend));
}

static lw_status refuse(const surgery *s, lw_status status, const char *why) {
    return lw_report_fail(s->report, status, s->name, "%s", why);
}

static lw_status find_old_object(surgery *s) {
    const lw_elf_section *wrappers = find_section(s, ".hipFatBinSegment");
    s->fat = find_section(s, ".hip_fatbin");
    if (s->fat && wrappers)
        find_pointers(s, wrappers);
    if (!s->fat || !s->pointers.count || s->file.header.e_type == ET_REL)
        return refuse(s, LW_USAGE_ERROR, "it is not a linked HIP program or library");
    const char *problem = lw_bundle_visit(s->fat->bytes, s->fat->header.sh_size, consider, s);
    if (problem)
        return refuse(s, LW_USAGE_ERROR, problem);
    if (s->matches != 1) {
        lw_report_fail(s->report, LW_USAGE_ERROR, s->name,
                       "%s of its code objects for %s has all its kernels in `%s`",
                       s->matches ? "more than one" : "none", s->program->target.chip->name,
                       s->program->name);
        lw_report_fix(s->report, lw_report_last(s->report), "start from `lanewise dis %s`",
                      s->name);
        return LW_USAGE_ERROR;
    }
    return s->entry ? LW_OK : refuse(s, LW_UNSUPPORTED, "a compressed bundle cannot be changed");
}

/* Takes the header that an earlier replacement made, or else a note's, which loaders do not need.
 * It must follow those of the other segments. Returns its offset in the file, or 0. */
static size_t find_spare_header(const surgery *s, uint64_t *free_address) {
    GElf_Ehdr file = s->file.header;
    if (file.e_ident[EI_CLASS] != ELFCLASS64 || file.e_ident[EI_DATA] != ELFDATA2LSB ||
        file.e_phentsize != sizeof(Elf64_Phdr) || file.e_phoff > s->host->size ||
        file.e_phnum > (s->host->size - file.e_phoff) / sizeof(Elf64_Phdr))
        return 0;
    size_t spare = 0;
    for (size_t i = 0; i < file.e_phnum; i++) {
        size_t at = file.e_phoff + i * sizeof(Elf64_Phdr);
        Elf64_Phdr header;
        memcpy(&header, s->host->data + at, sizeof header);
        if (header.p_type == PT_LOAD) {
            *free_address = lw_align_up(header.p_vaddr + header.p_memsz, SEGMENT_ALIGNMENT);
            spare =
                header.p_vaddr == s->fat->header.sh_addr && header.p_memsz == s->fat->header.sh_size
                    ? at
                    : 0;
        } else if (header.p_type == PT_NOTE && !spare) {
            spare = at;
        }
    }
    return spare;
}

/* Where, in the section, the bundle after this one starts. */
static size_t next_bundle(const surgery *s, size_t bundle) {
    size_t next = s->fat->header.sh_size;
    for (size_t i = 0; i < s->pointers.count; i++) {
        size_t start = lw_load64(s->host->data + s->pointers.items[i]) - s->fat->header.sh_addr;
        if (start > bundle)
            next = LW_MIN(next, start);
    }
    return next;
}

/* Appends the section, with the object after its bundle. Later bundles move by what is returned. */
static size_t append_section(const surgery *s, size_t bundle, const lw_bytes *object,
                             lw_bytes *out) {
    const uint8_t *old = s->fat->bytes;
    size_t start = out->size, cut = next_bundle(s, bundle);
    size_t place = lw_align_up(cut, OBJECT_ALIGNMENT);
    size_t growth = lw_align_up(place - cut + object->size, OBJECT_ALIGNMENT);
    lw_bytes_append(out, old, cut);
    lw_bytes_fill(out, 0, growth);
    lw_bytes_append(out, old + cut, s->fat->header.sh_size - cut);
    uint8_t *moved = out->data + start;
    memset(moved + (s->old_object - old), 0, s->old_size);
    memcpy(moved + place, object->data, object->size);
    lw_store64(moved + (s->entry - old), place - bundle);
    lw_store64(moved + (s->entry - old) + 8, object->size);
    return growth;
}

static lw_status operate(const surgery *s, const lw_bytes *object, lw_bytes *out) {
    uint64_t address = 0;
    size_t spare = find_spare_header(s, &address);
    if (!spare)
        return refuse(s, LW_UNSUPPORTED, "it has no program header to spare for the new code");
    size_t bundle = (size_t)(s->old_object - s->fat->bytes) - lw_load64(s->entry);
    lw_bytes_append(out, s->host->data, s->host->size);
    lw_bytes_fill(out, 0, lw_align_up(out->size, SEGMENT_ALIGNMENT) - out->size);
    Elf64_Shdr section = s->fat->header;
    section.sh_offset = out->size;
    section.sh_addr = address;
    size_t growth = append_section(s, bundle, object, out);
    section.sh_size += growth;
    for (size_t i = 0; i < s->pointers.count; i++) {
        uint8_t *pointer = out->data + s->pointers.items[i];
        uint64_t start = lw_load64(pointer) - s->fat->header.sh_addr;
        lw_store64(pointer, address + start + (start > bundle ? growth : 0));
    }
    Elf64_Phdr segment = {PT_LOAD,           PF_R,
                          section.sh_offset, address,
                          address,           section.sh_size,
                          section.sh_size,   SEGMENT_ALIGNMENT};
    memcpy(out->data + spare, &segment, sizeof segment);
    size_t index = (size_t)(s->fat - s->file.sections.items);
    memcpy(out->data + s->file.header.e_shoff + index * sizeof section, &section, sizeof section);
    return LW_OK;
}

lw_status lw_bundle_replace(const char *name, const lw_bytes *host, const lw_program *program,
                            const lw_bytes *object, lw_report *report, lw_bytes *out) {
    surgery s = {.name = name, .host = host, .program = program, .report = report};
    const char *problem = lw_is_elf(host->data, host->size)
                              ? lw_elf_open(&s.file, host->data, host->size)
                              : "it is not a linked HIP program or library";
    lw_status status = problem ? refuse(&s, LW_USAGE_ERROR, problem) : find_old_object(&s);
    if (status == LW_OK)
        status = operate(&s, object, out);
    lw_elf_close(&s.file);
    LW_LIST_FREE(s.pointers);
    return status;
}
