#include "object/producer.h"

#include "base/bytes.h"

bool lw_program_made_by(const lw_program *program, const char *signature) {
    /* Of a linked file, only the sections that get loaded are listed. */
    uint32_t index = lw_program_find_section(program, ".comment");
    const lw_bytes *text =
        index == LW_UNDEFINED ? &program->linked_file : &program->sections.items[index].bytes;
    return memmem(lw_bytes_text(text), text->size, signature, strlen(signature)) != NULL;
}
