#include "object/link.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/places.h"

/* The hardware wants kernels at multiples of this, whatever their section asks for. */
enum { CODE_ALIGNMENT = 256 };

typedef struct got {
    uint32_t section, start;
    uint32_t *slots; /* for each symbol, one more than its slot's number */
} got;

static void load_through_got(lw_program *program, got *table, lw_relocation *load) {
    lw_section *section = &program->sections.items[table->section];
    uint32_t *slot = &table->slots[load->symbol];
    if (!*slot) {
        LW_PUSH(section->relocations,
                (lw_relocation){section->bytes.size, LW_ABS64, load->symbol, 0});
        lw_bytes_fill(&section->bytes, 0, sizeof(uint64_t));
        *slot = (uint32_t)section->relocations.count;
    }
    load->kind = load->kind == LW_GOT_REL32      ? LW_REL32
                 : load->kind == LW_GOT_REL32_LO ? LW_REL32_LO
                                                 : LW_REL32_HI;
    load->symbol = table->start;
    load->addend = (int64_t)((uint64_t)load->addend + (*slot - 1) * sizeof(uint64_t));
}

static got create_got(lw_program *program) {
    uint32_t section = lw_program_add_section(program, ".got", LW_SECTION_DATA,
                                              LW_SECTION_LOADED | LW_SECTION_WRITE);
    program->sections.items[section].alignment = sizeof(uint64_t);
    uint32_t start = lw_program_section_symbol(program, section);
    return (got){section, start, lw_allocate(program->symbols.count, sizeof(uint32_t))};
}

void lw_program_add_got(lw_program *program) {
    got table = {0};
    for (size_t s = 0, count = program->sections.count; s < count; s++) {
        for (size_t i = 0; i < program->sections.items[s].relocations.count; i++) {
            lw_relocation *relocation = &program->sections.items[s].relocations.items[i];
            if (!lw_relocation_uses_got(relocation->kind))
                continue;
            if (!table.slots)
                table = create_got(program);
            load_through_got(program, &table, relocation);
        }
    }
    free(table.slots);
}

uint64_t lw_symbol_address(const lw_program *program, const lw_symbol *symbol, uint64_t base) {
    if (symbol->section >= program->sections.count)
        return symbol->section == LW_ABSOLUTE ? symbol->offset : 0;
    const lw_section *section = &program->sections.items[symbol->section];
    return (section->flags & LW_SECTION_LOADED ? base : 0) + section->address + symbol->offset;
}

static uint64_t relocated_value(const lw_program *program, const lw_section *section,
                                const lw_relocation *relocation, uint64_t base) {
    uint64_t value = lw_symbol_address(program, &program->symbols.items[relocation->symbol], base) +
                     (uint64_t)relocation->addend;
    if (!lw_relocation_is_absolute(relocation->kind))
        value -= base + section->address + relocation->offset;
    if (relocation->kind == LW_REL16)
        return (uint64_t)((int64_t)(value - 4) / 4);
    return relocation->kind == LW_ABS32_HI || relocation->kind == LW_REL32_HI ? value >> 32 : value;
}

void lw_relocate(const lw_program *program, const lw_section *section,
                 const lw_relocation *relocation, uint64_t base, uint8_t *bytes) {
    uint64_t value = relocated_value(program, section, relocation, base);
    memcpy(bytes + relocation->offset, &value, lw_relocation_size(relocation->kind));
}

static lw_finding *report_reference(const lw_program *program, const lw_section *section,
                                    const lw_relocation *relocation, const char *problem,
                                    lw_report *report) {
    lw_arena arena = {0};
    lw_place place = {.file = program->name};
    if (section->flags & LW_SECTION_CODE)
        place = lw_program_code_place(program, section->address + relocation->offset, &arena);
    lw_finding *finding = lw_report_add(report, LW_ERROR, "syntax", &place, "`%s` %s",
                                        program->symbols.items[relocation->symbol].name, problem);
    lw_arena_free(&arena);
    return finding;
}

static bool check_reference(const lw_program *program, const lw_section *section,
                            const lw_relocation *relocation, bool imports, lw_report *report) {
    const lw_symbol *symbol = &program->symbols.items[relocation->symbol];
    if (symbol->section == LW_UNDEFINED && symbol->binding != LW_BIND_WEAK &&
        !(imports && lw_relocation_is_absolute(relocation->kind))) {
        lw_report_fix(report,
                      report_reference(program, section, relocation, "is not defined", report),
                      "define it, or link a relocatable object (`as -c`) with one that does");
        return false;
    }
    int64_t words = (int64_t)relocated_value(program, section, relocation, 0);
    if (relocation->kind == LW_REL16 && (words < INT16_MIN || words > INT16_MAX)) {
        report_reference(program, section, relocation, "is too far away for a branch", report);
        return false;
    }
    return true;
}

lw_status lw_program_check_references(const lw_program *program, bool imports, lw_report *report) {
    bool *reported = lw_allocate(program->symbols.count + 1, sizeof *reported);
    lw_status status = LW_OK;
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        for (size_t i = 0; (section->flags & LW_SECTION_LOADED) && i < section->relocations.count;
             i++) {
            const lw_relocation *relocation = &section->relocations.items[i];
            if (!reported[relocation->symbol] &&
                !check_reference(program, section, relocation, imports, report)) {
                reported[relocation->symbol] = true;
                status = LW_KERNEL_ERROR;
            }
        }
    }
    free(reported);
    return status;
}

typedef enum segment { CONSTANTS, CODE, DATA, NOT_LOADED } segment;

static segment segment_of(const lw_section *section) {
    if (!(section->flags & LW_SECTION_LOADED))
        return NOT_LOADED;
    return section->flags & LW_SECTION_CODE    ? CODE
           : section->flags & LW_SECTION_WRITE ? DATA
                                               : CONSTANTS;
}

/* In a code object's order, so that a distance has the sign that it has on a card. */
static bool assign_addresses(lw_program *program) {
    uint64_t end = 0;
    for (segment wanted = CONSTANTS; wanted < NOT_LOADED; wanted++) {
        for (size_t i = 0; i < program->sections.count; i++) {
            lw_section *section = &program->sections.items[i];
            if (segment_of(section) != wanted)
                continue;
            if (LW_MAX(section->alignment, lw_section_size(section)) > LW_LARGEST_IMAGE)
                return false;
            section->address =
                lw_align_up(end, LW_MAX(section->alignment, (uint64_t)CODE_ALIGNMENT));
            end = section->address + lw_section_size(section);
        }
    }
    program->image_size = end;
    return end <= LW_LARGEST_IMAGE;
}

lw_status lw_report_too_large(const lw_program *program, lw_report *report) {
    return lw_report_fail(report, LW_USAGE_ERROR, program->name,
                          "the code and data take more than 2 GB");
}

lw_status lw_program_link(lw_program *program, lw_report *report) {
    if (!program->linked) {
        lw_program_add_got(program);
        if (!assign_addresses(program))
            return lw_report_too_large(program, report);
        program->linked = true;
    }
    return lw_program_check_references(program, false, report);
}

void lw_program_place(const lw_program *program, uint64_t base, uint8_t *image) {
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        if (!(section->flags & LW_SECTION_LOADED) || !section->bytes.size)
            continue;
        memcpy(image + section->address, section->bytes.data, section->bytes.size);
        for (size_t i = 0; i < section->relocations.count; i++)
            lw_relocate(program, section, &section->relocations.items[i], base,
                        image + section->address);
    }
}
