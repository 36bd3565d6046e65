/* Assembling with lanewise and with llvm-mc. */
#ifndef LW_TESTS_ASM_JUDGE_H
#define LW_TESTS_ASM_JUDGE_H

#include "object/program.h"
#include "support/support.h"

#define LLVM_MC "llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj"

/* Fails at the first difference between two objects in the scratch folder. */
void assert_same_objects(const char *ours, const char *theirs, bool debug_sections);

/* Both assemblers must take the source, for gfx1100, and make the same object. */
void assert_agrees(const char *source);

/* Assembles "test.s" for gfx1100, which must succeed with no finding. */
lw_program *assemble_cleanly(const char *source);

/* The findings about "test.s", as a user reads them. `options` may be NULL for gfx1100. */
const char *findings_for(const char *source, const lw_assemble_options *options,
                         lw_status expected);

#endif
