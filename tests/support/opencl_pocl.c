/* The PoCL half of opencl.h. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

#include "base/bits.h"
#include "support/opencl.h"

typedef struct built_program {
    const char *key; /* the options and the source */
    cl_program program;
} built_program;

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    char version[256];
    LW_LIST(built_program) programs;
} pocl;

#ifdef __SANITIZE_ADDRESS__
/* PoCL and its compiler do not free what they keep until exit. */
LW_API const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libstdc++\nleak:libhwloc\n"
           "leak:libOpenCL\n";
}

/* gcc 12's leak check can crash on the thread-local storage of libraries that PoCL loads. */
LW_API const char *__asan_default_options(void) {
    return "intercept_tls_get_addr=0";
}
#endif

static void require(cl_int error, const char *what) {
    if (error != CL_SUCCESS)
        fail_msg("PoCL cannot %s: error %d", what, error);
}

static cl_platform_id find_platform(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(LW_COUNT(platforms), platforms, &count);
    for (cl_uint i = 0; i < LW_MIN(count, LW_COUNT(platforms)); i++) {
        clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof pocl.version, pocl.version,
                          NULL);
        if (strcasestr(pocl.version, "pocl"))
            return platforms[i];
    }
    fail_msg("PoCL is not installed (Debian's pocl-opencl-icd)");
    return NULL;
}

static void start_pocl(void) {
    if (pocl.queue)
        return;
    setenv("POCL_CACHE_DIR", cache_path("pocl"), 0);
    cl_int error = clGetDeviceIDs(find_platform(), CL_DEVICE_TYPE_CPU, 1, &pocl.device, NULL);
    require(error, "find its processor");
    pocl.context = clCreateContext(NULL, 1, &pocl.device, NULL, NULL, &error);
    require(error, "create a context");
    pocl.queue = clCreateCommandQueue(pocl.context, pocl.device, CL_QUEUE_PROFILING_ENABLE, &error);
    require(error, "create a queue");
}

const char *pocl_version(void) {
    start_pocl();
    return pocl.version;
}

static cl_program build_program(const char *path, const char *options) {
    const char *source = (const char *)read_bytes(path).data;
    const char *key = format_text("%s\n%s", options, source);
    for (size_t i = 0; i < pocl.programs.count; i++)
        if (strcmp(pocl.programs.items[i].key, key) == 0)
            return pocl.programs.items[i].program;
    cl_int error = 0;
    cl_program program = clCreateProgramWithSource(pocl.context, 1, &source, NULL, &error);
    require(error, "take the source");
    if (clBuildProgram(program, 1, &pocl.device, options, NULL, NULL) != CL_SUCCESS) {
        char log[16384] = "";
        clGetProgramBuildInfo(program, pocl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
        fail_msg("PoCL cannot build %s", path);
    }
    LW_PUSH(pocl.programs, (built_program){key, program});
    return program;
}

/* Returns the buffer, if the argument is one. */
static cl_mem set_argument(cl_kernel kernel, cl_uint index, const opencl_argument *argument) {
    cl_int error = CL_SUCCESS;
    cl_mem buffer = NULL;
    if (argument->kind != LW_ARGUMENT_BUFFER) {
        require(clSetKernelArg(kernel, index, argument->size, argument->data), "set an argument");
        return NULL;
    }
    if (argument->data)
        buffer = clCreateBuffer(pocl.context, CL_MEM_COPY_HOST_PTR, argument->size, argument->data,
                                &error);
    require(error, "create a buffer");
    require(clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer), "pass a buffer");
    return buffer;
}

static double run_kernel(cl_kernel kernel, const opencl_launch *launch) {
    size_t global[3], local[3];
    cl_uint dimensions = 1;
    for (cl_uint axis = 0; axis < 3; axis++) {
        local[axis] = LW_MAX(launch->threads[axis], 1);
        global[axis] = local[axis] * LW_MAX(launch->groups[axis], 1);
        if (global[axis] > 1)
            dimensions = axis + 1;
    }
    cl_event done = NULL;
    require(
        clEnqueueNDRangeKernel(pocl.queue, kernel, dimensions, NULL, global, local, 0, NULL, &done),
        "launch the kernel");
    require(clWaitForEvents(1, &done), "finish the kernel");
    cl_ulong start = 0, end = 0;
    clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(done);
    return (double)(end - start) * 1e-9;
}

double run_on_pocl(const char *path, const char *options, const opencl_launch *launch) {
    start_pocl();
    cl_int error = 0;
    cl_kernel kernel = clCreateKernel(build_program(path, options), launch->kernel, &error);
    require(error, "find the kernel");
    cl_mem *buffers = (cl_mem *)lw_allocate(launch->argument_count + 1, sizeof(cl_mem));
    for (cl_uint i = 0; i < launch->argument_count; i++)
        buffers[i] = set_argument(kernel, i, &launch->arguments[i]);
    double seconds = run_kernel(kernel, launch);
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (!buffers[i])
            continue;
        require(clEnqueueReadBuffer(pocl.queue, buffers[i], CL_TRUE, 0, launch->arguments[i].size,
                                    launch->arguments[i].data, 0, NULL, NULL),
                "read a buffer");
        clReleaseMemObject(buffers[i]);
    }
    free((void *)buffers);
    clReleaseKernel(kernel);
    return seconds;
}
