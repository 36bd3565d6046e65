/* Choosing a section, adding bytes to it, and aligning it. */
#include <inttypes.h>

#include "asm/assembler.h"

enum { LARGEST_EXPONENT = 21 };

/* ELF's values, beyond those that a program knows. */
enum { MERGE = 0x10, STRINGS = 0x20, LINK_ORDER = 0x80, GROUP = 0x200, RETAIN = 0x200000 };
enum { INIT_ARRAY = 14, FINI_ARRAY = 15 };
#define EXCLUDE 0x80000000U

typedef struct named_value {
    const char *name;
    uint32_t value;
} named_value;

typedef struct section_kind {
    const char *name; /* also stands for the names that go on with a dot */
    uint32_t type;
    uint64_t flags, entry_size;
} section_kind;

static const section_kind kinds[] = {
    {".text", LW_SECTION_DATA, .flags = LW_SECTION_LOADED | LW_SECTION_CODE},
    {".data", LW_SECTION_DATA, .flags = LW_SECTION_LOADED | LW_SECTION_WRITE},
    {".bss", LW_SECTION_ZEROS, .flags = LW_SECTION_LOADED | LW_SECTION_WRITE},
    {".rodata", LW_SECTION_DATA, .flags = LW_SECTION_LOADED},
    {".init_array", INIT_ARRAY, .flags = LW_SECTION_LOADED | LW_SECTION_WRITE},
    {".fini_array", FINI_ARRAY, .flags = LW_SECTION_LOADED | LW_SECTION_WRITE},
    {".note", LW_SECTION_NOTE, .flags = 0},
    {".comment", LW_SECTION_DATA, MERGE | STRINGS, 1},
};

static section_kind kind_of(lw_span name) {
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i].name);
        if (lw_span_starts_with(name, kinds[i].name) &&
            (lw_span_length(name) == length || name.start[length] == '.'))
            return kinds[i];
    }
    return (section_kind){.type = LW_SECTION_DATA};
}

static uint32_t find_or_add(lw_assembler *as, lw_span name, section_kind kind) {
    const size_t *found = lw_map_find(&as->section_names, name);
    if (found)
        return (uint32_t)*found;
    uint32_t index = lw_program_add_section(
        as->program, lw_arena_text(&as->arena, name.start, lw_span_length(name)), kind.type,
        kind.flags);
    as->program->sections.items[index].entry_size = kind.entry_size;
    lw_map_put(&as->section_names, name, index);
    return index;
}

uint32_t lw_asm_section_named(lw_assembler *as, lw_span name) {
    return find_or_add(as, name, kind_of(name));
}

static bool make_room(lw_assembler *as, uint64_t size) {
    if (size <= LW_MOST_OUTPUT_BYTES - as->output_bytes) {
        as->output_bytes += size;
        return true;
    }
    lw_asm_error(as, (lw_span){0}, "the program would be larger than %d MiB",
                 LW_MOST_OUTPUT_BYTES >> 20);
    return lw_asm_stop(as);
}

bool lw_asm_grow(lw_assembler *as, uint64_t size, uint8_t **bytes) {
    lw_section *section = lw_asm_section(as);
    *bytes = NULL;
    if (section->type == LW_SECTION_ZEROS) {
        if (size > UINT32_MAX - section->zero_size)
            return lw_asm_error(as, (lw_span){0}, "`%s` would reach 4 GiB", section->name);
        section->zero_size += size;
        return true;
    }
    if (!make_room(as, size))
        return false;
    if (size)
        lw_asm_add_row(as);
    lw_bytes_fill(&section->bytes, 0, (size_t)size);
    *bytes = section->bytes.data + section->bytes.size - size;
    return true;
}

bool lw_asm_only_zeros(lw_assembler *as) {
    lw_asm_error(as, (lw_span){0}, "`%s` can hold only zeros", lw_asm_section(as)->name);
    return lw_asm_fix(as, "put data in `.data` or `.rodata`, and instructions in `.text`");
}

bool lw_asm_emit(lw_assembler *as, const void *data, size_t size) {
    lw_section *section = lw_asm_section(as);
    if (section->type == LW_SECTION_ZEROS) {
        for (size_t i = 0; i < size; i++)
            if (((const uint8_t *)data)[i])
                return lw_asm_only_zeros(as);
        return lw_asm_grow(as, size, &(uint8_t *){NULL});
    }
    if (!make_room(as, size))
        return false;
    if (size)
        lw_asm_add_row(as);
    lw_bytes_append(&section->bytes, data, size);
    return true;
}

