// Each kernel reads 32 random words for each thread, and has as many to write, in groups of 64.
// No result depends on the order in which threads run.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define KERNEL(name) kernel void name(global uint *in, global uint *out)

// Every atomic has its own cell. Those that do not commute are checked by what is conserved.
#define UPDATE(prefix, type, cell, x)                                                             \
    prefix##add(cell + 0, x);                                                                      \
    prefix##sub(cell + 1, x);                                                                      \
    prefix##min(cell + 2, x);                                                                      \
    prefix##max(cell + 3, x);                                                                      \
    prefix##and(cell + 4, x | (type)0x7e7e7e7e7e7e7e7e);                                           \
    prefix##or(cell + 5, x & (x >> 7) & (x >> 13) & (x << 3) & (x << 9) & (x << 5));               \
    prefix##xor(cell + 6, x);                                                                      \
    prefix##add(cell + 7, prefix##inc(cell + 8) + 3 * prefix##dec(cell + 9));                      \
    prefix##xor(cell + 10, prefix##xchg(cell + 11, x));                                            \
    for (type seen = 0, old = 1; seen != old;)                                                     \
        old = seen, seen = prefix##cmpxchg(cell + 12, old, old ^ x);

#define ATOMICS(prefix, type)                                                                      \
    KERNEL(prefix##of_##type) {                                                                    \
        local type shared[16];                                                                     \
        global type *cells = (global type *)(out + 2048 * get_group_id(0));                        \
        size_t i = get_local_id(0);                                                                \
        type x = ((global type *)in)[get_global_id(0)];                                            \
        if (i < 16)                                                                                \
            shared[i] = cells[i] = x;                                                              \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                       \
        UPDATE(prefix, type, shared, x)                                                           \
        UPDATE(prefix, type, cells, x)                                                            \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                       \
        if (i == 0) {                                                                              \
            cells[10] ^= cells[11], cells[11] = 0;                                                 \
            shared[10] ^= shared[11], shared[11] = 0;                                              \
            for (int k = 0; k < 16; k++)                                                           \
                cells[16 + k] = shared[k];                                                         \
        }                                                                                          \
    }

ATOMICS(atomic_, int)
ATOMICS(atomic_, uint)
ATOMICS(atom_, long)
ATOMICS(atom_, ulong)

// OpenCL 2's atomics, through generic pointers. The judge gets the same totals from one thread.
#if __OPENCL_C_VERSION__ >= 200
#define FETCH(op, type, cell, x) atomic_fetch_##op((atomic_##type *)(cell), (type)(x))
// libclc has float forms that clang does not declare; declaring them hides the others.
#define DECLARE(op, type) \
    type __attribute__((overloadable)) atomic_fetch_##op(volatile atomic_##type *, type);
DECLARE(add, float) DECLARE(max, float) DECLARE(add, double) DECLARE(min, double)
DECLARE(add, ulong) DECLARE(min, long) DECLARE(max, int)

void update(ulong *cells, uint x) {
    FETCH(add, ulong, cells, x);
    FETCH(sub, uint, cells + 1, ctz(x));
    FETCH(min, long, cells + 2, (int)x);
    FETCH(max, int, cells + 3, x);
    FETCH(xor, ulong, cells + 4, (ulong)x << 9);
    FETCH(add, float, cells + 5, x % 100);
    FETCH(max, float, cells + 6, x);
    FETCH(add, double, cells + 7, x);
    FETCH(min, double, cells + 8, (int)x);
    atomic_uint *sum = (atomic_uint *)(cells + 9);
    for (uint seen = atomic_load(sum); !atomic_compare_exchange_weak(sum, &seen, seen + x);) {
    }
    if (!atomic_flag_test_and_set((atomic_flag *)(cells + 10)))
        atomic_store((atomic_uint *)(cells + 11), 1 + atomic_exchange((atomic_uint *)(cells + 12), 7));
}

