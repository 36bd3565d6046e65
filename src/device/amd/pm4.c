#include "device/amd/pm4.h"

#include <inttypes.h>

#include "base/bits.h"

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, LW_COUNT(((const uint32_t[]){__VA_ARGS__}))
#define HALVES(value) (uint32_t)(value), (uint32_t)((value) >> 32)

static void put_words(lw_pm4_stream *stream, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        LW_PUSH(*stream, words[i]);
}

static void put_packet(lw_pm4_stream *stream, uint32_t opcode, const uint32_t *words,
                       uint32_t count) {
    uint32_t pipeline = opcode == LW_PM4_DISPATCH_DIRECT ? LW_PM4_COMPUTE_SHADER : 0;
    LW_PUSH(*stream, lw_pm4_header(opcode, count) | pipeline);
    put_words(stream, words, count);
}

static void set_registers(lw_pm4_stream *stream, uint32_t first, const uint32_t *values,
                          uint32_t count) {
    put_words(stream, WORDS(lw_pm4_header(LW_PM4_SET_SH_REG, count + 1), first));
    put_words(stream, values, count);
}

/* The ring is shared with other programs, so nothing can be assumed of these. */
static void set_defaults(lw_pm4_stream *stream) {
    const uint32_t all = UINT32_MAX; /* compute units */
    set_registers(stream, LW_COMPUTE_START_X, WORDS(0, 0, 0));
    set_registers(stream, LW_COMPUTE_STATIC_THREAD_MGMT_SE0, WORDS(all, all));
    set_registers(stream, LW_COMPUTE_STATIC_THREAD_MGMT_SE2, WORDS(all, all));
    set_registers(stream, LW_COMPUTE_USER_ACCUM_0, WORDS(0, 0, 0, 0));
    set_registers(stream, LW_COMPUTE_STATIC_THREAD_MGMT_SE4, WORDS(all, all, all, all));
    set_registers(stream, LW_COMPUTE_DISPATCH_INTERLEAVE, WORDS(64));
    set_registers(stream, LW_COMPUTE_DISPATCH_TUNNEL, WORDS(0));
}

static void set_user_data(lw_pm4_stream *stream, const lw_job *job) {
    lw_user_sgpr sgprs[LW_COMPUTE_USER_DATA_COUNT];
    uint32_t values[LW_COMPUTE_USER_DATA_COUNT];
    unsigned count = lw_job_user_sgprs(job, sgprs);
    for (unsigned i = 0; i < count; i++) {
        uint64_t value = (uint64_t)(int64_t)sgprs[i].value;
        if (sgprs[i].kind != LW_SGPR_NUMBER)
            value += job->arguments;
        values[i] = (uint32_t)(sgprs[i].kind == LW_SGPR_ADDRESS_HIGH ? value >> 32 : value);
    }
    if (count)
        set_registers(stream, LW_COMPUTE_USER_DATA_0, values, count);
}

static uint32_t placement_hints(const lw_job *job) {
    uint32_t waves = lw_job_group_waves(job);
    return lw_in_field(waves % 4 == 0, LW_LIMITS_SIMD_DEST_CNTL) |
           lw_in_field(waves == 1, LW_LIMITS_CU_GROUP_COUNT);
}

static void set_kernel(lw_pm4_stream *stream, const lw_job *job) {
    uint64_t entry = (job->image + job->entry_offset) >> LW_COMPUTE_ADDRESS_SHIFT;
    uint64_t scratch = job->scratch >> LW_COMPUTE_ADDRESS_SHIFT;
    set_registers(stream, LW_COMPUTE_PGM_LO, WORDS(HALVES(entry)));
    set_registers(stream, LW_COMPUTE_PGM_RSRC1, WORDS(job->descriptor.rsrc1, lw_job_rsrc2(job)));
    set_registers(stream, LW_COMPUTE_PGM_RSRC3, WORDS(job->descriptor.rsrc3));
    set_registers(stream, LW_COMPUTE_DISPATCH_SCRATCH_BASE_LO, WORDS(HALVES(scratch)));
    set_registers(stream, LW_COMPUTE_TMPRING_SIZE, WORDS(job->tmpring_size));
    set_registers(stream, LW_COMPUTE_RESOURCE_LIMITS, WORDS(placement_hints(job)));
    set_registers(stream, LW_COMPUTE_NUM_THREAD_X, job->grid->threads, 3);
    set_user_data(stream, job);
}

static void flush_caches(lw_pm4_stream *stream) {
    const uint32_t caches = LW_GCR_GLI_INV | LW_GCR_GLK_INV | LW_GCR_GLV_INV | LW_GCR_GL1_INV |
                            LW_GCR_GLM_INV | LW_GCR_GLM_WB | LW_GCR_GL2_INV | LW_GCR_GL2_WB;
    const uint64_t everything = lw_low_bits(56);
    const uint32_t poll_interval = 10;
    put_packet(stream, LW_PM4_ACQUIRE_MEM,
               WORDS(0, HALVES(everything), 0, 0, poll_interval, caches));
}

static void write_time(lw_pm4_stream *stream, uint64_t address) {
    uint32_t event = lw_in_field(LW_EVENT_BOTTOM_OF_PIPE_TS, LW_EVENT_TYPE) |
                     lw_in_field(LW_EVENT_INDEX_END_OF_PIPE, LW_EVENT_INDEX);
    put_packet(stream, LW_PM4_RELEASE_MEM,
               WORDS(event, lw_in_field(LW_RELEASE_TIMESTAMP, LW_RELEASE_DATA_SEL), HALVES(address),
                     0, 0, 0));
}

