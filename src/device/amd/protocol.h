/* What software and an RDNA3 command processor say to each other: PM4 packets, the compute
 * registers that they set, and HSA's AQL packets, queues and signals. */
#ifndef LW_DEVICE_AMD_PROTOCOL_H
#define LW_DEVICE_AMD_PROTOCOL_H

#include <stddef.h>
#include <stdint.h>

/* PM4. A packet is a header, then one or more words. */

#define LW_PM4_OPCODES(X) \
    X(NOP, 0x10) \
    X(SET_BASE, 0x11) \
    X(CLEAR_STATE, 0x12) \
    X(DISPATCH_DIRECT, 0x15) \
    X(DISPATCH_INDIRECT, 0x16) \
    X(ATOMIC_MEM, 0x1e) \
    X(COND_EXEC, 0x22) \
    X(CONTEXT_CONTROL, 0x28) \
    X(WRITE_DATA, 0x37) \
    X(WAIT_REG_MEM, 0x3c) \
    X(INDIRECT_BUFFER, 0x3f) \
    X(COPY_DATA, 0x40) \
    X(PFP_SYNC_ME, 0x42) \
    X(EVENT_WRITE, 0x46) \
    X(RELEASE_MEM, 0x49) \
    X(DMA_DATA, 0x50) \
    X(ACQUIRE_MEM, 0x58) \
    X(LOAD_SH_REG_INDEX, 0x63) \
    X(SET_CONFIG_REG, 0x68) \
    X(SET_CONTEXT_REG, 0x69) \
    X(SET_SH_REG, 0x76) \
    X(SET_UCONFIG_REG, 0x79) \
    X(SET_UCONFIG_REG_INDEX, 0x7a) \
    X(SET_SH_REG_INDEX, 0x9b)

#define LW_PM4_ENUMERATOR(name, value) LW_PM4_##name = (value),
enum { LW_PM4_OPCODES(LW_PM4_ENUMERATOR) };

enum { LW_PM4_COMPUTE_SHADER = 1 << 1 }; /* in a header: meant for the compute pipeline */
#define LW_PM4_PADDING 0xffff1000U       /* a NOP that is only a header */

static inline uint32_t lw_pm4_header(uint32_t opcode, uint32_t words) {
    return 3U << 30 | (words - 1) << 16 | opcode << 8;
}

static inline uint32_t lw_pm4_type(uint32_t header) {
    return header >> 30;
}

static inline uint32_t lw_pm4_opcode(uint32_t header) {
    return header >> 8 & 0xff;
}

/* How many words follow the header. */
static inline uint32_t lw_pm4_words(uint32_t header) {
    return ((header >> 16) + 1) & 0x3fff;
}

/* Compute registers, as SET_SH_REG numbers them: in words from byte address 0xb000. */
#define LW_COMPUTE_REGISTERS(X) \
    X(DISPATCH_INITIATOR, 0x200) \
    X(START_X, 0x204) \
    X(START_Y, 0x205) \
    X(START_Z, 0x206) \
    X(NUM_THREAD_X, 0x207) \
    X(NUM_THREAD_Y, 0x208) \
    X(NUM_THREAD_Z, 0x209) \
    X(PIPELINESTAT_ENABLE, 0x20a) \
    X(PERFCOUNT_ENABLE, 0x20b) \
    X(PGM_LO, 0x20c) \
    X(PGM_HI, 0x20d) \
    X(DISPATCH_SCRATCH_BASE_LO, 0x210) \
    X(DISPATCH_SCRATCH_BASE_HI, 0x211) \
    X(PGM_RSRC1, 0x212) \
    X(PGM_RSRC2, 0x213) \
    X(RESOURCE_LIMITS, 0x215) \
    X(STATIC_THREAD_MGMT_SE0, 0x216) \
    X(STATIC_THREAD_MGMT_SE1, 0x217) \
    X(TMPRING_SIZE, 0x218) \
    X(STATIC_THREAD_MGMT_SE2, 0x219) \
    X(STATIC_THREAD_MGMT_SE3, 0x21a) \
    X(RESTART_X, 0x21b) \
    X(RESTART_Y, 0x21c) \
    X(RESTART_Z, 0x21d) \
    X(USER_ACCUM_0, 0x224) \
    X(USER_ACCUM_1, 0x225) \
    X(USER_ACCUM_2, 0x226) \
    X(USER_ACCUM_3, 0x227) \
    X(PGM_RSRC3, 0x228) \
    X(SHADER_CHKSUM, 0x22a) \
    X(STATIC_THREAD_MGMT_SE4, 0x22b) \
    X(STATIC_THREAD_MGMT_SE5, 0x22c) \
    X(STATIC_THREAD_MGMT_SE6, 0x22d) \
    X(STATIC_THREAD_MGMT_SE7, 0x22e) \
    X(DISPATCH_INTERLEAVE, 0x22f) \
    X(USER_DATA_0, 0x240) \
    X(DISPATCH_TUNNEL, 0x27d)

