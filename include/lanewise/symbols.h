/* The names for what a debugger sees: source lines, labels, instructions and registers.
 *
 * Addresses are those of a running kernel. Strings last as long as the lw_symbols, and a list until
 * the same function is called again. */
#ifndef LANEWISE_SYMBOLS_H
#define LANEWISE_SYMBOLS_H

#include "lanewise/debug.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_symbols lw_symbols;

/* Links the program, which must outlast the result. */
LW_API lw_status lw_symbols_create(lw_program *program, lw_report *report, lw_symbols **symbols);
LW_API void lw_symbols_destroy(lw_symbols *symbols);

/* Source */

/* The function and offset, and the file, line and text if they are known. */
LW_API lw_place lw_symbols_place(lw_symbols *symbols, uint64_t address);

/* The program's own name for a source file, given a path that ends the same way; or NULL. */
LW_API const char *lw_symbols_find_file(lw_symbols *symbols, const char *path);
/* 0 if the file cannot be read. */
LW_API uint32_t lw_symbols_line_count(lw_symbols *symbols, const char *file);
/* From 1, without its newline; NULL if there is no such line. */
LW_API const char *lw_symbols_line_text(lw_symbols *symbols, const char *file, uint32_t line);

/* Where a line's code starts: several places if it is repeated, unrolled or inlined. A line that
 * has no code is moved on to the next that has. */
LW_API size_t lw_symbols_line_addresses(lw_symbols *symbols, const char *file, uint32_t *line,
                                        const uint64_t **addresses);

/* Code */

typedef struct lw_label {
    const char *name;
    uint64_t address, size;
    bool in_code;
} lw_label;

/* Kernels, functions, labels and variables, by index; false after the last. */
LW_API bool lw_symbols_label_at(lw_symbols *symbols, size_t index, lw_label *label);
/* Of several with the name, the one in the function at `near`. */
LW_API bool lw_symbols_find_label(lw_symbols *symbols, const char *name, uint64_t near,
                                  lw_label *label);
/* The label that stands exactly here, or NULL. */
LW_API const char *lw_symbols_name_address(lw_symbols *symbols, uint64_t address);
/* The kernel or function around an address; false if that is not in the code. */
LW_API bool lw_symbols_function(lw_symbols *symbols, uint64_t address, lw_label *function);
LW_API uint64_t lw_symbols_entry(lw_symbols *symbols, const lw_kernel *kernel);

typedef struct lw_decoded {
    const uint8_t *bytes;
    uint32_t size;
    bool is_call, is_return;
    lw_type computes; /* by arithmetic, where integers count as signed; else LW_TYPE_UNKNOWN */
    bool is_line;     /* its source line is this one instruction, and no macro or compiled code */
} lw_decoded;

/* Appends the instruction's text, unless `text` is NULL. False if the address is not in the code.
 */
LW_API bool lw_symbols_decode(lw_symbols *symbols, uint64_t address, lw_decoded *decoded,
                              lw_bytes *text);
/* The instruction that lies `count` before this one, or the first of its function. */
LW_API uint64_t lw_symbols_back(lw_symbols *symbols, uint64_t address, size_t count);

/* Registers and shared memory. The locations have no wave or lane yet. Names from `.reg` hold for a
 * stretch of code, which `pc` picks. */

/* Takes a register off the front of `*text`: the vendor's spelling of one, of a range or of a half,
 * `pc`, a name from `.reg`, or one that the short form gives, such as `args`. */
LW_API bool lw_symbols_parse_register(lw_symbols *symbols, uint64_t pc, const char **text,
                                      lw_location *location);
/* Appends the vendor's name for the whole registers that hold the location. */
LW_API void lw_symbols_print_register(lw_symbols *symbols, const lw_location *location,
                                      lw_bytes *out);

typedef struct lw_named_location {
    const char *name;
    lw_location location;
} lw_named_location;

/* The names from `.reg` that hold at `pc`, newest first. */
LW_API size_t lw_symbols_register_names(lw_symbols *symbols, uint64_t pc,
                                        const lw_named_location **names);
/* The newest of those whose registers include the location; false if there is none. */
LW_API bool lw_symbols_given_name(lw_symbols *symbols, uint64_t pc, const lw_location *location,
                                  lw_named_location *name);
/* The registers that the kernel and its functions use, one by one under the vendor's names: the
 * mask of active lanes, other scalars, then vectors. */
LW_API size_t lw_symbols_registers(lw_symbols *symbols, const lw_kernel *kernel,
                                   const lw_named_location **registers);
/* The parameter that holds an address in the block of arguments, or NULL. */
LW_API const lw_parameter *lw_symbols_parameter_at(const lw_kernel *kernel, uint64_t address,
                                                   uint32_t *offset);
/* The kernel's `.shared` blocks. */
LW_API size_t lw_symbols_shared_blocks(lw_symbols *symbols, const lw_kernel *kernel,
                                       const lw_named_location **blocks);

#ifdef __cplusplus
}
#endif

#endif