void lw_pm4_dispatch(const lw_job *job, uint64_t times, lw_pm4_stream *stream) {
    const uint32_t *groups = job->grid->groups;
    uint32_t initiator = LW_INITIATOR_COMPUTE_SHADER_EN | LW_INITIATOR_FORCE_START_AT_000 |
                         LW_INITIATOR_ORDER_MODE |
                         (job->grid->kernel->wave_size == 32 ? LW_INITIATOR_CS_W32_EN : 0);
    set_defaults(stream);
    set_kernel(stream, job);
    flush_caches(stream);
    write_time(stream, times);
    put_packet(stream, LW_PM4_DISPATCH_DIRECT, WORDS(groups[0], groups[1], groups[2], initiator));
    put_packet(stream, LW_PM4_EVENT_WRITE,
               WORDS(lw_in_field(LW_EVENT_CS_PARTIAL_FLUSH, LW_EVENT_TYPE) |
                     lw_in_field(LW_EVENT_INDEX_PARTIAL_FLUSH, LW_EVENT_INDEX)));
    write_time(stream, times + sizeof(uint64_t));
    flush_caches(stream);
    while (stream->count % 8)
        LW_PUSH(*stream, LW_PM4_PADDING);
}

#define NAME_CASE(name, value) \
    case value: return #name;

static const char *opcode_name(uint32_t opcode) {
    switch (opcode) {
        LW_PM4_OPCODES(NAME_CASE)
    default: return "?";
    }
}

static const char *register_name(uint32_t number) {
    switch (number) {
        LW_COMPUTE_REGISTERS(NAME_CASE)
    default: return "?";
    }
}

static const struct {
    uint32_t number;
    const char *name;
    unsigned first, width;
} fields[] = {
    {LW_COMPUTE_PGM_RSRC1, "VGPRS", LW_RSRC1_VGPRS},
    {LW_COMPUTE_PGM_RSRC1, "FLOAT_MODE", LW_RSRC1_FLOAT_MODE},
    {LW_COMPUTE_PGM_RSRC1, "WGP_MODE", LW_RSRC1_WGP_MODE},
    {LW_COMPUTE_PGM_RSRC2, "SCRATCH_EN", LW_RSRC2_SCRATCH_EN},
    {LW_COMPUTE_PGM_RSRC2, "USER_SGPR", LW_RSRC2_USER_SGPR},
    {LW_COMPUTE_PGM_RSRC2, "TGID_EN", LW_RSRC2_TGID_EN},
    {LW_COMPUTE_PGM_RSRC2, "TIDIG_COMP_CNT", LW_RSRC2_TIDIG_COMP_CNT},
    {LW_COMPUTE_PGM_RSRC2, "LDS_SIZE", LW_RSRC2_LDS_SIZE},
    {LW_COMPUTE_TMPRING_SIZE, "WAVES", LW_TMPRING_WAVES},
    {LW_COMPUTE_TMPRING_SIZE, "WAVESIZE", LW_TMPRING_WAVESIZE},
};

static void describe_register(uint32_t number, uint32_t value, lw_bytes *out) {
    uint32_t sgpr = number - LW_COMPUTE_USER_DATA_0;
    if (sgpr < LW_COMPUTE_USER_DATA_COUNT)
        lw_bytes_printf(out, "COMPUTE_USER_DATA_%u = 0x%x (s%u)", sgpr, value, sgpr);
    else
        lw_bytes_printf(out, "COMPUTE_%s = 0x%x", register_name(number), value);
    for (size_t i = 0; i < LW_COUNT(fields); i++)
        if (fields[i].number == number)
            lw_bytes_printf(out, " %s=%u", fields[i].name,
                            lw_bit_field(value, fields[i].first, fields[i].width));
}

static void describe_packet(uint32_t opcode, const uint32_t *words, lw_bytes *out) {
    if (opcode == LW_PM4_DISPATCH_DIRECT)
        lw_bytes_printf(out, ": %u,%u,%u groups in wave%d, initiator 0x%x", words[0], words[1],
                        words[2], words[3] & LW_INITIATOR_CS_W32_EN ? 32 : 64, words[3]);
    else if (opcode == LW_PM4_ACQUIRE_MEM)
        lw_bytes_printf(out, ": write back and invalidate caches 0x%x", words[6]);
    else if (opcode == LW_PM4_RELEASE_MEM)
        lw_bytes_printf(out, ": write the clock to 0x%" PRIx64, lw_load64(&words[2]));
    else if (opcode == LW_PM4_EVENT_WRITE)
        lw_bytes_puts(out, ": CS_PARTIAL_FLUSH, wait for every wave");
}

void lw_pm4_trace(const lw_card *card, const lw_pm4_stream *stream) {
    lw_bytes text = {0};
    for (size_t at = 0; at < stream->count; at += 1 + lw_pm4_words(stream->items[at])) {
        uint32_t header = stream->items[at], opcode = lw_pm4_opcode(header);
        const uint32_t *words = &stream->items[at + 1];
        lw_bytes_truncate(&text, 0);
        describe_packet(opcode, words, &text);
        lw_card_trace(card, "  %08x %s%s", header, opcode_name(opcode), lw_bytes_text(&text));
        for (uint32_t i = 1; opcode == LW_PM4_SET_SH_REG && i < lw_pm4_words(header); i++) {
            lw_bytes_truncate(&text, 0);
            describe_register(words[0] + i - 1, words[i], &text);
            lw_card_trace(card, "             %s", lw_bytes_text(&text));
        }
    }
    lw_bytes_free(&text);
}
