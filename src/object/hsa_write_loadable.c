/* Writing a code object that a driver can load. The layout is ld.lld's, which every loader is
 * known to take, and with which a disassembled object assembles to the same addresses again. */
#include "base/bits.h"
#include "base/report.h"
#include "object/elf_dynamic.h"
#include "object/hsa_elf.h"
#include "object/link.h"

enum { PAGE = 4096 };

/* Sections in the order of the file. */
typedef enum rank {
    NOTES,
    DYNAMIC_SYMBOLS,
    GNU_HASH,
    HASH,
    DYNAMIC_STRINGS,
    RELOCATIONS,
    CONSTANTS,
    CODE,
    POINTERS, /* constant, once the loader has relocated them */
    DYNAMIC,
    GOT,
    DATA,
    ZEROS,
    NOT_LOADED,
    LEFT_OUT
} rank;

/* Sections with the same answer share a segment. */
static rank first_of_segment(rank of) {
    return of >= DATA ? DATA : of >= POINTERS ? POINTERS : of == CODE ? CODE : NOTES;
}

static rank rank_of(const lw_section *section) {
    lw_span name = lw_span_of(section->name);
    if (!(section->flags & LW_SECTION_LOADED))
        return (section->flags & SHF_EXCLUDE) || lw_span_is(name, ".note.GNU-stack") ? LEFT_OUT
                                                                                     : NOT_LOADED;
    switch (section->type) {
    case SHT_NOTE: return NOTES;
    case SHT_DYNSYM: return DYNAMIC_SYMBOLS;
    case SHT_GNU_HASH: return GNU_HASH;
    case SHT_HASH: return HASH;
    case SHT_STRTAB: return DYNAMIC_STRINGS;
    case SHT_RELA: return section->bytes.size ? RELOCATIONS : LEFT_OUT;
    case SHT_DYNAMIC: return DYNAMIC;
    case SHT_INIT_ARRAY:
    case SHT_FINI_ARRAY: return POINTERS;
    default: break;
    }
    if (section->flags & LW_SECTION_CODE)
        return CODE;
    if (!(section->flags & LW_SECTION_WRITE))
        return CONSTANTS;
    if (section->type == LW_SECTION_ZEROS)
        return ZEROS;
    if (lw_span_is(name, ".got"))
        return GOT;
    return lw_span_starts_with(name, ".data.rel.ro") ? POINTERS : DATA;
}

/* Returns the number of program headers. */
static size_t list_sections(lw_elf_draft *draft) {
    size_t headers = 4; /* for themselves, the dynamic table, what it protects, and the stack */
    rank segment = LEFT_OUT;
    for (rank wanted = NOTES; wanted < LEFT_OUT; wanted++) {
        for (uint32_t i = 0; i < draft->program->sections.count; i++) {
            if (rank_of(lw_elf_section_at(draft, i)) != wanted)
                continue;
            lw_elf_list(draft, i);
            headers += wanted == NOTES;
            headers += wanted != NOT_LOADED && first_of_segment(wanted) != segment;
            segment = first_of_segment(wanted);
        }
    }
    return headers;
}

/* A segment starts on a page of its own, but needs no gap before it in the file. */
static void start_segment(lw_elf_draft *draft, const lw_section *first) {
    Elf64_Phdr last = LW_LAST(draft->segments);
    uint64_t end = last.p_vaddr + last.p_memsz, file_end = last.p_offset + last.p_filesz;
    uint64_t address = lw_align_up(lw_align_up(end, PAGE) + end % PAGE, first->alignment);
    LW_PUSH(draft->segments, (Elf64_Phdr){PT_LOAD, PF_R, file_end + (address - file_end) % PAGE,
                                          address, address, 0, 0, PAGE});
}

