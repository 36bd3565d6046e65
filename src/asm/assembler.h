/* The state of one pass over a source, and the steps that the files of this folder offer each
 * other. A step that returns false has reported why, unless it says otherwise. */
#ifndef LW_ASM_ASSEMBLER_H
#define LW_ASM_ASSEMBLER_H

#include "base/bits.h"
#include "base/report.h"
#include "base/suggest.h"
#include "isa/directives.h"

/* Limits that turn a runaway source into a message. */
enum {
    LW_MOST_NESTING = 256, /* of macros, repeats and includes; and of brackets */
    LW_MOST_EXPANDED_LINES = 1 << 24,
    LW_MOST_EXPANDED_BYTES = 1 << 28,
    LW_MOST_OUTPUT_BYTES = 1 << 28,
};

typedef struct lw_assembler lw_assembler;

/* Places, nodes and symbols are indices into the assembler's lists, in which 0 is none. */
typedef uint32_t lw_origin_id, lw_node_id, lw_symbol_id;

/* A stretch of a line, kept for a message that may come later. */
typedef struct lw_origin {
    uint32_t file, line, column, length;
    lw_origin_id caller;  /* the line that expanded or included this one */
    const char *expanded; /* the line with its arguments in place; NULL for a file's own */
    const char *callee;   /* for a caller: what it expands; NULL for an include */
} lw_origin;

typedef struct lw_source_file {
    const char *name;
    lw_span bytes;
    lw_span text;                      /* set when the file is first read as source */
    lw_bytes storage;                  /* holds the bytes of an included file */
    lw_bytes converted;                /* holds the text, if that differs */
    LW_LIST(const char *) line_starts; /* made for the first message */
} lw_source_file;

typedef struct lw_statement {
    lw_span raw;      /* with its comments */
    lw_span text;     /* without them; in a copy, if a block comment had to be blanked */
    const char *base; /* the byte of that text that matches `raw.start` */
    uint32_t line;
    size_t echo; /* where the vendor's text has it */
} lw_statement;

/* Lines that are read again, with arguments put in. */
typedef struct lw_body {
    lw_span text;
    uint32_t file, line, line_count;
} lw_body;

typedef enum lw_frame_kind {
    LW_FRAME_FILE,
    LW_FRAME_MACRO,
    LW_FRAME_REPEAT,
    LW_FRAME_GENERATED /* what the short form stands for */
} lw_frame_kind;

/* Text that is being read. The statement of the frame below is the one that started it. */
typedef struct lw_frame {
    lw_frame_kind kind;
    const char *name; /* of the macro or the directive */
    lw_span rest;
    uint32_t file, next_line;
    lw_statement statement;
    lw_origin_id caller; /* made when first needed */
    lw_line row;         /* if set, the line table has this in place of the frame's own lines */
    lw_line call;        /* the line that uses the macro, until the line table has it */
    size_t condition_count;
    bool was_used; /* so its buffers are to be freed */
    lw_bytes expansion;
    struct {
        lw_body body;
        uint64_t done, count;
        lw_bytes values; /* for .irp: the parameter, then each value, all ending in a zero byte */
        size_t next_value;
    } repeat;
} lw_frame;

/* An expression as parsed: a number, or else a node to evaluate. */
typedef struct lw_term {
    int64_t number;
    lw_node_id node;
} lw_term;

typedef enum lw_operator {
    LW_OP_NUMBER,
    LW_OP_SYMBOL,
    LW_OP_SPECIFIER,
    LW_OP_CALL,     /* `number` is the function's index, `left` its first LW_OP_ARGUMENT */
    LW_OP_ARGUMENT, /* `right` is the next one */
    LW_OP_ADD,
    LW_OP_SUBTRACT,
    LW_OP_MULTIPLY,
    LW_OP_DIVIDE,
    LW_OP_REMAINDER,
    LW_OP_SHIFT_LEFT,
    LW_OP_SHIFT_RIGHT,
    LW_OP_AND,
    LW_OP_OR,
    LW_OP_OR_NOT,
    LW_OP_XOR,
    LW_OP_EQUAL,
    LW_OP_UNEQUAL,
    LW_OP_LESS,
    LW_OP_AT_MOST,
    LW_OP_GREATER,
    LW_OP_AT_LEAST,
    LW_OP_BOTH,
    LW_OP_EITHER,
    LW_OP_NOT
} lw_operator;