#define LW_COMPUTE_ENUMERATOR(name, value) LW_COMPUTE_##name = (value),
enum { LW_COMPUTE_REGISTERS(LW_COMPUTE_ENUMERATOR) LW_COMPUTE_USER_DATA_COUNT = 16 };

/* PGM_LO and DISPATCH_SCRATCH_BASE_LO start at this bit of an address. */
enum { LW_COMPUTE_ADDRESS_SHIFT = 8 };

/* The last word of DISPATCH_DIRECT. */
enum {
    LW_INITIATOR_COMPUTE_SHADER_EN = 1 << 0,
    LW_INITIATOR_PARTIAL_TG_EN = 1 << 1,
    LW_INITIATOR_FORCE_START_AT_000 = 1 << 2,
    LW_INITIATOR_USE_THREAD_DIMENSIONS = 1 << 5,
    LW_INITIATOR_ORDER_MODE = 1 << 6,
    LW_INITIATOR_TUNNEL_ENABLE = 1 << 13,
    LW_INITIATOR_CS_W32_EN = 1 << 15
};

/* Fields, each as its first bit and its width, which is what lw_bit_field takes. */
#define LW_RSRC1_VGPRS 0, 6 /* blocks of 8 (wave32) or 4 (wave64), less one */
#define LW_RSRC1_FLOAT_MODE 12, 8
#define LW_RSRC1_PRIV 20, 1
#define LW_RSRC1_DX10_CLAMP 21, 1
#define LW_RSRC1_IEEE_MODE 23, 1
#define LW_RSRC1_WGP_MODE 29, 1
#define LW_RSRC2_SCRATCH_EN 0, 1
#define LW_RSRC2_USER_SGPR 1, 5
#define LW_RSRC2_TRAP_PRESENT 6, 1
#define LW_RSRC2_TGID_EN 7, 3
#define LW_RSRC2_TG_SIZE_EN 10, 1
#define LW_RSRC2_TIDIG_COMP_CNT 11, 2
#define LW_RSRC2_LDS_SIZE 15, 9        /* in LW_LDS_GRANULE; a descriptor leaves it zero */
#define LW_LIMITS_SIMD_DEST_CNTL 22, 1 /* spread a group evenly over the four SIMDs */
#define LW_LIMITS_CU_GROUP_COUNT 24, 3 /* groups sent to a unit at once, less one */
#define LW_TMPRING_WAVES 0, 12         /* for each shader engine */
#define LW_TMPRING_WAVESIZE 12, 15     /* in LW_SCRATCH_GRANULE */
#define LW_NUM_THREAD_FULL 0, 16       /* in a whole group */
#define LW_NUM_THREAD_PARTIAL 16, 16   /* in the last one, with PARTIAL_TG_EN */
#define LW_EVENT_TYPE 0, 6             /* EVENT_WRITE's and RELEASE_MEM's first word */
#define LW_EVENT_INDEX 8, 4
#define LW_RELEASE_DATA_SEL 29, 3 /* RELEASE_MEM's second word */

enum { LW_LDS_GRANULE = 512, LW_SCRATCH_GRANULE = 256 }; /* bytes */

static inline uint32_t lw_in_field(uint32_t value, unsigned first, unsigned width) {
    return (value & ((1U << width) - 1)) << first;
}