KERNEL(newer_atomics) {
    local ulong shared[16];
    global ulong *cells = (global ulong *)out + 32 * get_group_id(0);
    size_t i = get_local_id(0);
    if (i < 16)
        shared[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    update(i % 2 ? (ulong *)shared : (ulong *)cells, in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 16)
        cells[16 + i] = shared[i];
}
#else
#define CELL(type, index) (*(global type *)(cells + index))
KERNEL(newer_atomics) {
    for (size_t i = 0; get_local_id(0) == 0 && i < 64; i++) {
        global ulong *cells = (global ulong *)out + 32 * get_group_id(0) + i % 2 * 16;
        uint x = in[get_global_id(0) + i];
        cells[0] += x;
        CELL(uint, 1) -= popcount(~x & (x - 1));
        CELL(long, 2) = min(CELL(long, 2), (long)(int)x);
        CELL(int, 3) = max(CELL(int, 3), (int)x);
        cells[4] ^= (ulong)x << 9;
        CELL(float, 5) += x % 100;
        CELL(float, 6) = fmax(CELL(float, 6), (float)x);
        CELL(double, 7) += x;
        CELL(double, 8) = fmin(CELL(double, 8), (double)(int)x);
        CELL(uint, 9) += x;
        cells[10] = cells[11] = 1;
        cells[12] = 7;
    }
}
#endif

// A vector goes through shared and private memory, aligned only as its elements are.
#define RELAY(type, n)                                                                             \
    {                                                                                              \
        type own[n + 3];                                                                           \
        size_t skew = in[at + n] % 4;                                                              \
        local type *mine = (local type *)(shared + 20 * get_local_id(0)) + skew;                   \
        vstore##n(vload##n(0, (global type *)(in + at) + skew), 0, mine);                          \
        mem_fence(CLK_LOCAL_MEM_FENCE);                                                            \
        vstore##n(vload##n(0, mine), 0, own + skew);                                               \
        global type *to = (global type *)(out + at) + (n % 3);                                     \
        vstore##n(vload##n(0, own + skew) ^ vload##n(0, to), 0, to);                               \
    }

KERNEL(vectors_in_every_space) {
    local ulong shared[20 * 64];
    size_t at = 32 * get_global_id(0);
    RELAY(uchar, 2) RELAY(uchar, 3) RELAY(char, 4) RELAY(char, 8) RELAY(uchar, 16)
    RELAY(short, 2) RELAY(ushort, 3) RELAY(ushort, 4) RELAY(short, 8) RELAY(short, 16)
    RELAY(uint, 2) RELAY(uint, 3) RELAY(int, 4) RELAY(int, 8) RELAY(uint, 16)
    RELAY(ulong, 2) RELAY(long, 3) RELAY(long, 4) RELAY(ulong, 8)
}

#define SORT(type, n, first)                                                                       \
    {                                                                                              \
        type list[n];                                                                              \
        for (int i = 0; i < n; i++) {                                                              \
            type x = ((global type *)(in + at))[i];                                                \
            int k = i;                                                                             \
            for (; k > 0 && list[k - 1] > x; k--)                                                  \
                list[k] = list[k - 1];                                                             \
            list[k] = x;                                                                           \
        }                                                                                          \
        for (int i = 0; i < 4; i++)                                                                \
            ((global type *)(out + at + first))[i] = list[in[at + i] % n];                         \
    }

constant short primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, -37};

KERNEL(private_arrays) {
    size_t at = 32 * get_global_id(0);
    SORT(char, 50, 0) SORT(ushort, 7, 2) SORT(int, 5, 4) SORT(uint, 32, 8) SORT(long, 11, 12)
    struct { uchar tag; int3 point; } records[3] = {{1}, {2, (int3)(7)}};
    records[in[at] % 3].point.y += primes[in[at + 1] % 12];
    vstore3(records[in[at + 2] % 3].point + records[get_group_id(0) % 3].tag, 0, (global int *)out + 20 + at);
}

// libclc's wait_group_events takes only a generic pointer.
#if __OPENCL_C_VERSION__ >= 200 || !defined(__AMDGCN__)
KERNEL(group_copies) {
    local uint4 shared[100];
    global uint4 *from = (global uint4 *)in + 512 * get_group_id(0);
    global uint4 *to = (global uint4 *)out + 512 * get_group_id(0);
    prefetch(from, 100);
    event_t done = async_work_group_copy(shared, from, 70, 0);
    done = async_work_group_strided_copy(shared + 70, from, 30, 5, done);
    wait_group_events(1, &done);
    barrier(CLK_LOCAL_MEM_FENCE);
    done = async_work_group_copy(to, shared, 100, 0);
    done = async_work_group_strided_copy(to + 100, shared, 100, 3, done);
    wait_group_events(1, &done);
}
#endif

KERNEL(work_items) {
    global uint *to = out + 32 * get_global_id(0);
    to[31] = get_work_dim();
    for (uint axis = 0; axis < 3; axis++, to += 8)
        vstore8((uint8)(get_global_id(axis), get_global_size(axis), get_global_offset(axis),
                        get_local_id(axis), get_local_size(axis), get_group_id(axis),
                        get_num_groups(axis), 0),
                0, to);
}
