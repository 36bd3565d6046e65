/* Directives that speak to the user, or that choose what is read. */
#include "asm/assembler.h"

static bool say(lw_assembler *as, lw_span *text, int severity) {
    lw_bytes message = {0};
    bool good = !lw_scan_peek(text) || lw_asm_string(as, text, &message);
    if (good)
        lw_asm_report(as, (lw_severity)severity, lw_asm_origin(as, (lw_span){0}), "%s",
                      message.size ? lw_bytes_text(&message) : "the source reaches this line");
    lw_bytes_free(&message);
    return good;
}

static bool give_up(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_asm_error(as, (lw_span){0}, "the source aborts here%.*s", LW_SPAN_ARGS(*text));
    return lw_asm_stop(as);
}

static bool end(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    as->ended = true;
    return true;
}

static bool include(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    uint32_t file = 0;
    size_t known = as->files.count;
    if (!lw_asm_load_file(as, text, &file) || !lw_asm_nothing_more(as, *text))
        return false;
    /* Files that include each other twice over would otherwise run for ever. */
    enum { LINES_PER_INCLUDE = 64 };
    if (file < known &&
        !lw_asm_spend(as, LINES_PER_INCLUDE, lw_span_length(as->files.items[file].bytes)))
        return false;
    lw_asm_push_file(as, file);
    return true;
}

const lw_asm_directive lw_message_directives[] = {
    {".error", say, .variant = LW_ERROR},
    {".err", say, .variant = LW_ERROR},
    {".warning", say, .variant = LW_WARNING},
    {".print", say, .variant = LW_NOTE},
    {".abort", .run = give_up},
    {".end", end, .echo = LW_ECHO_DROP},
    {".include", include, .echo = LW_ECHO_COMMENT},
    {0},
};
