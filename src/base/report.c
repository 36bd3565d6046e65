#include "base/report.h"

#include <string.h>

struct lw_report {
    lw_arena arena;
    LW_LIST(lw_finding *) findings;
};

lw_report *lw_report_create(void) {
    return lw_allocate(1, sizeof(lw_report));
}

void lw_report_clear(lw_report *report) {
    lw_arena_free(&report->arena);
    LW_LIST_FREE(report->findings);
}

void lw_report_destroy(lw_report *report) {
    if (report)
        lw_report_clear(report);
    free(report);
}

size_t lw_report_count(const lw_report *report) {
    return report->findings.count;
}

const lw_finding *lw_report_finding(const lw_report *report, size_t index) {
    return index < report->findings.count ? report->findings.items[index] : NULL;
}

lw_finding *lw_report_last(lw_report *report) {
    return report->findings.count ? LW_LAST(report->findings) : NULL;
}

static lw_place copy_place(lw_report *report, const lw_place *place) {
    lw_place copy = place ? *place : (lw_place){0};
    copy.file = lw_arena_string(&report->arena, copy.file);
    copy.text = lw_arena_string(&report->arena, copy.text);
    copy.symbol = lw_arena_string(&report->arena, copy.symbol);
    return copy;
}

lw_finding *lw_report_vadd(lw_report *report, lw_severity severity, const char *id,
                           const lw_place *place, const char *format, va_list arguments) {
    lw_finding *finding = lw_arena_allocate(&report->arena, sizeof *finding);
    finding->severity = severity;
    finding->id = lw_arena_string(&report->arena, id);
    finding->message = lw_arena_vprintf(&report->arena, format, arguments);
    finding->place = copy_place(report, place);
    finding->count = 1;
    LW_PUSH(report->findings, finding);
    return finding;
}

lw_finding *lw_report_add(lw_report *report, lw_severity severity, const char *id,
                          const lw_place *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lw_finding *finding = lw_report_vadd(report, severity, id, place, format, arguments);
    va_end(arguments);
    return finding;
}

lw_status lw_report_fail(lw_report *report, lw_status status, const char *file, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    lw_report_vadd(report, LW_ERROR, NULL, &(lw_place){.file = file}, format, arguments);
    va_end(arguments);
    return status;
}

void lw_report_fix(lw_report *report, lw_finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finding->fix = lw_arena_vprintf(&report->arena, format, arguments);
    va_end(arguments);
}

void lw_report_note(lw_report *report, lw_finding *finding, const lw_place *place,
                    const char *format, ...) {
    size_t count = finding->note_count;
    lw_note *notes = lw_arena_allocate(&report->arena, (count + 1) * sizeof *notes);
    if (count)
        memcpy(notes, finding->notes, count * sizeof *notes);
    va_list arguments;
    va_start(arguments, format);
    notes[count].message = lw_arena_vprintf(&report->arena, format, arguments);
    va_end(arguments);
    notes[count].place = copy_place(report, place);
    finding->notes = notes;
    finding->note_count = count + 1;
}

lw_finding *lw_report_copy(lw_report *report, const lw_finding *finding) {
    lw_finding *copy = lw_report_add(report, finding->severity, finding->id, &finding->place, "%s",
                                     finding->message);
    copy->fix = lw_arena_string(&report->arena, finding->fix);
    for (size_t i = 0; i < finding->note_count; i++)
        lw_report_note(report, copy, &finding->notes[i].place, "%s", finding->notes[i].message);
    copy->has_wave = finding->has_wave;
    copy->wave = finding->wave;
    copy->lanes = finding->lanes;
    copy->count = finding->count;
    return copy;
}
