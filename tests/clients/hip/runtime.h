/* As much of HIP's interface as the tests use; the runtime's package has no headers. */
#pragma once
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define THREAD __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
    }
};

enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST, DEVICE_TO_DEVICE };
typedef struct ihipStream_t *hipStream_t;

extern "C" {
int __hipPushCallConfiguration(dim3 groups, dim3 threads, size_t shared = 0, hipStream_t = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, size_t, hipStream_t);
int hipMalloc(void *pointer, size_t size);
int hipHostMalloc(void *pointer, size_t size, unsigned flags);
int hipFree(void *);
int hipMemset(void *, int, size_t);
int hipMemcpy(void *to, const void *from, size_t, int kind);
int hipMemcpyAsync(void *to, const void *from, size_t, int kind, hipStream_t);
int hipMemcpy2D(void *to, size_t, const void *from, size_t, size_t width, size_t height, int kind);
int hipMemcpyFromSymbol(void *to, const void *symbol, size_t, size_t offset, int kind);
int hipDeviceSynchronize();
int hipStreamCreate(hipStream_t *);
int hipStreamSynchronize(hipStream_t);
int hipStreamWaitEvent(hipStream_t, void *event, unsigned flags);
int hipEventCreate(void **);
int hipEventRecord(void *, hipStream_t);
int hipEventElapsedTime(float *milliseconds, void *start, void *end);
int hipModuleLoad(void **module, const char *path);
int hipModuleGetFunction(void **function, void *module, const char *name);
int hipModuleLaunchKernel(void *function, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, unsigned shared, hipStream_t, void **arguments, void **extra);
}

#define MUST(call) \
    do { \
        if (int error = (call)) { \
            fprintf(stderr, "%s: error %d\n", #call, error); \
            exit(2); \
        } \
    } while (0)

__device__ inline void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
