/* Making objects with LLVM's tools, and comparing ours with them. Paths are in the scratch folder.
 */
#ifndef LW_TESTS_OBJECTS_H
#define LW_TESTS_OBJECTS_H

#include "object/program.h"
#include "support/support.h"

#define LLVM_MC "llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj"

/* A path in this folder of the checkout. */
#define SAMPLE(name) SOURCE_DIR "/tests/object/" name

/* tables.cl, which has calls, constant tables, pointers in data and a load through the GOT. */
void compile_tables(const char *options, const char *output);

/* A HIP source file with one kernel of that name. */
void compile_hip(const char *kernel, const char *options, const char *output);

/* Fails the test unless the file loads. The caller destroys the program. */
lw_program *load_program(const char *path, const char *target);

/* `names` are separated by spaces, and each must be in both files. */
void assert_same_sections(const char *path, const char *other, const char *names);

/* The two commands succeed and print the same, which is not nothing. */
void assert_same_output(const char *command, const char *other);

/* LLVM's readers find nothing to say against it. */
void assert_well_formed(const char *path);

#endif
