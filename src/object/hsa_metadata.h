/* AMD's kernel metadata, and the kernels that it and the descriptors describe. */
#ifndef LW_OBJECT_HSA_METADATA_H
#define LW_OBJECT_HSA_METADATA_H

#include "object/program.h"

enum { LW_HSA_DEFAULT_VERSION = 6 };

/* The last step of assembling. It parses and checks `metadata_text`, whose first line is
 * `metadata_line` in the source. It describes there the kernels that the program lists already,
 * which are the short form's. Then it calls lw_hsa_find_kernels. */
lw_status lw_hsa_finish(lw_program *program, lw_report *report);

/* Adds a kernel for each `NAME.kd` symbol that has none, from its descriptor and any metadata. A
 * descriptor names its code by an LW_REL64 relocation, or by the distance itself. */
lw_status lw_hsa_find_kernels(lw_program *program, lw_report *report);

/* Appends the YAML that goes between `.amdgpu_metadata` and `.end_amdgpu_metadata`, from `---` to
 * `...`. `program->metadata` must be set. */
void lw_hsa_print_metadata(const lw_program *program, lw_bytes *out);

#endif