typedef struct lw_expression_node {
    lw_operator op;
    /* Whether an instruction's literal with this value counts from the literal's own address. */
    bool relative;
    lw_node_id left, right;
    lw_origin_id origin; /* of a symbol that was not defined yet */
    int64_t number;      /* or the symbol, or the specifier */
} lw_expression_node;

/* What follows `@`. */
typedef struct lw_specifier {
    const char *name;
    lw_relocation_kind kind;
    uint32_t size;
    bool relative;
} lw_specifier;

/* An expression as evaluated: `plus - minus + number`. */
typedef struct lw_value {
    int64_t number;
    lw_symbol_id plus, minus;
    const lw_specifier *specifier;
    lw_node_id missing;  /* the first symbol in it that is not defined */
    const char *problem; /* why it has no value */
    bool has_address;    /* even if the addresses cancel */
} lw_value;

typedef enum lw_symbol_state { LW_UNSET, LW_LABEL, LW_VARIABLE } lw_symbol_state;

typedef struct lw_asm_symbol {
    lw_symbol out;
    lw_symbol_state state;
    lw_term value;   /* of a variable */
    uint32_t cached; /* where `results` has what that came to, plus 1 */
    lw_kept size;
    lw_line defined;
    uint32_t scope;        /* the short-form kernel that defined it, counted from 1 */
    lw_symbol_id fallback; /* another kernel's label, for use if this name gets none of its own */
    uint32_t index;        /* in the program, plus 1 */
    bool evaluating;
    bool referenced; /* by a node, so a new value needs a new symbol */
    bool bound;      /* a directive gave its binding */
    bool declared;   /* so another file may define it */
    bool unlisted;   /* the program gets it only if a relocation needs it */
} lw_asm_symbol;

typedef struct lw_kept_value {
    lw_term term;
    lw_origin_id origin;
} lw_kept_value;

typedef enum lw_field_kind {
    LW_FIELD_DATA,
    LW_FIELD_LITERAL,
    LW_FIELD_BRANCH,
    LW_FIELD_DISTANCE
} lw_field_kind;

/* Bytes that get their value at the end. */
typedef struct lw_fixup {
    lw_kept value;
    uint32_t section, offset, scope;
    uint8_t size;
    lw_field_kind kind;
    uint8_t lead; /* a distance counts from this many bytes before the field */
} lw_fixup;

typedef struct lw_pending_descriptor {
    lw_descriptor_request request;
    lw_target target;
    uint32_t section, offset;
    lw_symbol_id symbol, code;
    lw_kept entry; /* the address of the code */
    lw_origin_id origin;
} lw_pending_descriptor;

/* The sizes that depend on later lines, in the order that they are met. Each pass uses the values
 * that the one before it found, until they hold. */
typedef LW_LIST(int64_t) lw_guesses;

typedef struct lw_macro_parameter {
    lw_span name, fallback;
    bool required, variadic;
} lw_macro_parameter;

typedef struct lw_macro {
    const char *name; /* NULL once purged */
    lw_body body;
    const lw_macro_parameter *parameters;
    size_t parameter_count;
    uint64_t uses;
} lw_macro;

typedef struct lw_condition {
    lw_origin origin;
    bool settled; /* no later branch can be taken */
    bool had_else, was_skipping;
} lw_condition;

typedef enum lw_local_kind { LW_LOCAL_REGISTER, LW_LOCAL_PARAMETER, LW_LOCAL_BLOCK } lw_local_kind;

/* A name from the short form. */
typedef struct lw_local {
    lw_local_kind kind;
    const char *name;
    uint32_t scope;
    uint32_t offset;          /* of a parameter or block */
    const char *spelling;     /* in the vendor's text */
    lw_register_name name_of; /* a register */
    bool given;               /* by the instruction set, not by `.reg` */
} lw_local;

