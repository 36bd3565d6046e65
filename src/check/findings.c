#include "check/findings.h"

#include "base/suggest.h"
#include "isa/meaning.h"
#include "object/places.h"

typedef struct site_record {
    bool allowed;
    lw_finding *finding;
} site_record;

struct lw_findings {
    const lw_program *program;
    const char *const *allowed;
    size_t allowed_count;
    lw_report *report;
    lw_map index;
    LW_LIST(site_record) records;
    lw_arena arena;
};

lw_findings *lw_findings_create(const lw_program *program, const char *const *allowed,
                                size_t allowed_count) {
    lw_findings *findings = lw_allocate(1, sizeof *findings);
    findings->program = program;
    findings->allowed = allowed;
    findings->allowed_count = allowed_count;
    findings->report = lw_report_create();
    return findings;
}

void lw_findings_destroy(lw_findings *findings) {
    if (!findings)
        return;
    lw_report_destroy(findings->report);
    lw_map_free(&findings->index);
    LW_LIST_FREE(findings->records);
    lw_arena_free(&findings->arena);
    free(findings);
}

/* Looks for the id in a list such as `; allow: race, hazard`. */
static bool comment_allows(const char *line, const char *id) {
    const char *list = line ? strstr(line, "allow:") : NULL;
    if (!list || strcspn(line, ";/") > (size_t)(list - line))
        return false;
    for (const char *at = list + strlen("allow:"); *at;) {
        at += strspn(at, " \t,");
        size_t length = strcspn(at, " \t,\r");
        if (lw_span_is((lw_span){at, at + length}, id))
            return true;
        at += length ? length : *at != 0;
    }
    return false;
}

const char *lw_finding_id(size_t index) {
    static const char *const ids[] = {"syntax", "descriptor",    "missing-wait",
                                      "race",   "uninitialized", "out-of-bounds",
                                      "hazard", "barrier",       "step-limit"};
    return index < LW_COUNT(ids) ? ids[index] : NULL;
}

static lw_status check_id(const char *id, lw_report *report) {
    lw_suggestion suggestion = lw_suggest(lw_span_of(id));
    for (size_t i = 0; lw_finding_id(i); i++) {
        if (strcmp(id, lw_finding_id(i)) == 0)
            return LW_OK;
        lw_suggest_offer(&suggestion, lw_finding_id(i));
    }
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "no finding has the id `%s`", id);
    lw_bytes fix = {0};
    if (suggestion.best)
        lw_bytes_printf(&fix, "did you mean `%s`?", suggestion.best);
    for (size_t i = 0; !suggestion.best && lw_finding_id(i); i++)
        lw_bytes_printf(&fix, "%s%s", i ? ", " : "the ids are ", lw_finding_id(i));
    lw_report_fix(report, lw_report_last(report), "%s", lw_bytes_text(&fix));
    lw_bytes_free(&fix);
    return LW_USAGE_ERROR;
}

lw_status lw_check_allowed_ids(const char *const *ids, size_t count, lw_report *report) {
    lw_status status = LW_OK;
    for (size_t i = 0; i < count && status == LW_OK; i++)
        status = check_id(ids[i], report);
    return status;
}

static bool is_allowed_everywhere(const lw_findings *findings, const char *id) {
    for (size_t i = 0; i < findings->allowed_count; i++)
        if (strcmp(findings->allowed[i], id) == 0)
            return true;
    return false;
}

static bool is_allowed(lw_findings *findings, const lw_site *site) {
    if (is_allowed_everywhere(findings, site->id))
        return true;
    lw_place place = lw_program_code_place(findings->program, site->address, &findings->arena);
    return comment_allows(place.text, site->id);
}

static site_record *find_record(lw_findings *findings, const lw_site *site) {
    uint64_t key[] = {site->address, (uint64_t)lw_hash(lw_span_of(site->id)) << 2 | site->severity};
    lw_span name = {(const char *)key, (const char *)key + sizeof key};
    const size_t *known = lw_map_find(&findings->index, name);
    if (known)
        return &findings->records.items[*known];
    lw_map_put(&findings->index, name, findings->records.count);
    LW_PUSH(findings->records, (site_record){.allowed = is_allowed(findings, site)});
    return &LW_LAST(findings->records);
}

bool lw_findings_allow(lw_findings *findings, const lw_site *site) {
    return find_record(findings, site)->allowed;
}

lw_finding *lw_findings_add(lw_findings *findings, const lw_site *site) {
    site_record *record = find_record(findings, site);
    if (record->finding)
        record->finding->count++;
    if (record->finding || record->allowed)
        return NULL;
    lw_place place = lw_program_code_place(findings->program, site->address, &findings->arena);
    record->finding = lw_report_add(findings->report, site->severity, site->id, &place, "%s", "");
    return record->finding;
}

lw_finding *lw_findings_add_to_kernel(lw_findings *findings, const lw_kernel *kernel,
                                      const char *id, lw_severity severity) {
    lw_place place = lw_program_line_place(findings->program, kernel->declared, &findings->arena);
    place.symbol = kernel->name;
    if (is_allowed_everywhere(findings, id) || comment_allows(place.text, id))
        return NULL;
    return lw_report_add(findings->report, severity, id, &place, "%s", "");
}

void lw_findings_say(lw_findings *findings, lw_finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finding->message = lw_arena_vprintf(&findings->arena, format, arguments);
    va_end(arguments);
}

void lw_findings_fix(lw_findings *findings, lw_finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finding->fix = lw_arena_vprintf(&findings->arena, format, arguments);
    va_end(arguments);
}

void lw_findings_note(lw_findings *findings, lw_finding *finding, uint64_t address,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_arena_vprintf(&findings->arena, format, arguments);
    va_end(arguments);
    lw_place place = lw_program_code_place(findings->program, address, &findings->arena);
    lw_report_note(findings->report, finding, &place, "%s", message);
}

lw_report *lw_findings_report(lw_findings *findings) {
    return findings->report;
}

lw_status lw_findings_publish(const lw_findings *findings, lw_report *report) {
    lw_status status = LW_OK;
    for (size_t i = 0; i < lw_report_count(findings->report); i++)
        if (lw_report_copy(report, lw_report_finding(findings->report, i))->severity == LW_ERROR)
            status = LW_KERNEL_ERROR;
    return status;
}

static const char *given_name(const lw_findings *findings, const lw_kernel *kernel,
                              uint64_t address, const lw_value *slots) {
    uint64_t offset = address - findings->program->sections.items[kernel->section].address;
    for (size_t i = kernel->register_names.count; i-- > 0;) {
        const lw_register_name *name = &kernel->register_names.items[i];
        if (offset >= name->from && offset < name->to &&
            name->reg.vector == (slots->kind == LW_VECTOR) && slots->slot >= name->reg.index &&
            slots->slot + slots->words <= name->reg.index + name->reg.count)
            return name->name;
    }
    return NULL;
}

const char *lw_findings_name(lw_findings *findings, const lw_kernel *kernel, uint64_t address,
                             const lw_value *slots) {
    lw_target target = {findings->program->target.chip, kernel->wave_size};
    lw_bytes own = {0};
    target.chip->isa->meaning->name_slots(target, *slots, &own);
    const char *given = given_name(findings, kernel, address, slots);
    const char *text =
        given ? lw_arena_printf(&findings->arena, "`%s` (%s)", given, lw_bytes_text(&own))
              : lw_arena_string(&findings->arena, lw_bytes_text(&own));
    lw_bytes_free(&own);
    return text;
}
