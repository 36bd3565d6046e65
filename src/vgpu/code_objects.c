/* Finds the file that a kernel was loaded from, for its name, its lines and its parameters. The
 * runtime names each as file://PATH or memory://PROCESS, then #offset=N&size=N unless it is whole.
 */
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include "object/link.h"
#include "vgpu/kfd.h"

#define HIP_PREFIX "__amd_rocclr_" /* of its own kernels */

typedef struct code_object {
    uint64_t address;
    uint32_t buffer;     /* so that a later object at the same address is another */
    char *name;          /* as the runtime lists it */
    lw_program *program; /* NULL if it cannot be read */
} code_object;

static const struct r_debug *listed;
static LW_LIST(code_object) known;

void vgpu_watch_code_objects(uint64_t list) {
    listed = vgpu_pointer(list);
}

static uint64_t number_after(const char *name, const char *key) {
    const char *found = strstr(name, key);
    return found ? strtoull(found + strlen(key), NULL, 0) : 0;
}

static void decode_path(const char *text, lw_bytes *path) {
    for (; *text && *text != '#'; text++) {
        bool escaped = text[0] == '%' && text[1] && text[2];
        char digits[] = {text[escaped], text[2 * escaped], 0};
        lw_bytes_putc(path, (char)(escaped ? strtol(digits, NULL, 16) : *text));
        text += escaped ? 2 : 0;
    }
}

static lw_program *read_program(const char *path, const char *title, uint64_t offset,
                                uint64_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    if (!size && fstat(file, &status) == 0)
        size = (uint64_t)status.st_size;
    void *bytes = size && size < LW_LARGEST_IMAGE ? malloc(size) : NULL;
    lw_program *program = NULL;
    if (bytes && pread(file, bytes, size, (off_t)offset) == (ssize_t)size) {
        lw_report *report = lw_report_create();
        lw_program_load(title, bytes, size, &(lw_load_options){.target = VGPU_CHIP}, report,
                        &program);
        lw_report_destroy(report);
    }
    free(bytes);
    close(file);
    return program;
}

/* The program may have freed an object's memory, so that too is read as a file. */
static lw_program *load(const char *name) {
    static const char scheme[] = "file://";
    bool in_file = strncmp(name, scheme, strlen(scheme)) == 0;
    lw_bytes path = {0};
    decode_path(in_file ? name + strlen(scheme) : "/proc/self/mem", &path);
    lw_program *program = read_program(
        lw_bytes_text(&path), in_file ? lw_bytes_text(&path) : program_invocation_short_name,
        number_after(name, "#offset="), number_after(name, "&size="));
    lw_bytes_free(&path);
    return program;
}

static const lw_program *program_of(const struct link_map *entry, uint32_t buffer) {
    for (size_t i = 0; i < known.count; i++) {
        const code_object *object = &known.items[i];
        if (object->address == entry->l_addr && object->buffer == buffer &&
            strcmp(object->name, entry->l_name) == 0)
            return object->program;
    }
    size_t size = strlen(entry->l_name) + 1;
    char *name = memcpy(lw_allocate(size, 1), entry->l_name, size);
    LW_PUSH(known, (code_object){entry->l_addr, buffer, name, load(name)});
    return LW_LAST(known).program;
}

/* The last object to start in the buffer, up to the address. */
static const struct link_map *entry_holding(const vgpu_mapping *code, uint64_t address) {
    const struct link_map *best = NULL;
    for (const struct link_map *entry = listed ? listed->r_map : NULL; entry; entry = entry->l_next)
        if (entry->l_name && entry->l_addr <= address &&
            entry->l_addr >= (best ? best->l_addr : code->address))
            best = entry;
    return best;
}

void vgpu_identify_kernel(vgpu_launch *launch) {
    lw_dispatch *dispatch = &launch->dispatch;
    const vgpu_mapping *code = vgpu_space_find(launch->space, dispatch->descriptor_address);
    const struct link_map *entry = entry_holding(code, dispatch->descriptor_address);
    const lw_program *program = entry ? program_of(entry, code->buffer) : NULL;
    launch->internal = listed && !entry;
    for (size_t i = 0; program && i < program->kernels.count; i++) {
        const lw_kernel *kernel = &program->kernels.items[i];
        if (kernel->descriptor == LW_UNDEFINED ||
            lw_symbol_address(program, &program->symbols.items[kernel->descriptor],
                              entry->l_addr) != dispatch->descriptor_address)
            continue;
        launch->program = program;
        launch->internal = strncmp(kernel->name, HIP_PREFIX, strlen(HIP_PREFIX)) == 0;
        dispatch->kernel = kernel;
        dispatch->image = entry->l_addr;
    }
}
