/* A program's listing. It is planned first: what is named where, and what refers to it. Then each
 * section is printed in one pass. */
#ifndef LW_DIS_LISTING_H
#define LW_DIS_LISTING_H

#include "isa/directives.h"

/* A symbol that the listing defines in a section. */
typedef struct lw_mark {
    uint64_t offset;
    uint32_t symbol;
    const lw_kernel *starts;    /* the kernel whose code this is, or NULL */
    const lw_kernel *describes; /* the kernel whose descriptor this is, */
    const char *descriptor;     /* if these directives can express it */
} lw_mark;

typedef enum lw_reference_form {
    LW_BY_RELOCATION,
    LW_BY_LOW_DISTANCE, /* from `origin`, within one section: the assembler works it out */
    LW_BY_HIGH_DISTANCE
} lw_reference_form;

/* Bytes that are printed as an expression. */
typedef struct lw_reference {
    uint64_t offset;
    lw_relocation_kind kind;
    lw_reference_form form;
    uint32_t symbol;  /* one with a name in the listing, or LW_UNDEFINED for the label at */
    uint32_t section; /* this section's, or LW_ABSOLUTE for no label, */
    uint64_t target;  /* this offset */
    int64_t addend;
    uint64_t origin;
} lw_reference;

typedef struct lw_listed_section {
    bool listed;
    uint64_t label_base; /* a label is named after this plus its offset */
    uint64_t *labels;    /* a bit for each offset, up to and with the size; NULL if none is set */
    LW_LIST(lw_mark) marks;           /* by offset */
    LW_LIST(lw_reference) references; /* by offset */
} lw_listed_section;

typedef struct lw_listed_symbol {
    const char *name;    /* as it is printed; NULL if it is left out */
    bool is_operand;     /* instructions can name it: it does not read as a register */
    bool is_descriptor;  /* and so its bytes are data */
    bool made_protected; /* its descriptor's directives set its visibility */
} lw_listed_symbol;

typedef struct lw_listing {
    const lw_program *program;
    const lw_isa *isa;
    lw_disassemble_options options;
    lw_bytes *out;
    lw_arena arena;
    lw_listed_section *sections;
    lw_listed_symbol *symbols;
    uint32_t wave_size; /* in which the assembler is, at the end of the text so far */
    lw_bytes operand;   /* scratch */
} lw_listing;

/* Instructions start at multiples of this. */
static inline uint64_t lw_listing_unit(const lw_listing *listing) {
    return listing->isa->directives->instruction_alignment;
}

/* A pass over a section. */
typedef struct lw_walk {
    lw_listing *listing;
    uint32_t index;
    const lw_section *section;
    const lw_listed_section *plan;
    lw_target target;
    uint64_t at, size;
    size_t mark, reference; /* the next of each */
    uint64_t label;         /* the next one's offset */
} lw_walk;

/* names.c */

/* Chooses the sections, names the symbols and makes the marks. */
void lw_listing_name(lw_listing *listing);
/* In double quotes, if it could not be read without. */
const char *lw_listing_quote(lw_listing *listing, const char *name);

/* The last mark at or before an offset that passes the test; NULL if none at that place does. */
const lw_mark *lw_listing_mark_before(const lw_listing *listing, uint32_t section, uint64_t offset,
                                      bool (*test)(const lw_listing *listing, uint32_t symbol));
/* A symbol at just this place that the assembler resolves by itself, or LW_UNDEFINED. */
uint32_t lw_listing_local_at(const lw_listing *listing, uint32_t section, uint64_t offset);

void lw_listing_add_label(lw_listing *listing, uint32_t section, uint64_t offset);
/* The first at or after `from`, or UINT64_MAX. */
uint64_t lw_listing_next_label(const lw_listing *listing, uint32_t section, uint64_t from);
void lw_listing_put_label(const lw_listing *listing, uint32_t section, uint64_t offset,
                          lw_bytes *out);

/* references.c */

void lw_listing_find_references(lw_listing *listing);
void lw_listing_put_reference(const lw_listing *listing, const lw_reference *reference,
                              lw_bytes *out);

/* code.c */

/* Gives a label to each place that a branch before `end` goes to. */
void lw_walk_find_branches(lw_walk *walk, uint64_t end);
/* Prints an instruction, or a run of the same one. Returns false if none lies before `end`. */
bool lw_walk_print_instruction(lw_walk *walk, uint64_t end);

/* data.c */

/* Prints a line of data that ends at or before `end`. */
void lw_walk_print_data(lw_walk *walk, uint64_t end);

/* The next reference that does not lie behind the walk, or NULL. */
static inline const lw_reference *lw_walk_reference(lw_walk *walk) {
    const lw_listed_section *plan = walk->plan;
    while (walk->reference < plan->references.count &&
           plan->references.items[walk->reference].offset < walk->at)
        walk->reference++;
    return walk->reference < plan->references.count ? &plan->references.items[walk->reference]
                                                    : NULL;
}

/* At least `digits` of them, with no prefix. */
static inline void lw_put_hex(lw_bytes *out, uint64_t value, unsigned digits) {
    char text[16];
    unsigned count = 0;
    for (; value || count < digits; value >>= 4)
        text[sizeof text - ++count] = "0123456789abcdef"[value & 15];
    lw_bytes_append(out, text + sizeof text - count, count);
}

#define LW_INDENT "    "

#endif
