#include "amd/lines.h"

#include "isa/amd/codec.h"

lw_target rdna3(uint32_t wave_size) {
    return (lw_target){&lw_amd_isa.chips[0], wave_size};
}

const char *to_hex(const uint8_t *bytes, size_t size) {
    char text[2 * LW_LONGEST_INSTRUCTION + 1] = {0};
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] % 16 : bytes[i / 2] / 16];
    return format_text("%s", text);
}

size_t from_hex(const char *hex, uint8_t out[LW_LONGEST_INSTRUCTION]) {
    size_t size = strlen(hex) / 2;
    assert_in_range(size, 0, LW_LONGEST_INSTRUCTION);
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    return size;
}

typedef struct host {
    lw_parse_host base;
    assembled *result;
} host;

static void report(lw_parse_host *base, lw_severity severity, lw_span at, const char *message,
                   const char *fix) {
    (void)severity;
    assembled *result = ((host *)base)->result;
    result->reports++;
    result->message = format_text("%s", message);
    result->fix = format_text("%s", fix ? fix : "");
    result->blamed = format_text("%.*s", LW_SPAN_ARGS(at));
}

static bool expression(lw_parse_host *base, lw_span *text, bool stop_at_bar, lw_expression *out) {
    (void)stop_at_bar;
    lw_span name = lw_scan_name(text);
    *out = (lw_expression){.kind = LW_DEFERRED, .text = name};
    if (lw_span_is(name, "count"))
        *out = (lw_expression){.integer = 8, .is_parameter = true, .text = name};
    if (!lw_span_empty(name))
        return true;
    char *integer_end;
    char *end;
    out->integer = (int64_t)strtoull(text->start, &integer_end, 0);
    out->real = strtod(text->start, &end);
    out->kind = end > integer_end ? LW_REAL : LW_INTEGER;
    if (end == text->start || lw_continues_name(*end)) {
        report(base, LW_ERROR, *text, "expected an expression", NULL);
        return false;
    }
    out->text.end = text->start = end;
    return true;
}

static bool named_register(lw_parse_host *base, lw_span name, lw_register *out) {
    (void)base;
    bool is_sum = lw_span_is(name, "sum");
    *out = is_sum ? (lw_register){.vector = true, .index = 7, .count = 1}
                  : (lw_register){.index = 4, .count = 2};
    return is_sum || lw_span_is(name, "pair");
}

assembled assemble_line(uint32_t wave_size, const char *line) {
    assembled result = {0};
    host tiny = {{rdna3(wave_size), expression, named_register, report}, &result};
    if (lw_amd_isa.syntax->assemble(&tiny.base, lw_span_of(line), &result.encoded))
        result.hex = to_hex(result.encoded.bytes, result.encoded.size);
    else if (result.reports != 1)
        fail_msg("`%s` is refused with %u reports", line, result.reports);
    return result;
}

const char *disassemble_hex(uint32_t wave_size, const char *hex, uint32_t *size) {
    uint8_t bytes[LW_LONGEST_INSTRUCTION];
    lw_bytes text = {0};
    *size = lw_amd_isa.syntax->disassemble(rdna3(wave_size), bytes, from_hex(hex, bytes),
                                           &(lw_printing){0}, &text);
    const char *kept = *size ? format_text("%s", lw_bytes_text(&text)) : NULL;
    free(text.data);
    return kept;
}

static lw_span take_line(const char **text) {
    lw_span line = {*text, strchrnul(*text, '\n')};
    *text = line.end + (*line.end != 0);
    return lw_span_trim(line);
}

/* From a line that ends `encoding: [0x01,0x02]`; NULL for any other. */
static const char *listed_encoding(lw_span line) {
    const char *at = memmem(line.start, lw_span_length(line), "encoding: [", 11);
    uint8_t bytes[LW_LONGEST_INSTRUCTION];
    size_t size = 0;
    for (at = at ? at + 10 : NULL; at && *at != ']'; at += strcspn(at + 1, ",]") + 1)
        bytes[size++] = (uint8_t)strtoul(at + 1, NULL, 16);
    return size ? to_hex(bytes, size) : NULL;
}

/* One of these follows each entry, so that a refused entry leaves a gap that can be seen. */
static const char separator[] = "s_nop 0x1234";

static const char *single_spaced(lw_span line) {
    char text[512];
    size_t length = 0;
    for (const char *at = line.start; at < line.end && length < sizeof text; at++)
        if (*at != ' ' || at[-1] != ' ')
            text[length++] = *at;
    return format_text("%.*s", (int)length, text);
}

typedef struct question {
    uint32_t wave_size;
    const char *option;
    void (*write)(lw_bytes *out, const char *entry);
    const char *(*read)(lw_span line);
} question;

static void read_answers(const question *asked, const char *listing, texts *answers) {
    const char *first = NULL;
    while (*listing) {
        lw_span line = take_line(&listing);
        if (lw_span_starts_with(line, separator)) {
            LW_PUSH(*answers, first);
            first = NULL;
        } else if (!first && !lw_span_empty(line) && *line.start != '.') {
            first = asked->read(line);
        }
    }
}

