/* Adding findings to a report. Every string is copied. */
#ifndef LW_BASE_REPORT_H
#define LW_BASE_REPORT_H

#include "base/memory.h"
#include "lanewise.h"

/* The finding stays where it is, so the caller may go on to fill it in. `place` may be NULL. */
LW_PRINTF(5)
lw_finding *lw_report_add(lw_report *report, lw_severity severity, const char *id,
                          const lw_place *place, const char *format, ...);
lw_finding *lw_report_vadd(lw_report *report, lw_severity severity, const char *id,
                           const lw_place *place, const char *format, va_list arguments);

LW_PRINTF(3) void lw_report_fix(lw_report *report, lw_finding *finding, const char *format, ...);
LW_PRINTF(4)
void lw_report_note(lw_report *report, lw_finding *finding, const lw_place *place,
                    const char *format, ...);

/* Adds an error that has no id, and returns `status`. `file` may be NULL. */
LW_PRINTF(4)
lw_status lw_report_fail(lw_report *report, lw_status status, const char *file, const char *format,
                         ...);

lw_finding *lw_report_last(lw_report *report);
lw_finding *lw_report_copy(lw_report *report, const lw_finding *finding);

#endif