enum {
    LW_EVENT_CS_PARTIAL_FLUSH = 0x07, /* with index 4 */
    LW_EVENT_CACHE_FLUSH_AND_INV_TS = 0x14,
    LW_EVENT_BOTTOM_OF_PIPE_TS = 0x28 /* these two with index 5 */
};
enum { LW_EVENT_INDEX_PARTIAL_FLUSH = 4, LW_EVENT_INDEX_END_OF_PIPE = 5 };
enum { LW_RELEASE_NOTHING, LW_RELEASE_32_BITS, LW_RELEASE_64_BITS, LW_RELEASE_TIMESTAMP };

/* The last word of ACQUIRE_MEM: caches to invalidate or write back. */
enum {
    LW_GCR_GLI_INV = 1 << 0,
    LW_GCR_GLM_WB = 1 << 4,
    LW_GCR_GLM_INV = 1 << 5,
    LW_GCR_GLK_INV = 1 << 7,
    LW_GCR_GLV_INV = 1 << 8,
    LW_GCR_GL1_INV = 1 << 9,
    LW_GCR_GL2_INV = 1 << 14,
    LW_GCR_GL2_WB = 1 << 15
};

/* AQL. Every packet has 64 bytes, and belongs to the GPU once its header is written. */

enum { LW_AQL_VENDOR, LW_AQL_INVALID, LW_AQL_DISPATCH, LW_AQL_BARRIER_AND, LW_AQL_BARRIER_OR = 5 };
enum { LW_AQL_BARRIER = 1 << 8, LW_AQL_SYSTEM_ACQUIRE = 2 << 9, LW_AQL_SYSTEM_RELEASE = 2 << 11 };
#define LW_AQL_TYPE 0, 8

typedef struct lw_aql_dispatch {
    uint16_t header, dimensions;
    uint16_t threads[3], reserved0;
    uint32_t grid[3]; /* in threads */
    uint32_t private_bytes, shared_bytes;
    uint64_t descriptor, arguments;
    uint64_t reserved1, signal;
} lw_aql_dispatch;

typedef struct lw_aql_barrier {
    uint16_t header, reserved0[3];
    uint64_t dependencies[5]; /* signals, or zeros */
    uint64_t reserved1, signal;
} lw_aql_barrier;

enum { LW_SIGNAL_USER = 1, LW_SIGNAL_DOORBELL = -1 };

/* A finished packet takes one from `value`, and raises the event if there is a mailbox. */
typedef struct lw_aql_signal {
    int64_t kind, value;
    uint64_t event_mailbox;
    uint32_t event_id, reserved0;
    uint64_t start_time, end_time; /* GPU clock ticks, if the queue asks for profiling */
    uint64_t queue, reserved1;
} lw_aql_signal;

enum { LW_QUEUE_POINTERS_64 = 1 << 1, LW_QUEUE_PROFILING = 1 << 3 };

/* The firmware finds this through the address of `read_index`, and the offset that follows it. */
typedef struct lw_aql_queue {
    uint32_t type, features;
    uint64_t ring, doorbell_signal;
    uint32_t packet_count, reserved0;
    uint64_t id;
    uint32_t reserved1[4];
    uint64_t write_index;
    uint32_t shared_aperture, private_aperture; /* the high words of their addresses */
    uint32_t last_compute_unit, last_wave;
    uint32_t reserved2[12];
    uint64_t read_index;
    uint32_t read_index_offset, tmpring_size;
    uint32_t scratch_resource[4];
    uint64_t scratch, scratch_bytes;
    uint32_t scratch_lane_bytes; /* as if waves had 64 lanes */
    uint32_t properties;
    uint64_t reserved3, inactive_signal;
    uint32_t reserved4[14];
} lw_aql_queue;

_Static_assert(sizeof(lw_aql_dispatch) == 64 && sizeof(lw_aql_barrier) == 64 &&
                   sizeof(lw_aql_signal) == 64 && sizeof(lw_aql_queue) == 256 &&
                   offsetof(lw_aql_queue, read_index) == 128,
               "the firmware fixes these layouts");

#endif
