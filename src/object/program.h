/* A program in memory: what the assembler makes, what file formats are read into and written from,
 * and what devices load. */
#ifndef LW_OBJECT_PROGRAM_H
#define LW_OBJECT_PROGRAM_H

#include "base/bytes.h"
#include "base/map.h"
#include "lanewise.h"

/* A chip. Each instruction set lists its own; see lw_isa. */
typedef struct lw_chip {
    const char *name;
    const struct lw_isa *isa;
    uint32_t generation; /* in the instruction set's own numbering */
    uint32_t elf_flags;  /* how objects name it */
} lw_chip;

typedef struct lw_target {
    const lw_chip *chip;
    uint32_t wave_size;
} lw_target;

/* Values of lw_symbol.section that are no index. */
#define LW_UNDEFINED UINT32_MAX
#define LW_ABSOLUTE (UINT32_MAX - 1)

typedef enum lw_binding { LW_BIND_LOCAL, LW_BIND_GLOBAL, LW_BIND_WEAK } lw_binding;
typedef enum lw_symbol_kind {
    LW_SYMBOL_PLAIN,
    LW_SYMBOL_OBJECT,
    LW_SYMBOL_FUNCTION,
    LW_SYMBOL_SECTION
} lw_symbol_kind;
typedef enum lw_visibility { LW_VISIBLE, LW_INTERNAL, LW_HIDDEN, LW_PROTECTED } lw_visibility;

typedef struct lw_symbol {
    const char *name;
    uint32_t section;
    uint64_t offset, size; /* the offset is from the section's start, even after linking */
    lw_binding binding;
    lw_symbol_kind kind;
    lw_visibility visibility;
    bool temporary; /* such as a .L label: never written to a file */
} lw_symbol;

typedef enum lw_relocation_kind {
    LW_ABS32_LO,
    LW_ABS32_HI,
    LW_ABS32,
    LW_ABS64,
    LW_REL16, /* a branch: words from the end of its four bytes */
    LW_REL32,
    LW_REL32_LO,
    LW_REL32_HI,
    LW_REL64,
    LW_GOT_REL32,
    LW_GOT_REL32_LO,
    LW_GOT_REL32_HI
} lw_relocation_kind;

typedef struct lw_relocation {
    uint64_t offset;
    lw_relocation_kind kind;
    uint32_t symbol;
    int64_t addend;
} lw_relocation;

/* The code from `offset` up to the next row came from here. Line 0: from nowhere. */
typedef struct lw_line {
    uint32_t offset, file, line, column;
} lw_line;

/* A section's flags and type have ELF's values, which assembly source spells out. */
enum { LW_SECTION_WRITE = 1, LW_SECTION_LOADED = 2, LW_SECTION_CODE = 4 };
enum { LW_SECTION_DATA = 1, LW_SECTION_NOTE = 7, LW_SECTION_ZEROS = 8 };

typedef struct lw_section {
    const char *name;
    uint32_t type;
    uint64_t flags, alignment, entry_size;
    uint64_t address;   /* in the image, once linked */
    lw_bytes bytes;     /* empty for LW_SECTION_ZEROS, */
    uint64_t zero_size; /* which has this size */
    LW_LIST(lw_relocation) relocations;
    LW_LIST(lw_line) lines; /* by offset */
} lw_section;

typedef struct lw_source {
    const char *name;
    lw_bytes text; /* empty if it is not held; messages then look for the file */
} lw_source;

/* An argument that the launcher supplies by itself. */
typedef enum lw_hidden_kind {
    LW_HIDDEN_ZERO,        /* offsets, remainders, and services that are not offered */
    LW_HIDDEN_GROUP_COUNT, /* along `axis` */
    LW_HIDDEN_GROUP_SIZE,
    LW_HIDDEN_DIMENSIONS,
    LW_HIDDEN_DYNAMIC_SHARED_BYTES,
    LW_HIDDEN_SHARED_APERTURE,
    LW_HIDDEN_PRIVATE_APERTURE,
    LW_HIDDEN_CONSTANT,    /* `axis` itself */
    LW_HIDDEN_BUFFER_BYTES /* of argument number `axis` */
} lw_hidden_kind;

