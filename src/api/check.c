#include "check/all_paths.h"
#include "emu/machine.h"
#include "object/link.h"

/* A launch that stands for any: of its shape, the checks use nothing. */
static lw_dispatch any_dispatch(const lw_program *program, const lw_kernel *kernel,
                                const uint8_t *image) {
    lw_dispatch dispatch = lw_kernel_dispatch(program, kernel, image);
    for (unsigned axis = 0; axis < 3; axis++)
        dispatch.groups[axis] = dispatch.threads[axis] = 1;
    return dispatch;
}

/* Returns the first kernel that was not looked at in full, or NULL. */
static const lw_kernel *check_kernels(const lw_program *program, const uint8_t *image,
                                      const lw_check_options *options, lw_findings *findings) {
    lw_map entries = {0};
    lw_map_entries(program, &entries);
    lw_allowance allowance = {options->max_instructions, options->max_findings
                                                             ? options->max_findings
                                                             : LW_DEFAULT_MAX_FINDINGS};
    const lw_kernel *unfinished = NULL;
    for (size_t i = 0; i < program->kernels.count; i++) {
        const lw_kernel *kernel = &program->kernels.items[i];
        if (options->kernel && kernel != options->kernel)
            continue;
        if (!options->max_instructions)
            allowance.instructions = LW_DEFAULT_MAX_CHECKED;
        lw_dispatch dispatch = any_dispatch(program, kernel, image);
        lw_subject subject = lw_subject_of(program, &dispatch, &entries);
        if ((!allowance.instructions ||
             !lw_check_all_paths(&subject, image, &allowance, findings)) &&
            !unfinished)
            unfinished = kernel;
    }
    lw_map_free(&entries);
    return unfinished;
}

static lw_status publish(lw_findings *findings, bool as_warnings, lw_report *report) {
    if (!as_warnings)
        return lw_findings_publish(findings, report);
    const lw_report *found = lw_findings_report(findings);
    for (size_t i = 0; i < lw_report_count(found); i++)
        lw_report_copy(report, lw_report_finding(found, i))->severity = LW_WARNING;
    return LW_OK;
}

lw_status lw_program_check(lw_program *program, const lw_check_options *options,
                           lw_report *report) {
    static const lw_check_options defaults;
    options = options ? options : &defaults;
    lw_status status = lw_check_allowed_ids(options->allowed, options->allowed_count, report);
    if (status != LW_OK || !program->kernels.count)
        return status;

    /* A symbol that another object defines is no obstacle: calls to it are not followed. */
    lw_report *ignored = lw_report_create();
    lw_program_link(program, ignored);
    lw_report_destroy(ignored);
    uint8_t *image = program->linked ? calloc((size_t)program->image_size + 1, 1) : NULL;
    if (!image)
        return lw_report_fail(report, LW_USAGE_ERROR, program->name,
                              "the program's sections do not fit in memory");
    lw_program_place(program, LW_IMAGE_ADDRESS, image);

    lw_findings *findings = lw_findings_create(program, options->allowed, options->allowed_count);
    const lw_kernel *unfinished = check_kernels(program, image, options, findings);
    status = publish(findings, options->as_warnings, report);
    if (unfinished)
        lw_report_add(report, LW_NOTE, NULL, &(lw_place){.file = program->name},
                      "the check stopped early, in `%s`, to bound its work", unfinished->name);
    lw_findings_destroy(findings);
    free(image);
    return status;
}