/* The lines from a `.kernel` to the next kernel or function. Scope 0 is every other line. */
typedef struct lw_scope {
    lw_origin_id origin;
    uint64_t end; /* in its section */
    uint32_t scalar_registers, vector_registers;
    bool reaches_out; /* it refers to code outside itself */
} lw_scope;

/* A change to the vendor's text: to `text`, or else to the symbol's final name. */
typedef struct lw_edit {
    size_t offset, length;
    const char *text;
    lw_symbol_id symbol;
} lw_edit;

typedef struct lw_section_choice {
    uint32_t current, previous;
} lw_section_choice;

/* How a directive shows in the vendor's text. */
typedef enum lw_echo { LW_ECHO_KEEP, LW_ECHO_DROP, LW_ECHO_COMMENT } lw_echo;

typedef struct lw_asm_directive {
    const char *name; /* NULL ends a table */
    /* Takes its operands off `text`. NULL: the directive is real but not supported. */
    bool (*run)(lw_assembler *as, lw_span *text, int variant);
    int variant;
    lw_echo echo;
    bool conditional; /* runs even among skipped lines */
} lw_asm_directive;

struct lw_assembler {
    lw_directive_host host; /* first, so that a host is its assembler */
    const lw_assemble_options *options;
    lw_program *program;
    const lw_isa *isa; /* NULL until a chip is named */
    lw_arena arena;

    lw_report *report;
    lw_finding *finding; /* the last one, unless it was left out */
    lw_status status;
    size_t error_count, repeated_errors;
    lw_map reported;
    bool stopped, muted;
    LW_LIST(lw_origin) origins;

    LW_LIST(lw_source_file) files;
    lw_frame frames[LW_MOST_NESTING];
    lw_frame *frame;
    size_t depth;
    lw_bytes blanked[2]; /* a statement, and a line of its block */
    lw_statement block_start;
    bool in_block, ended;
    uint64_t expanded_lines, expanded_bytes;

    lw_map directive_names;
    LW_LIST(const lw_asm_directive *) directives;
    lw_map macro_names;
    LW_LIST(lw_macro) macros;
    uint64_t macro_uses;
    bool alternate_macros;
    lw_bytes argument_text;
    LW_LIST(lw_span) arguments;
    LW_LIST(lw_condition) conditions;
    bool skipping;

    lw_map symbol_names;
    LW_LIST(lw_asm_symbol) symbols;
    lw_symbol_id scalar_count, vector_count;
    LW_LIST(lw_expression_node) nodes;
    LW_LIST(lw_kept_value) kept;
    LW_LIST(lw_value) results;
    bool at_end; /* no more symbols will be defined */

    lw_map section_names;
    lw_section_choice section;
    LW_LIST(lw_section_choice) section_stack;
    uint64_t output_bytes;
    LW_LIST(lw_fixup) fixups;
    LW_LIST(lw_pending_descriptor) descriptors;
    lw_guesses *guesses;
    LW_LIST(lw_kept) guessed;

    LW_LIST(const char *) debug_files; /* from `.file`, by number */
    lw_line debug_line;                /* from `.loc` */
    bool has_debug_line;

    lw_map kernel_names, file_names; /* of locals */
    LW_LIST(lw_local) locals;
    LW_LIST(lw_scope) scopes;
    uint32_t scope;
    bool wave_size_stated;
    uint32_t suggested_wave_size;

    bool echoing;
    lw_bytes echo;
    LW_LIST(lw_edit) edits;
};

static inline lw_assembler *lw_asm_of(void *host) {
    return host;
}

static inline lw_asm_symbol *lw_asm_symbol_at(const lw_assembler *as, lw_symbol_id id) {
    return &as->symbols.items[id];
}

static inline lw_section *lw_asm_section(const lw_assembler *as) {
    return &as->program->sections.items[as->section.current];
}

/* errors.c. The calls that report an error return false. */

