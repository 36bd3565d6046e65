/* The text of `as -S`: each line that was assembled, after expansion, with the short form's names
 * replaced. The changes wait until the end, when every label has its final name. */
#include <inttypes.h>

#include "asm/assembler.h"

void lw_asm_echo(lw_assembler *as) {
    if (!as->echoing)
        return;
    lw_statement *statement = &as->frame->statement;
    lw_span raw = statement->raw;
    raw.end -= raw.end > raw.start && raw.end[-1] == '\r';
    statement->echo = as->echo.size;
    lw_bytes_append(&as->echo, raw.start, lw_span_length(raw));
    lw_bytes_putc(&as->echo, '\n');
}

void lw_asm_echo_before(lw_assembler *as, const char *lines) {
    if (as->echoing)
        LW_PUSH(as->edits, (lw_edit){LW_MIN(as->frame->statement.echo, as->echo.size),
                                     .text = lw_arena_string(&as->arena, lines)});
}

void lw_asm_edit(lw_assembler *as, lw_span at, const char *text, lw_symbol_id symbol) {
    const lw_statement *statement = &as->frame->statement;
    if (as->echoing && statement->echo != SIZE_MAX && at.start >= statement->base &&
        at.end <= statement->text.end)
        LW_PUSH(as->edits, (lw_edit){statement->echo + (size_t)(at.start - statement->base),
                                     lw_span_length(at), text, symbol});
}

void lw_asm_hide(lw_assembler *as, lw_echo how) {
    if (!as->echoing || how == LW_ECHO_KEEP)
        return;
    const lw_statement *statement = &as->frame->statement;
    lw_span text = statement->text;
    if (how == LW_ECHO_COMMENT) {
        lw_asm_edit(as, text, lw_arena_printf(&as->arena, "// %.*s", LW_SPAN_ARGS(text)), 0);
    } else if (lw_span_length(lw_span_trim(statement->raw)) > lw_span_length(text)) {
        lw_asm_edit(as, text, "", 0);
    } else {
        lw_bytes_truncate(&as->echo, statement->echo);
        as->frame->statement.echo = SIZE_MAX;
    }
}

/* By place: an insertion first, and a change before those that lie inside it. */
static int compare_edits(const void *first, const void *second) {
    const lw_edit *a = first;
    const lw_edit *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (!a->length || !b->length)
        return (a->length != 0) - (b->length != 0);
    return (a->length < b->length) - (a->length > b->length);
}

static const char *final_name(const lw_assembler *as, lw_symbol_id id) {
    const lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    bool borrowed = symbol->fallback && symbol->state == LW_VARIABLE && !symbol->defined.line;
    return borrowed ? final_name(as, symbol->fallback) : symbol->out.name;
}

void lw_asm_write_vendor_text(lw_assembler *as, lw_bytes *out) {
    as->isa->directives->print_target(as->program->target, as->options, out);
    for (size_t i = 0; i < as->options->definition_count; i++)
        lw_bytes_printf(out, ".set %s, %" PRId64 "\n", as->options->definitions[i].name,
                        as->options->definitions[i].value);
    if (as->edits.count)
        qsort(as->edits.items, as->edits.count, sizeof(lw_edit), compare_edits);
    const char *text = lw_bytes_text(&as->echo);
    size_t done = 0;
    for (size_t i = 0; i < as->edits.count; i++) {
        const lw_edit *edit = &as->edits.items[i];
        if (edit->offset < done)
            continue;
        lw_bytes_append(out, text + done, edit->offset - done);
        lw_bytes_puts(out, edit->text ? edit->text : final_name(as, edit->symbol));
        done = edit->offset + edit->length;
    }
    lw_bytes_append(out, text + done, as->echo.size - done);
}
