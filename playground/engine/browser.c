/* What a browser has in place of an operating system and the file-format libraries. Each part
 * stands for a file that CMakeLists.txt leaves out. */
#include <errno.h>

#include "base/bits.h"
#include "base/file.h"
#include "cli/data/files.h"
#include "cli/launch/opencl.h"
#include "device/host.h"
#include "object/hsa_elf.h"
#include "object/node.h"

/* The checker and the debugger need several times as much again, and there are only 4 GB. */
enum { LARGEST_BUFFER = 64 << 20 };

static const char use_the_program[] = "use the `lanewise` program for this";

uint8_t *lw_host_map(size_t size) {
    return size <= LARGEST_BUFFER ? calloc(LW_MAX(size, 1), 1) : NULL;
}

void lw_host_unmap(uint8_t *pages, size_t size) {
    (void)size;
    free(pages);
}

unsigned lw_host_processors(void) {
    return 1;
}

int lw_read_file(const char *path, size_t limit, lw_bytes *out) {
    (void)path, (void)limit, (void)out;
    return ENOENT;
}

int lw_read_regular_file(const char *path, size_t limit, lw_bytes *out) {
    return lw_read_file(path, limit, out);
}

int lw_read_stream(FILE *stream, size_t limit, lw_bytes *out) {
    (void)stream;
    return lw_read_file("-", limit, out);
}

static lw_status refuse(const char *deed, lw_report *report) {
    lw_report_fail(report, LW_UNSUPPORTED, NULL, "the playground cannot %s", deed);
    cli_fix(report, use_the_program);
    return LW_UNSUPPORTED;
}

lw_status cli_read_array(const char *path, cli_sink *sink, lw_report *report) {
    (void)path, (void)sink;
    return refuse("read files", report);
}

lw_status cli_spare_input(const char *input, const char *output, lw_report *report) {
    (void)input, (void)output, (void)report;
    return LW_OK;
}

/* The page shows what is saved, and offers it as a download. */
lw_status cli_check_array_path(const char *path, const cli_layout *layout, lw_report *report) {
    (void)path, (void)layout, (void)report;
    return LW_OK;
}

lw_status cli_write_array(const char *path, const cli_layout *layout, const void *data,
                          lw_report *report) {
    (void)layout, (void)data;
    if (!cli_has_ending(path, ".png"))
        lw_report_add(report, LW_WARNING, NULL, NULL,
                      "`%s` is not written: the playground saves only pictures", path);
    return LW_OK;
}

/* Only `--help` ends this way, and no `run:` line has that option. */
lw_status cli_finish(lw_status status, lw_report *report) {
    (void)report;
    return status;
}

lw_status cli_compile_opencl(const cli_input *input, const cli_plan *plan, lw_report *report,
                             lw_bytes *object) {
    (void)input, (void)plan, (void)object;
    return refuse("compile OpenCL C", report);
}

/* Whatever the editor holds is source text. */
bool lw_is_object(const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return false;
}

lw_status lw_program_load(const char *name, const void *bytes, size_t size,
                          const lw_load_options *options, lw_report *report, lw_program **program) {
    (void)name, (void)bytes, (void)size, (void)options, (void)program;
    return refuse("load machine code", report);
}

lw_status lw_hsa_write_loadable(const lw_program *program, lw_report *report, lw_bytes *out) {
    (void)program, (void)out;
    return refuse("write code objects", report);
}

lw_status lw_hsa_write_relocatable(const lw_program *program, lw_report *report, lw_bytes *out) {
    return lw_hsa_write_loadable(program, report, out);
}

lw_node *lw_node_parse_yaml(lw_arena *arena, lw_span text, lw_node_error *error) {
    (void)arena, (void)text;
    *error = (lw_node_error){.message = "the playground cannot read YAML", .fix = use_the_program};
    return NULL;
}
