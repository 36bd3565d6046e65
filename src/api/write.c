#include "base/bits.h"
#include "base/report.h"
#include "isa/isa.h"
#include "object/container.h"
#include "object/hsa_elf.h"
#include "object/link.h"

/* Bare code has no address and nothing beside it, so only distances within a section are known. */
static void relocate_raw(const lw_program *program, uint32_t index, lw_report *report,
                         uint8_t *bytes) {
    const lw_section *section = &program->sections.items[index];
    const lw_symbol *missing = NULL;
    for (size_t i = 0; i < section->relocations.count; i++) {
        const lw_relocation *relocation = &section->relocations.items[i];
        const lw_symbol *symbol = &program->symbols.items[relocation->symbol];
        if (!lw_relocation_uses_got(relocation->kind) &&
            symbol->section == (lw_relocation_is_absolute(relocation->kind) ? LW_ABSOLUTE : index))
            lw_relocate(program, section, relocation, 0, bytes);
        else if (!missing)
            missing = symbol;
    }
    if (!missing)
        return;
    lw_finding *finding = lw_report_add(
        report, LW_WARNING, NULL, &(lw_place){.file = program->name},
        "bare code cannot hold the address of `%s`, so zeros stand in its place", missing->name);
    lw_report_fix(report, finding, "write a code object instead");
}

static void write_raw(const lw_program *program, lw_report *report, lw_bytes *out) {
    size_t start = out->size;
    for (uint32_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        if (!(section->flags & LW_SECTION_CODE) || !section->bytes.size)
            continue;
        size_t written = out->size - start;
        lw_bytes_fill(out, 0, lw_align_up(written, section->alignment) - written);
        lw_bytes_append(out, section->bytes.data, section->bytes.size);
        relocate_raw(program, i, report, out->data + out->size - section->bytes.size);
    }
}

/* A container keeps its relocations. A loadable one must also define every symbol that it uses. */
static lw_status write_container(lw_program *program, lw_object_format format, lw_report *report,
                                 lw_bytes *out) {
    lw_status status = format == LW_FORMAT_RELOCATABLE ? LW_OK : lw_program_link(program, report);
    if (status == LW_OK)
        lw_container_write(program, out);
    return status;
}

lw_status lw_program_write(lw_program *program, lw_object_format format, lw_report *report,
                           lw_bytes *out) {
    const lw_bytes *linked = &program->linked_file;
    lw_bytes_reserve(out, 0);
    if (program->target.chip->isa->uses_container && format != LW_FORMAT_RAW)
        return write_container(program, format, report, out);
    switch (format) {
    case LW_FORMAT_RAW: write_raw(program, report, out); return LW_OK;
    case LW_FORMAT_RELOCATABLE:
        if (!linked->size)
            return lw_hsa_write_relocatable(program, report, out);
        lw_report_fail(report, LW_USAGE_ERROR, program->name,
                       "a linked object cannot be written as a relocatable one");
        lw_report_fix(report, lw_report_last(report), "disassemble it, and assemble that");
        return LW_USAGE_ERROR;
    case LW_FORMAT_LOADABLE:
        if (!linked->size)
            return lw_hsa_write_loadable(program, report, out);
        lw_bytes_append(out, linked->data, linked->size);
        return LW_OK;
    }
    return lw_report_fail(report, LW_USAGE_ERROR, program->name, "there is no object format %d",
                          (int)format);
}