lw_origin_id lw_asm_origin(lw_assembler *as, lw_span at);
/* The same without the chain of expansions, which costs nothing to keep. */
lw_origin lw_asm_plain_origin(const lw_assembler *as, lw_span at);
lw_origin_id lw_asm_add_origin(lw_assembler *as, lw_origin origin);
lw_line lw_asm_origin_line(const lw_assembler *as, lw_origin_id origin);
LW_PRINTF(3) bool lw_asm_error(lw_assembler *as, lw_span at, const char *format, ...);
LW_PRINTF(4)
bool lw_asm_report(lw_assembler *as, lw_severity severity, lw_origin_id origin, const char *format,
                   ...);
/* These add to the last report. */
LW_PRINTF(2) bool lw_asm_fix(lw_assembler *as, const char *format, ...);
bool lw_asm_did_you_mean(lw_assembler *as, const lw_suggestion *suggestion);
bool lw_asm_note(lw_assembler *as, lw_line line, const char *message);
/* The error before it leaves no sense in reading on. */
bool lw_asm_stop(lw_assembler *as);
/* The same, where that error is about something valid. */
bool lw_asm_stop_unsupported(lw_assembler *as);
bool lw_asm_unsupported(lw_assembler *as, lw_span at);
/* "expected WHAT", at the next word of `text`. */
bool lw_asm_expected(lw_assembler *as, lw_span text, const char *what);

/* lexer.c. Each takes what it matches off the front of `text`. */

typedef enum lw_number_kind {
    LW_NUMBER_INTEGER,
    LW_NUMBER_REAL,
    LW_NUMBER_BACKWARD, /* 1b */
    LW_NUMBER_FORWARD   /* 1f */
} lw_number_kind;

typedef struct lw_number {
    lw_number_kind kind;
    uint64_t integer;
    double real;
} lw_number;

static inline bool lw_starts_number(lw_span text) {
    return text.start < text.end &&
           (lw_is_digit(*text.start) ||
            (*text.start == '.' && text.start + 1 < text.end && lw_is_digit(text.start[1])));
}

bool lw_asm_number(lw_assembler *as, lw_span *text, lw_number *out);
bool lw_asm_character(lw_assembler *as, lw_span *text, int64_t *out);
/* A real for `.float` or `.double`, rounded once to that many bytes. */
bool lw_asm_real(lw_assembler *as, lw_span *text, size_t size, uint64_t *bits);
/* Appends a string, with its escapes replaced. */
bool lw_asm_string(lw_assembler *as, lw_span *text, lw_bytes *out);
bool lw_asm_name(lw_assembler *as, lw_span *text, lw_span *out);
bool lw_asm_comma(lw_assembler *as, lw_span *text);
bool lw_asm_nothing_more(lw_assembler *as, lw_span text);
/* Just past the string or character that starts at `at`; just past `at` for a lone quote. */
const char *lw_skip_quoted(const char *at, const char *end);

/* reader.c */

/* NULL, after an error, if the nesting is too deep. */
lw_frame *lw_asm_push(lw_assembler *as, lw_frame_kind kind, const char *name);
void lw_asm_push_file(lw_assembler *as, uint32_t file);
void lw_asm_pop(lw_assembler *as);
/* Reads the frame's next statement. False, with no error, at its end. */
bool lw_asm_read(lw_assembler *as);
/* Reads a block's lines; at the line that `end` starts, the block's own is current again. */
bool lw_asm_block_line(lw_assembler *as, const char *end, lw_span *line);
/* A list of words ends with NULL. */
bool lw_is_among(lw_span word, const char *const *words);
/* Takes the lines up to the word that closes them. */
bool lw_asm_read_body(lw_assembler *as, const char *const *openers, const char *const *closers,
                      lw_body *out);
/* Counts expanded text against the limits. */
bool lw_asm_spend(lw_assembler *as, uint64_t lines, uint64_t bytes);
/* Takes a quoted path off `text`, and finds and reads that file. */
bool lw_asm_load_file(lw_assembler *as, lw_span *text, uint32_t *file);

/* statement.c */