bool lw_asm_alignment(lw_assembler *as, lw_span *text, bool exponent, uint64_t *out) {
    lw_span before = lw_span_trim(*text);
    int64_t value = 0;
    if (!lw_asm_constant_in(as, text, 0, exponent ? LARGEST_EXPONENT : 1 << LARGEST_EXPONENT,
                            exponent ? "the exponent of an alignment" : "an alignment", &value))
        return false;
    *out = exponent ? UINT64_C(1) << value : (uint64_t)LW_MAX(value, 1);
    if (!(*out & (*out - 1)))
        return true;
    lw_asm_error(as, (lw_span){before.start, text->start}, "an alignment is a power of two");
    return lw_asm_fix(as, "this directive counts bytes; `.p2align` takes an exponent");
}

static uint64_t gap_before(lw_assembler *as, uint64_t alignment) {
    lw_section *section = lw_asm_section(as);
    section->alignment = LW_MAX(section->alignment, alignment);
    return lw_align_up(lw_section_size(section), alignment) - lw_section_size(section);
}

bool lw_asm_align(lw_assembler *as, uint64_t alignment) {
    return lw_asm_grow(as, gap_before(as, alignment), &(uint8_t *){NULL});
}

/* A variant is the size of the filler, with this if the alignment is an exponent. */
enum { EXPONENT = 0x10 };

static bool align(lw_assembler *as, lw_span *text, int variant) {
    unsigned size = (unsigned)variant & ~(unsigned)EXPONENT;
    uint64_t alignment = 1;
    int64_t filler = 0;
    int64_t most = INT64_MAX;
    if (!lw_asm_alignment(as, text, variant & EXPONENT, &alignment))
        return false;
    bool has_filler = lw_scan_char(text, ',') && lw_scan_peek(text) != ',';
    if ((has_filler && !lw_asm_constant(as, text, &filler)) ||
        (lw_scan_char(text, ',') && !lw_asm_constant_in(as, text, 1, INT64_MAX, "a limit", &most)))
        return false;
    uint64_t gap = gap_before(as, alignment);
    if (gap > (uint64_t)most || !gap)
        return true;
    if (has_filler && gap % size)
        return lw_asm_error(as, (lw_span){0},
                            "a gap of %" PRIu64 " bytes cannot be filled %u bytes at a time", gap,
                            size);
    if (has_filler || !(lw_asm_section(as)->flags & LW_SECTION_CODE))
        return has_filler ? lw_asm_fill(as, gap / size, size, (uint64_t)filler)
                          : lw_asm_fill(as, gap, 1, 0);
    uint8_t *bytes = NULL;
    if (!lw_asm_need_chip(as, (lw_span){0}) || !lw_asm_grow(as, gap, &bytes))
        return false;
    if (bytes)
        as->isa->directives->pad_code(bytes, (size_t)gap);
    return true;
}

static void enter(lw_assembler *as, uint32_t section) {
    as->section = (lw_section_choice){section, as->section.current};
}

static bool enter_known(lw_assembler *as, lw_span *text, int kind) {
    lw_span operand = lw_span_trim(*text);
    int64_t subsection = 0;
    if (!lw_span_empty(operand) && !lw_asm_constant(as, text, &subsection))
        return false;
    if (subsection)
        return lw_asm_unsupported(as, as->frame->statement.text);
    enter(as, lw_asm_section_named(as, lw_span_of(kinds[kind].name)));
    return true;
}

static bool take_named_value(lw_assembler *as, lw_span *text, const named_value *values,
                             const char *what, uint32_t *out) {
    lw_span name;
    if (!lw_asm_name(as, text, &name))
        return false;
    while (values->name && !lw_span_is(name, values->name))
        values++;
    *out = values->value;
    return values->name || lw_asm_expected(as, name, what);
}

/* `#alloc,#write`. */
static bool take_flag_words(lw_assembler *as, lw_span *text, section_kind *kind) {
    static const named_value words[] = {{"alloc", LW_SECTION_LOADED},
                                        {"write", LW_SECTION_WRITE},
                                        {"execinstr", LW_SECTION_CODE},
                                        {0}};
    while (lw_scan_char(text, '#')) {
        uint32_t flag = 0;
        if (!take_named_value(as, text, words, "`#alloc`, `#write` or `#execinstr`", &flag))
            return false;
        kind->flags |= flag;
        lw_scan_char(text, ',');
    }
    return true;
}

static bool take_flag_letters(lw_assembler *as, lw_span *text, section_kind *kind) {
    static const char letters[] = "awxMSoGRe";
    static const uint32_t flags[] = {LW_SECTION_LOADED,
                                     LW_SECTION_WRITE,
                                     LW_SECTION_CODE,
                                     MERGE,
                                     STRINGS,
                                     LINK_ORDER,
                                     GROUP,
                                     RETAIN,
                                     EXCLUDE};
    lw_span before = *text;
    lw_bytes string = {0};
    bool good = lw_asm_string(as, text, &string);
    for (const char *c = lw_bytes_text(&string); good && *c; c++) {
        const char *letter = strchr(letters, *c);
        if (letter)
            kind->flags |= flags[letter - letters];
        else
            good = lw_asm_error(as, lw_span_trim((lw_span){before.start, text->start}),
                                "unknown section flag `%c`", *c);
    }
    lw_bytes_free(&string);
    return good;
}