typedef struct lw_hidden_argument {
    lw_hidden_kind kind;
    uint32_t axis, offset, size;
} lw_hidden_argument;

/* A range of registers, numbered as their instruction set encodes them. */
typedef struct lw_register {
    bool vector;
    uint8_t half; /* 0 for whole registers, 1 for the low half, 2 for the high one */
    uint16_t index, count;
} lw_register;

/* From `.reg`; it holds for this stretch of the kernel's section. */
typedef struct lw_register_name {
    const char *name;
    lw_register reg;
    uint64_t from, to;
} lw_register_name;

/* From `.shared`. */
typedef struct lw_shared_block {
    const char *name;
    uint32_t offset, size;
} lw_shared_block;

struct lw_kernel {
    const char *name;
    uint32_t section; /* where its first instruction is */
    uint64_t offset;
    uint32_t descriptor; /* a symbol, or LW_UNDEFINED */
    uint32_t wave_size, shared_bytes, private_bytes, argument_bytes;
    bool dynamic_stack; /* needs more private memory than it can say */
    uint32_t scalar_registers, vector_registers;
    uint32_t max_threads, required_threads[3];
    uint64_t arguments_alias; /* a further address at which its code expects them, or 0 */
    bool parameters_known;
    bool opencl; /* compiled from OpenCL C */
    LW_LIST(lw_parameter) parameters;
    LW_LIST(lw_hidden_argument) hidden;
    LW_LIST(lw_shared_block) shared_blocks;
    LW_LIST(lw_register_name) register_names;
    lw_line declared; /* the `.kernel` or descriptor in the source, if there is one */
};

/* The block that holds this byte of shared memory, or NULL. */
const lw_shared_block *lw_shared_block_at(const lw_kernel *kernel, uint64_t offset);

struct lw_program {
    lw_arena arena; /* every string */
    const char *name;
    lw_target target;
    uint32_t object_version; /* of the vendor's code object format; 0: the default */
    LW_LIST(lw_section) sections;
    LW_LIST(lw_symbol) symbols;
    LW_LIST(lw_kernel) kernels;
    LW_LIST(lw_source) sources;
    uint32_t numbered_sources; /* the first so many are known to debug sections by their index */
    lw_map symbol_names;

    /* Metadata as the source spelt it, until an adapter parses it into `metadata`. */
    lw_bytes metadata_text;
    lw_line metadata_line;
    struct lw_node *metadata;

    bool linked;
    uint64_t image_size;
    /* The file, if it came linked. Distances between its sections are in the code, so none moves.
     */
    lw_bytes linked_file;
    uint8_t *image; /* as the emulator loaded it; variables keep their values between launches */
};

lw_program *lw_program_create(const char *name);

/* Each of these copies the name, and returns an index. */
uint32_t lw_program_add_section(lw_program *program, const char *name, uint32_t type,
                                uint64_t flags);
uint32_t lw_program_add_symbol(lw_program *program, const lw_symbol *symbol);
uint32_t lw_program_add_source(lw_program *program, const char *name);

/* An index, or LW_UNDEFINED. */
uint32_t lw_program_find_section(const lw_program *program, const char *name);
uint32_t lw_program_find_symbol(const lw_program *program, lw_span name);

/* The symbol that stands for the section's start, which is added if there is none. */
uint32_t lw_program_section_symbol(lw_program *program, uint32_t section);

/* The loaded section that holds an address of a linked program, or else the nearest one.
 * LW_UNDEFINED if none is loaded. */
uint32_t lw_program_section_near(const lw_program *program, uint64_t address);

static inline uint64_t lw_section_size(const lw_section *section) {
    return section->type == LW_SECTION_ZEROS ? section->zero_size : section->bytes.size;
}

#endif
