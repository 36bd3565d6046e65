/* The program that turns tables/ into C. It stops at the first fault, and names the line. */
#ifndef LW_ISA_AMD_GENERATOR_H
#define LW_ISA_AMD_GENERATOR_H

#include "base/bits.h"
#include "base/bytes.h"
#include "base/map.h"
#include "isa/amd/tables.h"

enum { MOST_WORDS = 24, NOT_FOUND = -1 };

typedef struct line {
    const char *file;
    unsigned number, count;
    char *words[MOST_WORDS];
} line;

/* Where a format keeps an operand. */
typedef struct operand_field {
    bool exists;
    lw_amd_slot slot; /* only the kinds and the positions */
} operand_field;

typedef struct format {
    const line *source;
    lw_amd_format layout;
    unsigned generations;
    uint32_t only, unless; /* row flags */
    bool holds[LW_AMD_FAMILIES];
    unsigned opcode_base[LW_AMD_FAMILIES];
    uint64_t mask, values[2], defaults; /* its bits match either value */
    operand_field operands[LW_AMD_ROLES];
    uint8_t mark_bits[LW_AMD_ROLES][LW_AMD_MARKS];
    uint64_t optional; /* modifiers that a row must ask for */
} format;

typedef struct row {
    const line *source;
    lw_amd_row entry;
    unsigned number;
    lw_amd_slot slots[LW_AMD_MOST_SLOTS]; /* all but the positions */
    unsigned slot_count;
    uint64_t added, removed; /* modifiers */
    unsigned fixed_values[LW_AMD_TEXT_MODIFIERS];
} row;

typedef struct spelling {
    const char *text;
    size_t row;
} spelling;

typedef struct tables {
    lw_arena arena;
    lw_map classes, ids;
    LW_LIST(const char *) names; /* by id */
    LW_LIST(format) formats;
    LW_LIST(row) rows;
    LW_LIST(spelling) spellings;
    LW_LIST(lw_amd_form) forms;
    LW_LIST(lw_amd_slot) slots;
} tables;

/* words.c */

LW_PRINTF(2) _Noreturn void fail(const line *at, const char *message, ...);
/* The lines that have words, then one that has none. */
const line *read_lines(tables *all, const char *path);
/* These fail if the word is missing or malformed. */
char *word(const line *at, unsigned index);
unsigned read_number(const line *at, const char *text, uint64_t limit);
unsigned read_generations(const line *at, char *list);
unsigned read_class(const tables *all, const line *at, const char *name);
int known(const line *at, int index, const char *what, const char *name);

bool same(const char *a, const char *b);
/* Ends `text` at the separator and returns the rest; NULL if there is none. */
char *split(char *text, char separator);

/* Each gives an index, or NOT_FOUND. */
int find_family(const char *name);
int find_flag(const char *name);
int find_kind(const char *name);
int find_modifier(const char *name);
int find_notation(const char *name);
int find_role(const char *name);
int find_variant(const char *name);

void read_formats(tables *all, const char *path);
void read_rows(tables *all, const char *path);
/* Gives every row its forms. */
void make_forms(tables *all);
void write_ids(const tables *all, lw_bytes *out);
void write_tables(const tables *all, lw_bytes *out);

#endif
