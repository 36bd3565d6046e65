#include "asm/assemble.h"

#include "isa/directives.h"
#include "object/hsa_metadata.h"

static void append_metadata(const lw_program *program, lw_bytes *out) {
    const lw_isa_directives *directives = program->target.chip->isa->directives;
    lw_bytes_printf(out, "\n%s\n", directives->metadata_start);
    lw_hsa_print_metadata(program, out);
    lw_bytes_printf(out, "%s\n", directives->metadata_end);
}

static lw_status finish(lw_program *program, lw_report *report) {
    lw_status status = lw_check_wave_size(program, report);
    return status != LW_OK || program->target.chip->isa->uses_container
               ? status
               : lw_hsa_finish(program, report);
}

lw_status lw_assemble(const char *name, const char *source, size_t size,
                      const lw_assemble_options *options, lw_report *report, lw_program **program) {
    static const lw_assemble_options defaults = {0};
    *program = NULL;
    name = name ? name : "<source>";
    options = options ? options : &defaults;
    lw_span text = size ? (lw_span){source, source + size} : lw_span_of("");
    lw_status status = lw_assemble_source(name, text, options, finish, report, program);
    if (status == LW_OK && options->vendor_text && (*program)->metadata)
        append_metadata(*program, options->vendor_text);
    return status;
}
