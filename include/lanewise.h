/* liblanewise: assemble, disassemble, load, run and step GPU machine code.
 *
 * The library never prints and keeps no global state. Objects that share nothing may be used from
 * different threads. A call that can fail returns an lw_status and says why in the lw_report that
 * it was given. Start every options struct from zeros: zero is each field's default, so code keeps
 * compiling and working as fields are added. */
#ifndef LANEWISE_H
#define LANEWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LW_API __attribute__((visibility("default")))

LW_API const char *lw_version(void);

/* The values are the command line's exit statuses. */
typedef enum lw_status {
    LW_OK = 0,
    LW_KERNEL_ERROR = 1, /* it does not assemble, or it did something wrong when run */
    LW_USAGE_ERROR = 2,  /* a bad option, file or device */
    LW_UNSUPPORTED = 3,  /* valid, but lanewise cannot do it */
    LW_INTERRUPTED = 130 /* a progress callback asked to stop */
} lw_status;

/* Output that the library appends to. A zero byte always follows it, so text is a C string. */
typedef struct lw_bytes {
    uint8_t *data;
    size_t size, capacity;
} lw_bytes;

LW_API void lw_bytes_free(lw_bytes *bytes);

/* Findings */

typedef enum lw_severity { LW_ERROR, LW_WARNING, LW_NOTE } lw_severity;

/* A place in a source file, in machine code, or both. What is not known is zero. */
typedef struct lw_place {
    const char *file;
    uint32_t line, column; /* from 1; the column counts bytes */
    uint32_t length;       /* bytes to underline */
    const char *text;      /* the whole line */
    const char *symbol;    /* the kernel or function that holds the instruction */
    uint64_t offset;       /* from that symbol */
} lw_place;

/* Another place involved in a finding, or a further fact about it. */
typedef struct lw_note {
    lw_place place;
    const char *message;
} lw_note;

typedef struct lw_wave_id {
    uint32_t group[3];
    uint32_t wave; /* within its group */
} lw_wave_id;

typedef struct lw_finding {
    lw_severity severity;
    const char *id; /* "syntax", "out-of-bounds", ...; NULL when the kernel is not at fault */
    const char *message;
    const char *fix; /* what to change, or NULL */
    lw_place place;
    const lw_note *notes;
    size_t note_count;
    bool has_wave;
    lw_wave_id wave;
    uint64_t lanes; /* one bit for each lane involved */
    uint64_t count; /* how often it happened */
} lw_finding;

/* Every id that a finding can have, in turn; NULL after the last. */
LW_API const char *lw_finding_id(size_t index);

/* Collects findings, and owns their strings. */
typedef struct lw_report lw_report;

LW_API lw_report *lw_report_create(void);
LW_API void lw_report_destroy(lw_report *report);
LW_API void lw_report_clear(lw_report *report);
LW_API size_t lw_report_count(const lw_report *report);
LW_API const lw_finding *lw_report_finding(const lw_report *report, size_t index);

/* Appends `file:line:col: error: message [id]`, the line, a caret, the notes and the fix. */
LW_API void lw_finding_format(const lw_finding *finding, bool colour, lw_bytes *out);

/* Programs */

/* Code, data, kernels and source lines, held in memory. */
typedef struct lw_program lw_program;
typedef struct lw_kernel lw_kernel;

typedef struct lw_definition {
    const char *name;
    int64_t value;
} lw_definition;

typedef struct lw_assemble_options {
    const char *target; /* such as "gfx1100"; overrides the source's */
    bool wave64;
    bool cu_mode; /* AMD: a group stays on one compute unit, unless its descriptor says otherwise */
    const char *const *include_directories;
    size_t include_directory_count;
    const lw_definition *definitions;
    size_t definition_count;
    size_t max_errors;     /* 0: no limit */
    lw_bytes *vendor_text; /* if set, receives the source in the vendor's plain syntax */
    /* Saves memory: the program keeps no copy of the source, and no `.L` labels. */
    bool without_source_text;
} lw_assemble_options;

/* `name` is the file's name, for messages and to find included files. `options` may be NULL. */
LW_API lw_status lw_assemble(const char *name, const char *source, size_t size,
                             const lw_assemble_options *options, lw_report *report,
                             lw_program **program);

typedef struct lw_load_options {
    const char *target; /* picks one from a bundle; required with `raw` */
    bool wave64;        /* for code that does not say */
    bool raw;           /* the bytes are bare machine code */
} lw_load_options;

/* Whether the bytes start like a binary that lw_program_load reads, and so are no source text. */
LW_API bool lw_is_object(const void *bytes, size_t size);

