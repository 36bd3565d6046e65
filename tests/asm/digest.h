/* What matters in a relocatable object, as text that two assemblers' outputs can be compared by. */
#ifndef LW_TESTS_ASM_DIGEST_H
#define LW_TESTS_ASM_DIGEST_H

#include "base/bytes.h"

/* One sorted line for each section, 16 bytes, relocation and symbol. Tables that an assembler makes
 * for debuggers and linkers are left out; so are the source's own, without `debug_sections`. */
void digest_object(const char *path, bool debug_sections, lw_bytes *out);

#endif