void lw_asm_list_directives(lw_assembler *as);
/* Assembles the top frame and whatever it expands. */
void lw_asm_run_frame(lw_assembler *as);
/* Assembles and frees text of our own; its messages go to `origin`. */
void lw_asm_run_generated(lw_assembler *as, lw_bytes *text, lw_origin_id origin);

extern const lw_asm_directive lw_condition_directives[], lw_data_directives[],
    lw_debug_directives[], lw_macro_directives[], lw_message_directives[], lw_section_directives[],
    lw_short_form_directives[], lw_symbol_directives[];

/* host.c */

void lw_asm_fill_host(lw_assembler *as);
/* The source's choice, which the options override. */
bool lw_asm_select_chip(lw_assembler *as, lw_span name);
void lw_asm_use_chip(lw_assembler *as, const lw_chip *chip);
bool lw_asm_need_chip(lw_assembler *as, lw_span at);

/* macro.c and arguments.c */

bool lw_asm_call_macro(lw_assembler *as, lw_macro *macro, lw_span *text);
/* Starts the top frame's next round; false, with no error, after its last. */
bool lw_asm_next_round(lw_assembler *as);
/* Fills `as->arguments`, one for each parameter. With a NULL macro, any number are taken. */
bool lw_asm_arguments(lw_assembler *as, const lw_macro *macro, lw_span *text);
/* Appends one argument as it is to be substituted. */
bool lw_asm_argument(lw_assembler *as, lw_span *text, lw_bytes *out);

/* expression.c */

bool lw_asm_term(lw_assembler *as, lw_span *text, lw_term *out);
bool lw_asm_operand(lw_assembler *as, lw_span *text, bool stop_at_bar, lw_expression *out);
lw_term lw_asm_symbol_term(lw_assembler *as, lw_symbol_id id, lw_span at);
lw_term lw_asm_combine(lw_assembler *as, lw_operator op, lw_term left, lw_term right);
extern const lw_specifier lw_specifiers[];

/* evaluate.c */

/* NULL, or why there is no result. */
const char *lw_apply_operator(lw_operator op, int64_t left, int64_t right, int64_t *out);
/* These report nothing. */
lw_value lw_asm_evaluate(lw_assembler *as, lw_term term);
lw_value lw_asm_evaluate_symbol(lw_assembler *as, lw_symbol_id id);

static inline bool lw_is_number(const lw_value *value) {
    return !value->problem && !value->missing && !value->plus && !value->minus && !value->specifier;
}

/* Says why the value is no number. */
bool lw_asm_explain(lw_assembler *as, const lw_value *value, lw_origin_id origin);
/* An expression whose value is needed now. */
bool lw_asm_constant(lw_assembler *as, lw_span *text, int64_t *out);
bool lw_asm_constant_in(lw_assembler *as, lw_span *text, int64_t least, int64_t most,
                        const char *what, int64_t *out);
/* An expression whose value is needed at the end. */
lw_kept lw_asm_keep_term(lw_assembler *as, lw_term term, lw_span at);
bool lw_asm_keep(lw_assembler *as, lw_span *text, lw_kept *out);
bool lw_asm_resolve(lw_assembler *as, lw_kept kept, int64_t *out);
/* A value that decides a size. If later lines decide it in turn, it is the last pass's. */
bool lw_asm_guess(lw_assembler *as, lw_term term, lw_span at, int64_t *out);
/* Learns from this pass. If it returns a guess, that was wrong, and another pass is needed. */
lw_kept lw_asm_revise_guesses(lw_assembler *as);

/* symbols.c */

