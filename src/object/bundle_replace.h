/* Putting a program's code back into a HIP binary. */
#ifndef LW_OBJECT_BUNDLE_REPLACE_H
#define LW_OBJECT_BUNDLE_REPLACE_H

#include "object/program.h"

/* Fills the empty `out` with a copy of `host` in which `object`, the loadable form of `program`,
 * replaces the code object that has the same target and kernels. */
lw_status lw_bundle_replace(const char *name, const lw_bytes *host, const lw_program *program,
                            const lw_bytes *object, lw_report *report, lw_bytes *out);

#endif
