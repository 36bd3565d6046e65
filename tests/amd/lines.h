/* Single instructions through lanewise and through LLVM. Bytes are written as hex text. */
#ifndef LW_TESTS_AMD_LINES_H
#define LW_TESTS_AMD_LINES_H

#include "isa/amd/instruction.h"
#include "isa/syntax.h"
#include "support/support.h"

lw_target rdna3(uint32_t wave_size);

const char *to_hex(const uint8_t *bytes, size_t size);
size_t from_hex(const char *hex, uint8_t out[LW_LONGEST_INSTRUCTION]);

typedef struct assembled {
    const char *hex; /* NULL if the line is refused */
    lw_encoded encoded;
    unsigned reports;
    const char *message, *fix, *blamed; /* of the last report */
} assembled;

/* An expression is a number or a name. `count` is a parameter at offset 8, `sum` names v7, `pair`
 * names s[4:5], and any other name is defined later. */
assembled assemble_line(uint32_t wave_size, const char *line);

/* NULL if the bytes are left as data. */
const char *disassemble_hex(uint32_t wave_size, const char *hex, uint32_t *size);

typedef LW_LIST(const char *) texts;

/* Each gives one entry for each that it is given: NULL where LLVM refuses. */
texts llvm_assemble(uint32_t wave_size, texts lines);
texts llvm_disassemble(uint32_t wave_size, texts hexes);

/* Bytes that are often an instruction of the form with this number, and sometimes just beside one.
 */
const char *random_encoding(uint64_t *seed, uint32_t wave_size, size_t number);
size_t form_count(void);

#endif
