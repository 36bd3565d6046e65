/* An OpenCL C file that carries its launch in a `// run:` line. */
#ifndef LW_TESTS_OPENCL_FILE_H
#define LW_TESTS_OPENCL_FILE_H

#include "cli/launch/session.h"
#include "support/opencl.h"

typedef struct opencl_file {
    const char *path, *object_path;
    opencl_launch launch; /* owns its data */
    cli_session
        session; /* for the arguments' names and types; its buffers keep their first values */
} opencl_file;

/* Compiles with the options and parameter names, and fills the buffers. */
void open_opencl_file(opencl_file *file, const char *path, const char *options, unsigned wave_size);
/* Gives the launch's buffers their first values again. */
void reset_opencl_file(opencl_file *file);
void close_opencl_file(opencl_file *file);

#endif