/* Groups, link order and unique ids guide a linker that joins several objects. Their operands are
 * read and dropped, since a program is made from one source. */
static bool skip_linker_operands(lw_assembler *as, lw_span *text, section_kind *kind) {
    kind->flags &= ~(uint64_t)(GROUP | LINK_ORDER);
    while (lw_scan_char(text, ',')) {
        lw_span name;
        int64_t number = 0;
        if (lw_is_digit(lw_scan_peek(text)) ? !lw_asm_constant(as, text, &number)
                                            : !lw_asm_name(as, text, &name))
            return false;
    }
    return true;
}

static bool take_attributes(lw_assembler *as, lw_span *text, section_kind *kind) {
    static const named_value types[] = {{"progbits", LW_SECTION_DATA}, {"nobits", LW_SECTION_ZEROS},
                                        {"note", LW_SECTION_NOTE},     {"init_array", INIT_ARRAY},
                                        {"fini_array", FINI_ARRAY},    {0}};
    if (lw_scan_peek(text) == '#')
        return take_flag_words(as, text, kind);
    if (!take_flag_letters(as, text, kind))
        return false;
    if (!lw_scan_char(text, ','))
        return true;
    if (!lw_scan_char(text, '@'))
        lw_scan_char(text, '%');
    if (!take_named_value(as, text, types, "`@progbits`, `@nobits` or `@note`", &kind->type))
        return false;
    int64_t entry_size = 0;
    if ((kind->flags & MERGE) &&
        !(lw_asm_comma(as, text) &&
          lw_asm_constant_in(as, text, 1, UINT32_MAX, "the size of an entry", &entry_size)))
        return false;
    kind->entry_size = (uint64_t)entry_size;
    return skip_linker_operands(as, text, kind);
}

/* Unlike a symbol's, it may have marks such as `-` in it. */
static bool take_section_name(lw_assembler *as, lw_span *text, lw_span *name) {
    if (lw_scan_peek(text) == '"')
        return lw_asm_name(as, text, name);
    *name = (lw_span){text->start, text->start};
    while (text->start < text->end && *text->start != ',' && !lw_is_space(*text->start))
        name->end = ++text->start;
    return !lw_span_empty(*name) || lw_asm_expected(as, *text, "a section's name");
}

static bool enter_named(lw_assembler *as, lw_span *text, int push) {
    enum { MOST_SECTIONS = 30000 }; /* with their relocations, what ELF's 16 bits can number */
    lw_span name;
    if (!take_section_name(as, text, &name))
        return false;
    section_kind kind = kind_of(name);
    if (lw_scan_char(text, ',') && !take_attributes(as, text, &kind))
        return false;
    if (as->program->sections.count >= MOST_SECTIONS) {
        lw_asm_error(as, name, "there are more than %d sections", MOST_SECTIONS);
        return lw_asm_stop(as);
    }
    uint32_t index = find_or_add(as, name, kind);
    if (push)
        LW_PUSH(as->section_stack, as->section);
    enter(as, index);
    if (kind.flags & ~lw_asm_section(as)->flags &
        (LW_SECTION_WRITE | LW_SECTION_LOADED | LW_SECTION_CODE))
        return lw_asm_error(as, name, "this section already has other flags");
    return true;
}

static bool pop(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    if (!as->section_stack.count)
        return lw_asm_error(as, (lw_span){0}, "there is no `.pushsection` before this");
    as->section = as->section_stack.items[--as->section_stack.count];
    return true;
}

static bool previous(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    enter(as, as->section.previous);
    return true;
}

const lw_asm_directive lw_section_directives[] = {
    {".text", enter_known, .variant = 0},
    {".data", enter_known, .variant = 1},
    {".bss", enter_known, .variant = 2},
    {".rodata", enter_known, .variant = 3},
    {".section", enter_named, .variant = false},
    {".pushsection", enter_named, .variant = true},
    {".popsection", .run = pop},
    {".previous", .run = previous},
    {.name = ".subsection"},
    {".align", align, .variant = 1},
    {".balign", align, .variant = 1},
    {".balignw", align, .variant = 2},
    {".balignl", align, .variant = 4},
    {".p2align", align, .variant = EXPONENT | 1},
    {".p2alignw", align, .variant = EXPONENT | 2},
    {".p2alignl", align, .variant = EXPONENT | 4},
    {0},
};