lw_symbol_id lw_asm_find_symbol(const lw_assembler *as, lw_span name);
/* The symbol that a name means here, made if need be. */
lw_symbol_id lw_asm_symbol_named(lw_assembler *as, lw_span name);
/* `1b` or `1f`. */
lw_symbol_id lw_asm_numbered_label(lw_assembler *as, uint64_t number, bool forward);
lw_symbol_id lw_asm_label_here(lw_assembler *as);
bool lw_asm_belongs_to_a_kernel(const lw_asm_symbol *symbol);
/* Returns 0 after an error. */
lw_symbol_id lw_asm_define_label(lw_assembler *as, lw_span name);
void lw_asm_define_numbered_label(lw_assembler *as, uint64_t number);
lw_symbol_id lw_asm_define_constant(lw_assembler *as, const char *name, int64_t value);
bool lw_asm_assign(lw_assembler *as, lw_span name, lw_span *text);
/* At the end: gives each name that is still open the meaning that it can have. */
void lw_asm_close_symbols(lw_assembler *as);
void lw_asm_export_symbols(lw_assembler *as);
uint32_t lw_asm_export_symbol(lw_assembler *as, lw_symbol_id id);

/* unknown_names.c */

/* `user` is the expression that needs the name, perhaps through a variable. */
bool lw_asm_unknown_name(lw_assembler *as, lw_node_id node, lw_origin_id user);
bool lw_asm_suggest_name(lw_assembler *as, lw_span name);

/* sections.c */

/* Finds or adds a section, with the flags that its name implies. */
uint32_t lw_asm_section_named(lw_assembler *as, lw_span name);
/* Adds zeroed bytes to the current section. `*bytes` is NULL in a section that stores none. */
bool lw_asm_grow(lw_assembler *as, uint64_t size, uint8_t **bytes);
bool lw_asm_emit(lw_assembler *as, const void *data, size_t size);
/* The error for anything else in a section of zeros. */
bool lw_asm_only_zeros(lw_assembler *as);
/* An alignment in bytes, or as a power of two. */
bool lw_asm_alignment(lw_assembler *as, lw_span *text, bool exponent, uint64_t *out);
/* Pads with zeros. */
bool lw_asm_align(lw_assembler *as, uint64_t alignment);

/* data.c */

/* `.org`, and `. = expression`. */
bool lw_asm_advance_to(lw_assembler *as, lw_span *text);
/* `count` copies of the value, each of `size` bytes. */
bool lw_asm_fill(lw_assembler *as, uint64_t count, unsigned size, uint64_t value);
bool lw_asm_misfit(lw_assembler *as, int64_t value, unsigned size, lw_origin_id origin);

static inline bool lw_fits(int64_t value, unsigned size) {
    return (uint64_t)value <= lw_low_bits(size * 8) ||
           lw_sign_extend((uint64_t)value, size * 8) == value;
}

/* fixups.c */

void lw_asm_add_fixup(lw_assembler *as, lw_field_kind kind, uint64_t offset, unsigned size,
                      lw_kept value);
bool lw_asm_add_descriptor(lw_assembler *as, const lw_descriptor_request *request);
void lw_asm_apply_fixups(lw_assembler *as);

/* lines.c */

/* The line that the current statement counts as. */
lw_line lw_asm_row(const lw_assembler *as);
/* Marks the end of the current section as coming from the current statement. */
void lw_asm_add_row(lw_assembler *as);
void lw_asm_export_sources(lw_assembler *as);

/* short_form.c */

/* NULL if the short form has no such name here. */
const lw_local *lw_asm_find_local(const lw_assembler *as, lw_span name);
bool lw_asm_is_register(lw_assembler *as, lw_span name);
void lw_asm_end_kernel(lw_assembler *as);
/* At the end: counts each kernel's registers, and adds its descriptor. */
void lw_asm_describe_kernels(lw_assembler *as);
/* Gives a kernel the names from `.reg` that hold in it. A vendor's kernel has scope 0. */
void lw_asm_export_register_names(lw_assembler *as, lw_kernel *owner, uint32_t scope);

/* vendor_text.c. These do nothing unless that text is wanted. */

void lw_asm_echo(lw_assembler *as);
/* Adds lines above the current one. */
void lw_asm_echo_before(lw_assembler *as, const char *lines);
void lw_asm_edit(lw_assembler *as, lw_span at, const char *text, lw_symbol_id symbol);
/* Removes the current statement, or makes a comment of it; its labels and comments stay. */
void lw_asm_hide(lw_assembler *as, lw_echo how);
void lw_asm_write_vendor_text(lw_assembler *as, lw_bytes *out);

#endif
