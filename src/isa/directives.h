/* Kernels, to and from text: an instruction set's own directives, and its side of the short form.
 */
#ifndef LW_ISA_DIRECTIVES_H
#define LW_ISA_DIRECTIVES_H

#include "isa/syntax.h"

enum { LW_MOST_DESCRIPTOR_VALUES = 64 };

/* A value that may depend on later lines, and where the source has it. 0 is none. */
typedef uint32_t lw_kept;

/* What an instruction set objects to in a descriptor. */
typedef struct lw_objection {
    size_t value; /* the index of the one at fault */
    char message[160];
} lw_objection;

/* The bytes that tell a device how to start a kernel. They are made at the end of the source, when
 * every symbol has its value. */
typedef struct lw_descriptor_request {
    lw_span kernel;
    const char *suffix; /* makes the descriptor's name from the kernel's */
    uint32_t size;
    uint32_t entry_field; /* the offset of 64 bits that get the distance to the kernel's code */
    lw_kept values[LW_MOST_DESCRIPTOR_VALUES];
    /* `given` has a bit for each of the values that the source has. */
    bool (*encode)(lw_target target, const int64_t *values, uint64_t given, uint8_t *bytes,
                   lw_objection *objection);
} lw_descriptor_request;

/* What the assembler offers to a directive. A call that returns false has reported why. */
typedef struct lw_directive_host lw_directive_host;
struct lw_directive_host {
    lw_parse_host parse; /* its chip is NULL until something names one */
    const lw_assemble_options *options;
    lw_program *program;

    /* These take something off the front of `text`. */
    bool (*constant)(lw_directive_host *host, lw_span *text, int64_t *out);
    bool (*keep)(lw_directive_host *host, lw_span *text, lw_kept *out);
    bool (*name)(lw_directive_host *host, lw_span *text, lw_span *out); /* bare or quoted */
    bool (*nothing_more)(lw_directive_host *host, lw_span text);

    /* The next line of a block, without its comments; false at the block's `end`. */
    bool (*block_line)(lw_directive_host *host, const char *end, lw_span *line);

    /* The chip that the source asks for; the assembler's options override it. */
    bool (*select_chip)(lw_directive_host *host, lw_span name);
    /* The wave size that a descriptor asks for. It is used if nothing else gives one. */
    void (*suggest_wave_size)(lw_directive_host *host, lw_kept value, uint32_t if_zero,
                              uint32_t otherwise);

    /* Defines the descriptor's symbol here, and reserves its bytes. */
    bool (*add_descriptor)(lw_directive_host *host, const lw_descriptor_request *request);
    /* Takes the lines up to `end` as the program's metadata. */
    bool (*add_metadata)(lw_directive_host *host, const char *end);
};

typedef struct lw_directive {
    const char *name;
    /* Takes its operands off `text`. NULL: the directive is real but not supported. */
    bool (*run)(lw_directive_host *host, lw_span *text);
    bool needs_chip;
} lw_directive;

/* For use in expressions. */
typedef struct lw_function {
    const char *name;
    uint32_t argument_count; /* 0: one or more, folded from the left two at a time */
    bool (*evaluate)(lw_target target, const int64_t *arguments, int64_t *out);
} lw_function;

enum { LW_MOST_FUNCTION_ARGUMENTS = 3 };

typedef struct lw_isa_directives {
    /* A NULL name ends each. */
    const lw_directive *directives;
    const lw_function *functions;

    /* The symbols that a source starts with, in turn; a NULL name after the last. */
    lw_definition (*predefined)(lw_target target, size_t index);
    /* Two of those, which each instruction raises to the number of registers that it needs. */
    const char *scalar_count_symbol, *vector_count_symbol;

    /* Fills a gap that aligning code leaves. */
    void (*pad_code)(uint8_t *bytes, size_t size);
    uint32_t instruction_alignment;

    /* The short form. The assembler reads the text that these append in place of its directives. */
    const char *const *keywords; /* that would hide a name where it is an operand; NULL ends them */
    uint32_t kernel_alignment;
    uint32_t most_shared_bytes, most_private_bytes;
    /* NULL where kernels have no descriptors. */
    void (*print_short_kernel)(const lw_kernel *kernel, lw_bytes *out);
    /* Set where arguments arrive in registers. False if there are too few. */
    bool (*parameter_register)(const lw_parameter *parameter, lw_register *out);
    /* If set, works out what code with no description needs. */
    void (*describe_bare_code)(const uint8_t *code, size_t size, lw_kernel *kernel);
    /* The registers that hold something when a short-form kernel starts, in turn; NULL after the
     * last. */
    const char *(*entry_register)(lw_target target, size_t index, lw_register *out);

    /* The line that names the target. `options` may be NULL. */
    void (*print_target)(lw_target target, const lw_assemble_options *options, lw_bytes *out);

    /* The lines around the program's metadata. */
    const char *metadata_start, *metadata_end;

    /* Appends the directives that assemble to the kernel's descriptor, apart from the distance to
     * its code. Returns false, and appends nothing, if no directives give those bytes. */
    bool (*print_descriptor)(lw_target target, const lw_kernel *kernel, const uint8_t *bytes,
                             lw_bytes *out);
} lw_isa_directives;

#endif