/* A few byte strings crash llvm-mc. Halving finds them, and they count as refused. */
static void ask(const question *asked, const char *const *entries, size_t count, texts *answers) {
    lw_bytes input = {0};
    for (size_t i = 0; i < count; i++)
        asked->write(&input, entries[i]);
    write_text("in.s", lw_bytes_text(&input));
    free(input.data);
    command_result result =
        run_command("LLVM_DISABLE_SYMBOLIZATION=1 llvm-mc-22 -triple=amdgcn-amd-amdhsa "
                    "-mcpu=gfx1100 -mattr=+real-true16,+wavefrontsize%u %s in.s",
                    asked->wave_size, asked->option);
    size_t before = answers->count;
    if (result.status <= 128) {
        read_answers(asked, result.out, answers);
    } else if (count == 1) {
        LW_PUSH(*answers, NULL);
    } else {
        ask(asked, entries, count / 2, answers);
        ask(asked, entries + count / 2, count - count / 2, answers);
    }
    if (answers->count - before != count)
        fail_msg("llvm-mc-22 gave too few answers: %.200s", result.err);
}

static void write_line(lw_bytes *out, const char *line) {
    lw_bytes_printf(out, "%s\n%s\n", line ? line : "", separator);
}

static void write_hex(lw_bytes *out, const char *hex) {
    lw_bytes_putc(out, '[');
    for (; *hex; hex += 2)
        lw_bytes_printf(out, "0x%.2s ", hex);
    lw_bytes_puts(out, "]\n[0x34 0x12 0x80 0xbf]\n");
}

texts llvm_assemble(uint32_t wave_size, texts lines) {
    texts answers = {0};
    ask(&(question){wave_size, "-show-encoding", write_line, listed_encoding}, lines.items,
        lines.count, &answers);
    return answers;
}

texts llvm_disassemble(uint32_t wave_size, texts hexes) {
    texts answers = {0};
    ask(&(question){wave_size, "-disassemble", write_hex, single_spaced}, hexes.items, hexes.count,
        &answers);
    return answers;
}

size_t form_count(void) {
    size_t last = 0;
    for (size_t variant = 0; variant < LW_AMD_VARIANTS; variant++)
        last = LW_MAX(last, lw_amd_rows[lw_amd_row_count - 1].forms[LW_AMD_RDNA3][variant]);
    return last + 1;
}

/* The bits that choose this form. */
static uint64_t choosing_bits(const lw_amd_form *form) {
    unsigned prefix = (uint32_t)form->bits >> (32 - LW_AMD_PREFIX_BITS);
    const lw_amd_pattern *pattern =
        &lw_amd_patterns[lw_amd_patterns_by_prefix[LW_AMD_RDNA3][prefix]];
    while ((form->bits & pattern->mask) != pattern->value)
        pattern++;
    lw_amd_bits opcode = lw_amd_format_of(form)->opcode;
    return pattern->mask | lw_low_bits(opcode.width) << opcode.first;
}

static uint64_t sparse_bits(uint64_t *seed) {
    uint64_t bits = random_next(seed);
    for (uint32_t left = random_below(seed, 3); left; left--)
        bits &= random_next(seed);
    return bits;
}

/* Puts values that chance would seldom pick where the form has operands. */
static uint64_t with_rare_codes(uint64_t *seed, const lw_amd_form *form, uint64_t bits) {
    static const uint16_t codes[] = {
        LW_AMD_LITERAL,    LW_AMD_LITERAL, LW_AMD_NULL,  LW_AMD_VCC_LO, LW_AMD_EXEC_LO,  LW_AMD_M0,
        LW_AMD_LAST_FLOAT, LW_AMD_SCC,     LW_AMD_VGPR0, LW_AMD_VGPR0,  LW_AMD_CODES - 1};
    for (unsigned i = 0; i < form->slot_count; i++) {
        lw_amd_bits field = lw_amd_slots_of(form)[i].bits;
        if (field.first >= 64 || random_below(seed, 4))
            continue;
        uint64_t mask = lw_low_bits(field.width) << field.first;
        bits = (bits & ~mask) |
               ((uint64_t)codes[random_below(seed, LW_COUNT(codes))] << field.first & mask);
    }
    return bits;
}

const char *random_encoding(uint64_t *seed, uint32_t wave_size, size_t number) {
    static const uint32_t literals[] = {0,      64,         65,         0x3c00,     0x3118,
                                        0xffff, 0x3f800000, 0x3ff00000, 0xfffffff0, 0x87654321};
    const lw_amd_form *form = &lw_amd_forms[number];
    uint64_t fixed = choosing_bits(form);
    uint64_t low = with_rare_codes(seed, form, sparse_bits(seed));
    uint8_t bytes[LW_AMD_LONGEST];
    lw_store64(bytes, (form->bits & fixed) | (low & ~fixed));
    lw_store64(bytes + 8, sparse_bits(seed));
    uint32_t size = lw_amd_format_of(form)->size;
    if (random_below(seed, 2))
        lw_store32(bytes + size, literals[random_below(seed, LW_COUNT(literals))]);

    /* Clearing the unused bits makes an instruction likely; flipping one looks for what we lack. */
    lw_amd_instruction instruction;
    if (lw_amd_decode(rdna3(wave_size), bytes, sizeof bytes, &instruction))
        lw_amd_encode(&instruction, bytes);
    if (!random_below(seed, 3))
        bytes[random_below(seed, size)] ^= (uint8_t)(1 << random_below(seed, 8));
    return to_hex(bytes, size + 4);
}
