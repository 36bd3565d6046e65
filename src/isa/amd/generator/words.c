/* The words that tables are made of. */
#include <stdio.h>

#include "base/file.h"
#include "isa/amd/generator/generator.h"

enum { LARGEST_TABLE = 1 << 24 };

void fail(const line *at, const char *message, ...) {
    va_list arguments;
    va_start(arguments, message);
    fprintf(stderr, "%s:%u: error: ", at->file, at->number);
    vfprintf(stderr, message, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(1);
}

bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

char *split(char *text, char separator) {
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = 0;
    return rest;
}

const line *read_lines(tables *all, const char *path) {
    lw_bytes bytes = {0};
    int error = lw_read_file(path, LARGEST_TABLE, &bytes);
    if (error)
        fail(&(line){.file = path}, "%s", strerror(error));
    char *rest = lw_arena_string(&all->arena, lw_bytes_text(&bytes));
    free(bytes.data);

    LW_LIST(line) lines = {0};
    for (unsigned number = 1; rest; number++) {
        char *text = rest;
        rest = split(text, '\n');
        split(text, '#');
        line next = {.file = path, .number = number};
        for (char *found = strtok(text, " \t\r"); found; found = strtok(NULL, " \t\r")) {
            if (next.count == MOST_WORDS)
                fail(&next, "too many words");
            next.words[next.count++] = found;
        }
        if (next.count)
            LW_PUSH(lines, next);
    }
    LW_PUSH(lines, (line){.file = path});
    const line *kept = lw_arena_copy(&all->arena, lines.items, lines.count * sizeof(line));
    LW_LIST_FREE(lines);
    return kept;
}

char *word(const line *at, unsigned index) {
    if (index >= at->count)
        fail(at, "expected more after `%s`", at->words[at->count - 1]);
    return at->words[index];
}

unsigned read_number(const line *at, const char *text, uint64_t limit) {
    char *end;
    unsigned long long value = strtoull(text, &end, 0);
    if (!lw_is_digit(*text) || *end || value > limit)
        fail(at, "expected a number up to %llu, not `%s`", (unsigned long long)limit, text);
    return (unsigned)value;
}

int known(const line *at, int index, const char *what, const char *name) {
    if (index == NOT_FOUND)
        fail(at, "unknown %s `%s`", what, name);
    return index;
}

/* The place of `name` in a list with a space after each word. */
static int find(const char *list, const char *name) {
    size_t length = strlen(name);
    for (int index = 0; *list; index++, list = strchr(list, ' ') + 1)
        if (strncmp(list, name, length) == 0 && list[length] == ' ')
            return index;
    return NOT_FOUND;
}

unsigned read_generations(const line *at, char *list) {
    unsigned generations = 0;
    while (list) {
        char *name = list;
        list = split(name, ',');
        generations |=
            1U << known(at, find("rdna2 rdna3 rdna3.5 rdna4 ", name), "generation", name);
    }
    return generations;
}

unsigned read_class(const tables *all, const line *at, const char *name) {
    const size_t *kinds = lw_map_find(&all->classes, lw_span_of(name));
    return kinds ? (unsigned)*kinds : 1U << known(at, find_kind(name), "class", name);
}

/* Each list is in the order of its enum. */

int find_family(const char *name) {
    return find("sop1 sop2 sopc sopk sopp smem vop1 vop2 vopc vop3 vop3p vopd vinterp ldsdir ds "
                "flat global scratch mubuf mtbuf mimg exp ",
                name);
}

int find_flag(const char *name) {
    return find(
        "short-only no-dpp second-only carries mix two-offsets bare accumulates updates "
        "one-scalar reads-vcc gds-only swizzles atomic compares gathers "
        "multisampled displaced biased gradients g16 level no-coordinates ray permutes splats ",
        name);
}

int find_kind(const char *name) {
    return find("vgpr sgpr vcc exec_lo exec_hi m0 null aperture scc inline literal ", name);
}

int find_modifier(const char *name) {
    return find("immediate clamp omod dpp_ctrl row_mask bank_mask bound_ctrl fi offset offset1 gds "
                "glc slc dlc offen idxen tfe data_format dmask dim unorm r128 a16 d16 lwe target "
                "done row_en attribute wait op_sel op_sel_hi neg_lo neg_hi ",
                name);
}

int find_notation(const char *name) {
    return find("value number hex unsigned optional branch waitcnt depctr delay hwreg message "
                "version target attribute ",
                name);
}

int find_role(const char *name) {
    return find("dst carry src0 src1 src2 src3 address base soffset sampler ", name);
}

int find_variant(const char *name) {
    return find("short long dpp16 long_dpp16 dpp8 long_dpp8 second scattered ", name);
}
