/* From source text to a program. */
#ifndef LW_ASM_ASSEMBLE_H
#define LW_ASM_ASSEMBLE_H

#include "object/program.h"

/* Makes what a file format decides: the metadata, and the kernels that descriptors stand for. */
typedef lw_status lw_finisher(lw_program *program, lw_report *report);

/* `options->vendor_text` gets everything but the metadata. */
lw_status lw_assemble_source(const char *name, lw_span source, const lw_assemble_options *options,
                             lw_finisher *finish, lw_report *report, lw_program **program);

#endif
