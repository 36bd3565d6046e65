#include "vgpu/pm4.h"

#include <inttypes.h>

#include "device/amd/protocol.h"

enum { PATIENCE_SECONDS = 60, DEEPEST_CALL = 2, LONGEST_CHAIN = 1 << 20 };
enum { FIRST_SH_REGISTER = 0x2c00 }; /* among all of the chip's */

typedef struct stream {
    uint64_t address;
    uint32_t words_left, links;
} stream;

typedef struct packet {
    vgpu_processor *cp;
    stream *rest;
    const char *name;
    const uint32_t *words; /* after the header */
    uint32_t count;
} packet;

bool vgpu_word_compares(const vgpu_space *space, uint64_t address, unsigned function,
                        uint32_t reference, uint32_t mask) {
    const uint32_t *word = vgpu_readable(space, address & ~3ULL, 4, "a word to wait for");
    uint32_t value = __atomic_load_n(word, __ATOMIC_ACQUIRE) & mask;
    const bool results[] = {true,
                            (value < reference),
                            value <= reference,
                            value == reference,
                            value != reference,
                            value >= reference,
                            (value > reference)};
    if (function >= LW_COUNT(results))
        vgpu_fail(LW_KERNEL_ERROR, "a wait has comparison %u, which is reserved", function);
    return results[function];
}

void vgpu_publish(const vgpu_space *space, uint64_t address, uint64_t value, unsigned bytes,
                  const char *what) {
    if (address % bytes)
        vgpu_fail(LW_KERNEL_ERROR, "%s is at 0x%" PRIx64 ", which is not a multiple of %u", what,
                  address, bytes);
    void *host = vgpu_writable(space, address, bytes, what);
    if (bytes == sizeof(uint64_t))
        __atomic_store_n((uint64_t *)host, value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint32_t *)host, (uint32_t)value, __ATOMIC_RELEASE);
    vgpu_announce();
}

static uint64_t pair(const packet *p, unsigned first) {
    return lw_load64(&p->words[first]);
}

_Noreturn static void unsupported(const packet *p, const char *field, uint32_t value) {
    vgpu_fail(LW_UNSUPPORTED, "%s with %s %u is not supported", p->name, field, value);
}

static void set_register(const packet *p, uint32_t index, uint32_t value) {
    vgpu_processor *cp = p->cp;
    const char *name = vgpu_register_name(index);
    if (index >= VGPU_SH_REGISTERS || (!cp->graphics && index < LW_COMPUTE_DISPATCH_INITIATOR))
        vgpu_fail(LW_KERNEL_ERROR, "%s sets register 0x%x, which this ring does not have", p->name,
                  index);
    if (name)
        vgpu_trace("    0x%03x COMPUTE_%s = 0x%08x", index, name, value);
    cp->registers[index] = value;
    cp->is_set[index] = true;
}

static void set_sh_registers(const packet *p) {
    for (uint32_t i = 1; i < p->count; i++)
        set_register(p, (p->words[0] & 0xffff) + i - 1, p->words[i]);
}

static void load_sh_registers(const packet *p) {
    if (p->words[0] & 3)
        unsupported(p, "index", p->words[0] & 3);
    uint32_t count = lw_bit_field(p->words[3], 0, 14);
    const uint32_t *values =
        vgpu_readable(p->cp->space, pair(p, 0), count * 4ULL, "LOAD_SH_REG_INDEX's source");
    for (uint32_t i = 0; i < count; i++)
        set_register(p, (p->words[2] & 0xffff) + i, values[i]);
}

static void set_base(const packet *p) {
    p->cp->indirect_base = pair(p, 1);
}

static void dispatch_direct(const packet *p) {
    vgpu_trace("    size %u,%u,%u initiator 0x%08x", p->words[0], p->words[1], p->words[2],
               p->words[3]);
    vgpu_pm4_dispatch(p->cp, p->words, p->words[3]);
}

static void dispatch_indirect(const packet *p) {
    uint64_t address = p->count == 2 ? p->cp->indirect_base + p->words[0] : pair(p, 0);
    uint32_t size[3];
    memcpy(size, vgpu_readable(p->cp->space, address, sizeof size, "an indirect dispatch's size"),
           sizeof size);
    vgpu_pm4_dispatch(p->cp, size, p->words[p->count - 1]);
}

/* Where COPY_DATA and WRITE_DATA take and put their words. */
enum { REGISTER, MEMORY, CACHE, SOURCE_IMMEDIATE = 5, TARGET_MEMORY = 5, SOURCE_CLOCK = 9 };

