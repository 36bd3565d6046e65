#include "lanewise/explain.h"

#include "base/bits.h"
#include "base/report.h"
#include "isa/manual.h"

/* Takes `7e000280`, `80 02 00 7e`, `[0x80,0x02,0x00,0x7e]` and `0x7e000280`. */
static bool parse_hex(const char *text, bool as_words, lw_bytes *code) {
    static const char gaps[] = " \t\n,[]";
    for (text += strspn(text, gaps); *text; text += strspn(text, gaps)) {
        bool prefixed = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
        text += prefixed ? 2 : 0;
        size_t digits = strspn(text, "0123456789abcdefABCDEF");
        if (!digits || digits % 2 || (text[digits] && !strchr(gaps, text[digits])))
            return false;
        bool number = prefixed || (as_words && digits == 8);
        for (size_t i = 0; i < digits; i += 2) {
            const char *pair = text + (number ? digits - 2 - i : i);
            lw_bytes_putc(code, (char)strtoul((char[]){pair[0], pair[1], 0}, NULL, 16));
        }
        text += digits;
    }
    return code->size;
}

/* Returns how many bytes were instructions. */
static size_t explain_all(lw_target target, const lw_bytes *code, lw_bytes *out) {
    size_t at = 0;
    for (uint32_t size = 1; size && at < code->size; at += size) {
        size_t before = out->size;
        if (at)
            lw_bytes_putc(out, '\n');
        size =
            target.chip->isa->manual->explain_code(target, code->data + at, code->size - at, out);
        if (!size)
            lw_bytes_truncate(out, before);
    }
    return at;
}

static lw_status explain_code(lw_target target, const lw_bytes *code, lw_report *report,
                              lw_bytes *out) {
    size_t done = explain_all(target, code, out);
    if (done == code->size)
        return LW_OK;
    lw_report_fail(report, LW_USAGE_ERROR, NULL,
                   "the bytes from offset %zu on are no whole %s instruction", done,
                   target.chip->name);
    lw_report_fix(report, lw_report_last(report),
                  "give bytes in memory order, or start each 32-bit word with 0x");
    return LW_USAGE_ERROR;
}

/* A line copied from a kernel may use its labels and names, and so have no encoding alone. */
static void explain_mnemonic(lw_target target, const char *line, lw_bytes *out) {
    line += strspn(line, " \t");
    lw_span mnemonic = {line, line + strcspn(line, " \t")};
    if (target.chip->isa->manual->explain_name(target, mnemonic, out))
        lw_bytes_puts(
            out, "\nThat is the instruction in general, since the line does not assemble by "
                 "itself.\nFor its own bits, write registers and numbers in place of any names.\n");
}

static lw_status explain_source(lw_target target, const char *line, lw_report *report,
                                lw_bytes *out) {
    lw_assemble_options options = {.target = target.chip->name, .wave64 = target.wave_size == 64};
    lw_program *program = NULL;
    lw_bytes code = {0};
    lw_status status = lw_assemble("explain", line, strlen(line), &options, report, &program);
    if (status == LW_OK)
        status = lw_program_write(program, LW_FORMAT_RAW, report, &code);
    if (status == LW_OK)
        status = code.size ? explain_code(target, &code, report, out)
                           : lw_report_fail(report, LW_USAGE_ERROR, NULL, "that is no instruction");
    if (status == LW_KERNEL_ERROR)
        explain_mnemonic(target, line, out);
    lw_bytes_free(&code);
    lw_program_destroy(program);
    return status;
}

/* Listings print words with no prefix, in capitals. */
static bool looks_like_words(const char *text) {
    return strpbrk(text, "ABCDEF") && !strpbrk(text, "abcdef");
}

lw_status lw_explain(const char *what, const char *target_name, bool wave64, lw_report *report,
                     lw_bytes *out) {
    lw_target target = {0};
    lw_bytes scratch = {0};
    lw_status status = lw_find_chip(lw_span_of(target_name), &target.chip, &scratch);
    if (status != LW_OK) {
        lw_report_fail(report, status, NULL, "%s", lw_bytes_text(&scratch));
    } else if (!target.chip->isa->manual) {
        status = lw_report_fail(report, LW_UNSUPPORTED, NULL,
                                "the instructions of %s cannot be explained", target.chip->name);
    } else {
        target.wave_size = wave64 ? 64 : target.chip->isa->default_wave_size;
        if (!target.chip->isa->manual->explain_name(target, lw_span_trim(lw_span_of(what)), out))
            status = parse_hex(what, looks_like_words(what), &scratch)
                         ? explain_code(target, &scratch, report, out)
                         : explain_source(target, what, report, out);
    }
    lw_bytes_free(&scratch);
    return status;
}