/* Reads a code object, an offload bundle, or a host program with one inside. */
LW_API lw_status lw_program_load(const char *name, const void *bytes, size_t size,
                                 const lw_load_options *options, lw_report *report,
                                 lw_program **program);

typedef enum lw_object_format {
    LW_FORMAT_LOADABLE, /* ready for a driver; needs no linker */
    LW_FORMAT_RELOCATABLE,
    LW_FORMAT_RAW /* the bytes of the code alone */
} lw_object_format;

LW_API lw_status lw_program_write(lw_program *program, lw_object_format format, lw_report *report,
                                  lw_bytes *out);

typedef struct lw_disassemble_options {
    bool plain; /* instructions only, one a line, with no labels */
    /* If set, is handed `out` whenever it has grown large, after which `out` starts again. */
    void (*flush)(void *context, const lw_bytes *out);
    void *context;
} lw_disassemble_options;

/* Appends text that assembles to the same bytes. */
LW_API lw_status lw_disassemble(const lw_program *program, const lw_disassemble_options *options,
                                lw_report *report, lw_bytes *out);

LW_API void lw_program_destroy(lw_program *program);

/* Appends how many of the target's instructions run, then those that do not, grouped by reason. */
LW_API lw_status lw_explain_coverage(const char *target, lw_report *report, lw_bytes *out);

/* Kernels */

typedef enum lw_type {
    LW_TYPE_UNKNOWN,
    LW_TYPE_U8,
    LW_TYPE_U16,
    LW_TYPE_U32,
    LW_TYPE_U64,
    LW_TYPE_I8,
    LW_TYPE_I16,
    LW_TYPE_I32,
    LW_TYPE_I64,
    LW_TYPE_F16,
    LW_TYPE_BF16,
    LW_TYPE_F32,
    LW_TYPE_F64
} lw_type;

LW_API const char *lw_type_name(lw_type type);
LW_API size_t lw_type_size(lw_type type);
/* LW_TYPE_UNKNOWN if the name is none of "u8" to "f64". */
LW_API lw_type lw_type_from_name(const char *name, size_t length);

typedef enum lw_argument_kind {
    LW_ARGUMENT_VALUE,
    LW_ARGUMENT_BUFFER, /* a pointer to global memory */
    LW_ARGUMENT_SHARED  /* a pointer to shared memory that the launch sizes */
} lw_argument_kind;

typedef struct lw_parameter {
    const char *name; /* NULL if the object does not say */
    lw_argument_kind kind;
    lw_type type;          /* of the value, or of what it points to */
    uint32_t offset, size; /* in the argument block */
    uint32_t alignment;    /* of the shared memory that it points to, or 0 */
} lw_parameter;

typedef struct lw_kernel_info {
    const char *name;
    /* Without metadata the parameters are not known, and arguments are laid out in order. */
    bool parameters_known;
    const lw_parameter *parameters;
    size_t parameter_count;
    uint32_t wave_size;
    uint32_t shared_bytes;        /* for each group */
    uint32_t private_bytes;       /* for each thread */
    uint32_t max_threads;         /* in a group, or 0 */
    uint32_t required_threads[3]; /* the only group shape allowed, or zeros */
} lw_kernel_info;

LW_API const char *lw_program_target(const lw_program *program);
LW_API size_t lw_program_kernel_count(const lw_program *program);
LW_API const lw_kernel *lw_program_kernel(const lw_program *program, size_t index);
/* A NULL name finds the only kernel. */
LW_API lw_status lw_program_find_kernel(const lw_program *program, const char *name,
                                        lw_report *report, const lw_kernel **kernel);
LW_API lw_kernel_info lw_kernel_describe(const lw_kernel *kernel);

/* Checking without a run */

#define LW_DEFAULT_MAX_CHECKED 500000
#define LW_DEFAULT_MAX_FINDINGS 1000

typedef struct lw_check_options {
    const lw_kernel *kernel;    /* NULL: all of them */
    const char *const *allowed; /* ids of findings to keep quiet about */
    size_t allowed_count;
    bool as_warnings; /* report errors as warnings */

    /* If it stops at either of these, a note ends the report. */
    size_t max_instructions; /* in all; 0: LW_DEFAULT_MAX_CHECKED in each kernel */
    size_t max_findings;     /* 0: LW_DEFAULT_MAX_FINDINGS */
} lw_check_options;

/* Reports the mistakes that the code shows on any path, whatever the inputs. It links the program,
 * so write a relocatable object first. `options` may be NULL. */
LW_API lw_status lw_program_check(lw_program *program, const lw_check_options *options,
                                  lw_report *report);

/* Devices and buffers */

typedef struct lw_device lw_device;
typedef struct lw_buffer lw_buffer;

