/* SPIR-V compute shaders: what they are given, and RADV's machine code for them. */
#ifndef LW_DEVICE_AMD_VULKAN_SPIRV_H
#define LW_DEVICE_AMD_VULKAN_SPIRV_H

#include "object/program.h"

enum { LW_SPIRV_MAGIC = 0x07230203, LW_SPIRV_GL_COMPUTE = 5, LW_SPIRV_LOCAL_SIZE = 17 };

/* Opcodes. */
enum {
    LW_SPIRV_NAME = 5,
    LW_SPIRV_MEMBER_NAME = 6,
    LW_SPIRV_MEMORY_MODEL = 14,
    LW_SPIRV_ENTRY_POINT = 15,
    LW_SPIRV_EXECUTION_MODE = 16,
    LW_SPIRV_CAPABILITY = 17,
    LW_SPIRV_TYPE_VOID = 19,
    LW_SPIRV_TYPE_INT = 21,
    LW_SPIRV_TYPE_FLOAT = 22,
    LW_SPIRV_TYPE_VECTOR = 23,
    LW_SPIRV_TYPE_MATRIX = 24,
    LW_SPIRV_TYPE_ARRAY = 28,
    LW_SPIRV_TYPE_RUNTIME_ARRAY = 29,
    LW_SPIRV_TYPE_STRUCT = 30,
    LW_SPIRV_TYPE_POINTER = 32,
    LW_SPIRV_TYPE_FUNCTION = 33,
    LW_SPIRV_CONSTANT = 43,
    LW_SPIRV_FUNCTION = 54,
    LW_SPIRV_FUNCTION_END = 56,
    LW_SPIRV_VARIABLE = 59,
    LW_SPIRV_LOAD = 61,
    LW_SPIRV_STORE = 62,
    LW_SPIRV_ACCESS_CHAIN = 65,
    LW_SPIRV_DECORATE = 71,
    LW_SPIRV_MEMBER_DECORATE = 72,
    LW_SPIRV_LABEL = 248,
    LW_SPIRV_RETURN = 253
};

/* Decorations. */
enum {
    LW_SPIRV_BLOCK = 2,
    LW_SPIRV_BUFFER_BLOCK = 3,
    LW_SPIRV_ROW_MAJOR = 4,
    LW_SPIRV_ARRAY_STRIDE = 6,
    LW_SPIRV_MATRIX_STRIDE = 7,
    LW_SPIRV_BINDING = 33,
    LW_SPIRV_DESCRIPTOR_SET = 34,
    LW_SPIRV_OFFSET = 35
};

/* Storage classes. */
enum {
    LW_SPIRV_UNIFORM_CONSTANT = 0,
    LW_SPIRV_UNIFORM = 2,
    LW_SPIRV_PUSH_CONSTANT = 9,
    LW_SPIRV_STORAGE_BUFFER = 12,
    LW_SPIRV_PHYSICAL_BUFFER = 5349
};

enum { LW_SPIRV_MOST_PUSH_BYTES = 256 };

typedef struct lw_spirv_buffer {
    const char *name; /* or NULL */
    uint32_t set, binding;
    lw_type type;
    bool uniform;
} lw_spirv_buffer;

/* Starts from zeros. Its names point into the module. */
typedef struct lw_spirv_interface {
    const char *entry;
    LW_LIST(lw_spirv_buffer) buffers; /* by set, then binding */
    LW_LIST(lw_parameter) pushed;
    uint32_t push_bytes;
} lw_spirv_interface;

lw_status lw_spirv_reflect(const char *name, const lw_bytes *module, lw_report *report,
                           lw_spirv_interface *interface);
void lw_spirv_interface_free(lw_spirv_interface *interface);

/* Leaves the code in a pipeline cache. A driver may crash on a damaged module, so this is best
 * called in a process of its own. A wave size of 0 lets the driver choose. */
lw_status lw_spirv_compile(const lw_bytes *module, const lw_spirv_interface *interface,
                           uint32_t wave_size, lw_report *report, lw_bytes *cache);

/* A kernel for the emulator, whose parameters are the buffers and then the push constants. */
lw_status lw_spirv_to_kernel(const char *name, const char *target,
                             const lw_spirv_interface *interface, const lw_bytes *cache,
                             lw_report *report, lw_program **program);
/* The driver's instructions alone. */
lw_status lw_spirv_to_code(const char *name, const char *target, const lw_bytes *cache,
                           lw_report *report, lw_program **program);

#endif