static void put_words(const packet *p, uint64_t to, const void *words, uint32_t count) {
    uint32_t target = lw_bit_field(p->words[0], 8, 4);
    if (target != REGISTER && target != MEMORY && target != CACHE && target != TARGET_MEMORY)
        unsupported(p, "target", target);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = lw_load32((const uint32_t *)words + i);
        if (target == REGISTER)
            set_register(p, (uint32_t)to - FIRST_SH_REGISTER + i, word);
        else
            vgpu_publish(p->cp->space, to + 4ULL * i, word, 4, "a packet's target");
    }
}

static void write_data(const packet *p) {
    if (lw_bit_field(p->words[0], 16, 1))
        unsupported(p, "WR_ONE_ADDR", 1);
    put_words(p, pair(p, 1), &p->words[3], p->count - 3);
}

static void copy_data(const packet *p) {
    uint32_t source = lw_bit_field(p->words[0], 0, 4);
    uint32_t count = 1 + lw_bit_field(p->words[0], 16, 1);
    uint64_t value = source == SOURCE_CLOCK ? vgpu_ticks() : pair(p, 1);
    const void *words = &value;
    if (source == MEMORY || source == CACHE)
        words = vgpu_readable(p->cp->space, value, count * 4ULL, "COPY_DATA's source");
    else if (source != SOURCE_IMMEDIATE && source != SOURCE_CLOCK)
        unsupported(p, "source", source);
    put_words(p, pair(p, 3), words, count);
}

static void dma_data(const packet *p) {
    enum { GDS = 1, TO_NOWHERE = 2, FROM_PACKET = 2 };
    uint32_t target = lw_bit_field(p->words[0], 20, 2), source = lw_bit_field(p->words[0], 29, 2);
    uint32_t bytes = lw_bit_field(p->words[5], 0, 26);
    if (target == GDS || source == GDS)
        vgpu_fail(LW_UNSUPPORTED, "DMA_DATA with the global data share is not supported");
    if (lw_bit_field(p->words[5], 26, 4))
        unsupported(p, "address modes", lw_bit_field(p->words[5], 26, 4));
    if (!bytes || target == TO_NOWHERE)
        return;
    uint8_t *to = vgpu_writable(p->cp->space, pair(p, 3), bytes, "DMA_DATA's target");
    if (source != FROM_PACKET)
        memmove(to, vgpu_readable(p->cp->space, pair(p, 1), bytes, "DMA_DATA's source"), bytes);
    for (uint32_t i = 0; source == FROM_PACKET && i < bytes; i++)
        to[i] = (uint8_t)(p->words[1] >> 8 * (i % 4));
}

static void release_memory(const packet *p) {
    uint32_t data = lw_bit_field(p->words[1], LW_RELEASE_DATA_SEL);
    if (data > LW_RELEASE_TIMESTAMP)
        unsupported(p, "DATA_SEL", data);
    if (data != LW_RELEASE_NOTHING)
        vgpu_publish(p->cp->space, pair(p, 2),
                     data == LW_RELEASE_TIMESTAMP ? vgpu_ticks() : pair(p, 4),
                     data == LW_RELEASE_32_BITS ? 4 : 8, "RELEASE_MEM's target");
}

/* Events with an address sample the graphics pipeline's counters. */
static void write_event(const packet *p) {
    if (p->count > 1)
        unsupported(p, "event", lw_bit_field(p->words[0], LW_EVENT_TYPE));
}

static void wait_for_memory(const packet *p) {
    if (lw_bit_field(p->words[0], 4, 2) != MEMORY)
        unsupported(p, "space", lw_bit_field(p->words[0], 4, 2));
    uint64_t address = pair(p, 1), start = vgpu_now();
    while (!vgpu_word_compares(p->cp->space, address, p->words[0] & 7, p->words[3], p->words[4])) {
        if (vgpu_now() - start > VGPU_MILLISECOND * 1000 * PATIENCE_SECONDS)
            vgpu_fail(LW_KERNEL_ERROR, "the GPU has waited %u seconds for the word at 0x%" PRIx64,
                      PATIENCE_SECONDS, address);
        vgpu_wait(vgpu_now() + VGPU_MILLISECOND);
    }
}

static void execute_if(const packet *p) {
    uint32_t skipped = lw_bit_field(p->words[3], 0, 14);
    if (skipped > p->rest->words_left)
        vgpu_fail(LW_KERNEL_ERROR, "COND_EXEC reaches past the end of its command buffer");
    if (lw_load32(vgpu_readable(p->cp->space, pair(p, 0), 4, "COND_EXEC's condition")))
        return;
    p->rest->address += 4ULL * skipped;
    p->rest->words_left -= skipped;
}

static void indirect_buffer(const packet *p) {
    uint32_t words = lw_bit_field(p->words[2], 0, 20);
    if (!lw_bit_field(p->words[2], 20, 1))
        vgpu_pm4_run(p->cp, pair(p, 0), words);
    else if (p->rest->links == LONGEST_CHAIN)
        vgpu_fail(LW_KERNEL_ERROR, "the command buffers are chained in a loop");
    else
        *p->rest = (stream){pair(p, 0), words, p->rest->links + 1};
}

