/* Our own file format, for targets whose vendors have none that is public; see docs/apple.md. */
#ifndef LW_OBJECT_CONTAINER_H
#define LW_OBJECT_CONTAINER_H

#include "object/program.h"

bool lw_is_container(const void *bytes, size_t size);
void lw_container_write(lw_program *program, lw_bytes *out);

/* Fills an empty program, all but its chip, whose name it gives. */
lw_status lw_container_read(lw_program *program, const void *bytes, size_t size, lw_report *report,
                            const char **chip);

#endif
