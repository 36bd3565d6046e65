/* Where checks put what they find: one finding for each place and kind, with a count. Checks that
 * watch a run and checks that read the code alone both use it. */
#ifndef LW_CHECK_FINDINGS_H
#define LW_CHECK_FINDINGS_H

#include "base/report.h"
#include "object/program.h"

typedef struct lw_findings lw_findings;

/* `allowed` holds ids to keep quiet about, as does a `; allow: ID` comment on a finding's line. */
lw_findings *lw_findings_create(const lw_program *program, const char *const *allowed,
                                size_t allowed_count);
void lw_findings_destroy(lw_findings *findings);

/* A usage error if any is no finding's id. */
lw_status lw_check_allowed_ids(const char *const *ids, size_t count, lw_report *report);

typedef struct lw_site {
    const char *id;
    lw_severity severity;
    uint64_t address; /* in the linked image */
} lw_site;

bool lw_findings_allow(lw_findings *findings, const lw_site *site);

/* Counts one occurrence. The first time, returns a finding with its place set, for the caller to
 * give a message with lw_findings_say; later, or if it is allowed, returns NULL. */
lw_finding *lw_findings_add(lw_findings *findings, const lw_site *site);

/* A finding about a kernel as a whole, placed where it is declared. NULL if it is allowed. */
lw_finding *lw_findings_add_to_kernel(lw_findings *findings, const lw_kernel *kernel,
                                      const char *id, lw_severity severity);

LW_PRINTF(3)
void lw_findings_say(lw_findings *findings, lw_finding *finding, const char *format, ...);
LW_PRINTF(3)
void lw_findings_fix(lw_findings *findings, lw_finding *finding, const char *format, ...);
/* Another place involved, by its address in the linked image. */
LW_PRINTF(4)
void lw_findings_note(lw_findings *findings, lw_finding *finding, uint64_t address,
                      const char *format, ...);

/* The report that holds them, in the order that they were first found. */
lw_report *lw_findings_report(lw_findings *findings);

/* Copies them to `report`. LW_KERNEL_ERROR if any is an error. */
lw_status lw_findings_publish(const lw_findings *findings, lw_report *report);

/* Such as "`sum` (v3)": the name from `.reg`, if the slots have one at that address, and their own.
 * The text lasts as long as `findings`. */
struct lw_value;
const char *lw_findings_name(lw_findings *findings, const lw_kernel *kernel, uint64_t address,
                             const struct lw_value *slots);

#endif