static bool extend_segment(lw_elf_draft *draft, uint32_t index) {
    Elf64_Phdr *segment = &LW_LAST(draft->segments);
    lw_section *section = lw_elf_section_at(draft, index);
    section->address = lw_align_up(segment->p_vaddr + segment->p_memsz, section->alignment);
    uint64_t within = section->address - segment->p_vaddr;
    segment->p_memsz = within + lw_section_size(section);
    if (rank_of(section) == ZEROS)
        within = segment->p_filesz;
    else
        segment->p_filesz = segment->p_memsz;
    draft->slots.items[index].offset = segment->p_offset + within;
    segment->p_flags |= (section->flags & LW_SECTION_WRITE ? PF_W : 0U) |
                        (section->flags & LW_SECTION_CODE ? PF_X : 0U);
    return LW_MAX(section->address, lw_section_size(section)) <= LW_LARGEST_IMAGE &&
           segment->p_vaddr + segment->p_memsz <= LW_LARGEST_IMAGE;
}

static void add_header_for(lw_elf_draft *draft, uint32_t type, uint32_t flags, uint32_t index) {
    const lw_section *section = lw_elf_section_at(draft, index);
    LW_PUSH(draft->segments, (Elf64_Phdr){type, flags, draft->slots.items[index].offset,
                                          section->address, section->address, section->bytes.size,
                                          section->bytes.size, section->alignment});
}

static bool lay_out(lw_elf_draft *draft, uint32_t dynamic) {
    uint64_t start = sizeof(Elf64_Ehdr), size = list_sections(draft) * sizeof(Elf64_Phdr);
    LW_PUSH(draft->segments, (Elf64_Phdr){PT_PHDR, PF_R, start, start, start, size, size, 8});
    LW_PUSH(draft->segments,
            (Elf64_Phdr){PT_LOAD, PF_R, 0, 0, 0, start + size, start + size, PAGE});
    Elf64_Phdr protected = {0};
    rank segment = NOTES;
    for (size_t i = 0; i < draft->order.count; i++) {
        const lw_section *section = lw_elf_section_at(draft, draft->order.items[i]);
        if (rank_of(section) == NOT_LOADED)
            break;
        if (first_of_segment(rank_of(section)) != segment)
            start_segment(draft, section);
        segment = first_of_segment(rank_of(section));
        if (!extend_segment(draft, draft->order.items[i]))
            return false;
        if (segment == POINTERS)
            protected = LW_LAST(draft->segments);
    }
    add_header_for(draft, PT_DYNAMIC, PF_R | PF_W, dynamic);
    protected.p_type = PT_GNU_RELRO;
    protected.p_flags = PF_R;
    protected.p_align = 1;
    LW_PUSH(draft->segments, protected);
    LW_PUSH(draft->segments, (Elf64_Phdr){.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W});
    for (size_t i = 0; rank_of(lw_elf_section_at(draft, draft->order.items[i])) == NOTES; i++)
        add_header_for(draft, PT_NOTE, PF_R, draft->order.items[i]);
    return true;
}

static void relocate(const lw_program *program) {
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        for (size_t i = 0; i < section->relocations.count; i++)
            if (!lw_elf_is_dynamic(program, section, &section->relocations.items[i]))
                lw_relocate(program, section, &section->relocations.items[i], 0,
                            section->bytes.data);
    }
}

static lw_status write_file(lw_elf_draft *draft, lw_elf_dynamic *tables, lw_report *report,
                            lw_bytes *out) {
    lw_program *program = draft->program;
    lw_elf_dynamic_fill(tables, draft);
    if (!lay_out(draft, tables->dynamic))
        return lw_report_too_large(program, report);
    lw_status status = lw_program_check_references(program, true, report);
    if (status != LW_OK)
        return status;
    lw_elf_dynamic_fill(tables, draft);
    relocate(program);
    uint32_t *numbers = lw_allocate(program->symbols.count + 1, sizeof *numbers);
    lw_elf_add_symbols(draft, numbers);
    free(numbers);
    return lw_elf_finish(draft, report, out);
}

lw_status lw_hsa_write_loadable(const lw_program *program, lw_report *report, lw_bytes *out) {
    lw_elf_draft draft;
    lw_elf_dynamic tables;
    lw_elf_begin(&draft, program, true);
    lw_elf_dynamic_begin(&tables, &draft);
    lw_status status = write_file(&draft, &tables, report, out);
    lw_elf_dynamic_free(&tables);
    lw_elf_discard(&draft);
    return status;
}