/* `name` is "emu", which NULL also means. Closing a device destroys its buffers. */
LW_API lw_status lw_device_open(const char *name, lw_report *report, lw_device **device);
LW_API void lw_device_close(lw_device *device);

/* Global memory, filled with zeros. Messages call it by `name`. */
LW_API lw_status lw_buffer_create(lw_device *device, const char *name, size_t size,
                                  lw_report *report, lw_buffer **buffer);
/* Lets kernels reach the caller's own memory, at the address that it has in this process. */
LW_API lw_status lw_buffer_import(lw_device *device, const char *name, void *data, size_t size,
                                  lw_report *report, lw_buffer **buffer);
LW_API void lw_buffer_destroy(lw_buffer *buffer);
/* The contents, to read and write between launches. */
LW_API void *lw_buffer_data(lw_buffer *buffer);
LW_API size_t lw_buffer_size(const lw_buffer *buffer);
/* The pointer that kernels see. */
LW_API uint64_t lw_buffer_address(const lw_buffer *buffer);

/* Statistics */

/* Exact counts from one launch on the emulator; see lw_launch. */
typedef struct lw_stats lw_stats;

typedef struct lw_counts {
    uint64_t executions;          /* of instructions, by whole waves */
    uint64_t lanes, active_lanes; /* summed over the instructions that work lane by lane */
    /* With global memory: the cache lines that each instruction touched, and the fewest that could
     * have held the same bytes. */
    uint64_t transactions, least_transactions;
    /* Of shared memory: the turns that its banks took, and those that only conflicts made them. */
    uint64_t bank_turns, bank_conflicts;
} lw_counts;

/* A line of source that ran, or an instruction that has none. */
typedef struct lw_stats_line {
    lw_place place; /* without source, its text is the instruction's */
    lw_counts counts;
} lw_stats_line;

/* Waves that fit on one SIMD at once, if the launch has enough. */
typedef struct lw_occupancy {
    uint32_t waves, most_waves;
    /* "vector registers", "shared memory", "barriers" or "group size"; NULL if the most fit */
    const char *limit;
    uint32_t vector_registers, shared_bytes; /* as allotted to a wave, and to a group */
} lw_occupancy;

LW_API lw_stats *lw_stats_create(void);
/* The same, but its lines are always single instructions, as if there were no source. */
LW_API lw_stats *lw_stats_create_by_instruction(void);
LW_API void lw_stats_destroy(lw_stats *stats);
/* In the order of the source. NULL after the last. */
LW_API const lw_stats_line *lw_stats_line_at(const lw_stats *stats, size_t index);
LW_API lw_counts lw_stats_total(const lw_stats *stats);
LW_API lw_occupancy lw_stats_occupancy(const lw_stats *stats);
/* Appends a table of it all. */
LW_API void lw_stats_format(const lw_stats *stats, lw_bytes *out);

/* Launching */

typedef struct lw_argument {
    lw_argument_kind kind;
    const void *value; /* LW_ARGUMENT_VALUE */
    size_t size;       /* of the value, or of the shared memory */
    lw_buffer *buffer; /* LW_ARGUMENT_BUFFER; NULL is a null pointer */
} lw_argument;

typedef struct lw_progress {
    uint64_t groups_done, group_count;
    uint64_t steps; /* wave instructions so far */
} lw_progress;

#define LW_DEFAULT_MAX_STEPS 250000000ULL

typedef struct lw_launch {
    lw_program *program;
    const lw_kernel *kernel;
    uint32_t groups[3], threads[3]; /* 0 counts as 1 */
    uint32_t shared_bytes;          /* beyond the kernel's own */
    const lw_argument *arguments;   /* in the order of the parameters */
    size_t argument_count;

    bool fast;               /* check bounds only */
    unsigned jobs;           /* host threads; 0: one for each processor */
    uint64_t max_steps;      /* for each wave; 0: LW_DEFAULT_MAX_STEPS */
    const char *vector_path; /* one of lw_vector_path's; NULL: the widest */

    lw_stats *stats; /* if set, this launch's counts replace what it holds */

    /* Ids of findings to keep quiet about. What stops a run cannot be allowed. */
    const char *const *allowed;
    size_t allowed_count;

    /* Called many times a second on the launching thread. Returning false stops the launch with
     * LW_INTERRUPTED, and the report then says where the waves were. */
    bool (*progress)(void *context, const lw_progress *progress);
    void *context;
} lw_launch;

/* The host vector units that the emulator can use here, widest first; NULL after the last. */
LW_API const char *lw_vector_path(size_t index);

/* Runs a kernel to its end. `totals` may be NULL. */
LW_API lw_status lw_device_launch(lw_device *device, const lw_launch *launch, lw_report *report,
                                  lw_progress *totals);

#ifdef __cplusplus
}
#endif

#endif
