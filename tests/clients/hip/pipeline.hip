/* Copies of every kind, and launches on two streams. It prints what the kernels work out. */
#include "runtime.h"

enum { THREADS = 128, GROUPS = 32, COUNT = THREADS * GROUPS, LARGE = 1 << 20 };

__device__ unsigned groups_seen;

extern "C" __global__ void scale(const unsigned *in, unsigned *out, unsigned bias) {
    unsigned i = GROUP * THREADS + THREAD;
    out[i] = (in[i] ^ 0x1234) + bias;
}

extern "C" __global__ void sum(const unsigned *in, unsigned *total) {
    extern __shared__ unsigned partial[];
    partial[THREAD] = in[GROUP * THREADS + THREAD];
    for (unsigned half = THREADS / 2; half; half /= 2) {
        barrier();
        if (THREAD < half)
            partial[THREAD] += partial[THREAD + half];
    }
    if (THREAD == 0) {
        __atomic_fetch_add(total, partial[0], __ATOMIC_RELAXED);
        __atomic_fetch_add(&groups_seen, 1, __ATOMIC_RELAXED);
    }
}

extern "C" __global__ void pick(unsigned *data) {
    volatile unsigned table[100];
    for (unsigned k = 0; k < 100; k++)
        table[k] = k * k;
    data[THREAD] = table[data[THREAD] % 100];
}

__device__ __attribute__((noinline)) unsigned twice(unsigned x) {
    return 2 * x;
}

__device__ unsigned (*chosen)(unsigned) = twice;

extern "C" __global__ void call(unsigned *data) {
    data[THREAD] = chosen(data[THREAD]);
}

static unsigned host[LARGE], back[LARGE];

static void copy_around() {
    unsigned *first, *second;
    MUST(hipMalloc(&first, sizeof host));
    MUST(hipMalloc(&second, sizeof host));
    MUST(hipMemcpy(first, host, sizeof host, HOST_TO_DEVICE));
    MUST(hipMemcpy(second, first, sizeof host, DEVICE_TO_DEVICE));
    MUST(hipMemcpy(back, second, sizeof host, DEVICE_TO_HOST));
    unsigned same = 0;
    for (unsigned i = 0; i < LARGE; i++)
        same += back[i] == host[i];
    unsigned *corner;
    MUST(hipHostMalloc(&corner, 64, 0));
    MUST(hipMemcpy2D(corner, 8, second + 5, 4000, 8, 2, DEVICE_TO_HOST));
    printf("copied %u\ncorner %u %u %u %u\n", same, corner[0], corner[1], corner[2], corner[3]);
    MUST(hipFree(first));
    MUST(hipFree(second));
}

int main() {
    for (unsigned i = 0; i < LARGE; i++)
        host[i] = i;
    copy_around();

    unsigned *in, *out, *total, *result;
    MUST(hipMalloc(&in, COUNT * 4));
    MUST(hipMalloc(&out, COUNT * 4));
    MUST(hipMalloc(&total, 4));
    MUST(hipHostMalloc(&result, 4, 0));
    MUST(hipMemset(total, 0, 4));
    MUST(hipMemcpy(in, host, COUNT * 4, HOST_TO_DEVICE));
    hipStream_t first, second;
    void *started, *scaled;
    MUST(hipStreamCreate(&first) || hipStreamCreate(&second));
    MUST(hipEventCreate(&started) || hipEventCreate(&scaled));
    MUST(hipEventRecord(started, first));
    scale<<<GROUPS, THREADS, 0, first>>>(in, out, 5);
    MUST(hipEventRecord(scaled, first));
    MUST(hipStreamWaitEvent(second, scaled, 0));
    sum<<<GROUPS, THREADS, THREADS * 4, second>>>(out, total);
    MUST(hipMemcpyAsync(result, total, 4, DEVICE_TO_HOST, second));
    MUST(hipStreamSynchronize(second));
    pick<<<1, THREADS>>>(in);
    call<<<1, THREADS>>>(in);
    MUST(hipMemcpy(back, in, THREADS * 4, DEVICE_TO_HOST));

    unsigned groups;
    float milliseconds;
    MUST(hipMemcpyFromSymbol(&groups, &groups_seen, 4, 0, DEVICE_TO_HOST));
    MUST(hipEventElapsedTime(&milliseconds, started, scaled));
    printf("sum %u\ngroups %u\npicked %u\ntimed %d\n", *result, groups, back[112],
           milliseconds > 0);
}