enum { ANY = 1 << 14 };

/* Those with no function order work and caches, or set what only drawing uses. */
static const struct rule {
    uint16_t least, most; /* words */
    bool graphics_only;
    void (*run)(const packet *p);
} rules[256] = {
    [LW_PM4_NOP] = {0, ANY, false, NULL},
    [LW_PM4_SET_BASE] = {3, 3, false, set_base},
    [LW_PM4_CLEAR_STATE] = {1, 1, true, NULL},
    [LW_PM4_DISPATCH_DIRECT] = {4, 4, false, dispatch_direct},
    [LW_PM4_DISPATCH_INDIRECT] = {2, 3, false, dispatch_indirect},
    [LW_PM4_COND_EXEC] = {4, 4, false, execute_if},
    [LW_PM4_CONTEXT_CONTROL] = {2, 2, true, NULL},
    [LW_PM4_WRITE_DATA] = {4, ANY, false, write_data},
    [LW_PM4_WAIT_REG_MEM] = {6, 6, false, wait_for_memory},
    [LW_PM4_INDIRECT_BUFFER] = {3, 3, false, indirect_buffer},
    [LW_PM4_COPY_DATA] = {5, 5, false, copy_data},
    [LW_PM4_PFP_SYNC_ME] = {1, 1, true, NULL},
    [LW_PM4_EVENT_WRITE] = {1, 3, false, write_event},
    [LW_PM4_RELEASE_MEM] = {7, 7, false, release_memory},
    [LW_PM4_DMA_DATA] = {6, 6, false, dma_data},
    [LW_PM4_ACQUIRE_MEM] = {7, 7, false, NULL},
    [LW_PM4_LOAD_SH_REG_INDEX] = {4, 4, false, load_sh_registers},
    [LW_PM4_SET_CONFIG_REG] = {2, ANY, true, NULL},
    [LW_PM4_SET_CONTEXT_REG] = {2, ANY, true, NULL},
    [LW_PM4_SET_SH_REG] = {2, ANY, false, set_sh_registers},
    [LW_PM4_SET_UCONFIG_REG] = {2, ANY, false, NULL},
    [LW_PM4_SET_UCONFIG_REG_INDEX] = {2, ANY, true, NULL},
    [LW_PM4_SET_SH_REG_INDEX] = {2, ANY, false, set_sh_registers},
};

#define NAME(name, value) [value] = #name,
static const char *const names[256] = {LW_PM4_OPCODES(NAME)};
#undef NAME

static void check_header(const vgpu_processor *cp, const stream *s, uint32_t header) {
    uint32_t opcode = lw_pm4_opcode(header), count = lw_pm4_words(header);
    const struct rule *rule = &rules[opcode];
    if (lw_pm4_type(header) != 3)
        vgpu_fail(LW_KERNEL_ERROR, "the word 0x%08x at 0x%" PRIx64 " is no PM4 header", header,
                  s->address);
    if (!rule->most)
        vgpu_fail(LW_UNSUPPORTED,
                  "PM4 opcode 0x%02x at 0x%" PRIx64 " is not supported: this GPU only computes",
                  opcode, s->address);
    const char *problem = count < rule->least || count > rule->most ? "has the wrong length"
                          : count >= s->words_left ? "runs past the end of its command buffer"
                          : rule->graphics_only && !cp->graphics ? "is not for a compute ring"
                                                                 : NULL;
    if (problem)
        vgpu_fail(LW_KERNEL_ERROR, "%s at 0x%" PRIx64 ", with %u words after its header, %s",
                  names[opcode], s->address, count, problem);
}

static void run_packet(vgpu_processor *cp, stream *s) {
    if (s->address % 4)
        vgpu_fail(LW_KERNEL_ERROR, "the command buffer at 0x%" PRIx64 " is misaligned", s->address);
    const uint32_t *words =
        vgpu_readable(cp->space, s->address, 4ULL * s->words_left, "a command buffer");
    check_header(cp, s, words[0]);
    uint32_t opcode = lw_pm4_opcode(words[0]);
    packet p = {cp, s, names[opcode], words + 1, lw_pm4_words(words[0])};
    s->address += 4ULL * (1 + p.count);
    s->words_left -= 1 + p.count;
    if (opcode != LW_PM4_NOP)
        vgpu_trace("  %s", p.name);
    if (rules[opcode].run)
        rules[opcode].run(&p);
}

void vgpu_pm4_run(vgpu_processor *cp, uint64_t address, uint32_t words) {
    if (++cp->depth > DEEPEST_CALL)
        vgpu_fail(LW_KERNEL_ERROR, "command buffers call one another more than one level deep");
    for (stream s = {address, words, 0}; s.words_left;)
        run_packet(cp, &s);
    cp->depth--;
}
