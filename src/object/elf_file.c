#include "object/elf_file.h"

#include <string.h>

#include "base/report.h"

bool lw_is_elf(const void *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static const char *read_sections(lw_elf_file *file, const uint8_t *bytes, size_t size) {
    size_t count, names;
    if (elf_getshdrnum(file->elf, &count) != 0 || elf_getshdrstrndx(file->elf, &names) != 0 ||
        !count)
        return "its table of sections is missing or cut short";
    for (size_t i = 0; i < count; i++) {
        lw_elf_section section = {0};
        if (!gelf_getshdr(elf_getscn(file->elf, i), &section.header))
            return "its table of sections is cut short";
        section.name = elf_strptr(file->elf, names, section.header.sh_name);
        if (!section.name)
            return "a section has no name";
        if (section.header.sh_type != SHT_NOBITS && section.header.sh_type != SHT_NULL) {
            if (section.header.sh_offset > size ||
                section.header.sh_size > size - section.header.sh_offset)
                return "a section lies beyond the end of the file";
            section.bytes = bytes + section.header.sh_offset;
        }
        LW_PUSH(file->sections, section);
    }
    return NULL;
}

const char *lw_elf_open(lw_elf_file *file, const void *bytes, size_t size) {
    elf_version(EV_CURRENT);
    *file = (lw_elf_file){.elf = elf_memory((char *)bytes, size)};
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
        return "its ELF header is cut short or makes no sense";
    return read_sections(file, bytes, size);
}

void lw_elf_close(lw_elf_file *file) {
    elf_end(file->elf);
    LW_LIST_FREE(file->sections);
}

lw_status lw_report_damage(lw_report *report, const char *file, const char *problem) {
    return lw_report_fail(report, LW_USAGE_ERROR, file, "the file is damaged: %s", problem);
}
