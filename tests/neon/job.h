/* A launch as a flat file. The Arm build has only libc, so it cannot read code objects; both sides
 * are 64-bit and little-endian, so structs can cross as they are. */
#ifndef LW_TESTS_NEON_JOB_H
#define LW_TESTS_NEON_JOB_H

#include <stdio.h>

#include "object/program.h"

typedef struct flat_argument {
    lw_argument_kind kind;
    lw_bytes data; /* only its size, for shared memory */
} flat_argument;

typedef struct flat_job {
    lw_program *program; /* linked, with one kernel */
    uint32_t groups[3], threads[3];
    LW_LIST(flat_argument) arguments;
} flat_job;

void write_job(FILE *file, flat_job *job);
/* What it allocates is never freed. */
void read_job(FILE *file, flat_job *job);

#endif
