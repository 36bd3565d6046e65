/* A puzzle's files are fields, `key: value`, which indented lines continue. */
#include "base/report.h"
#include "learn/puzzle.h"

typedef struct reader {
    lw_puzzle_rules *rules;
    lw_arena *arena;
    lw_span value; /* what is left of the field; a zero byte follows it */
} reader;

static const lw_formula *take_formula(reader *r) {
    return lw_formula_parse(&r->value, &r->rules->names, r->arena);
}

static const char *keep(const reader *r, lw_span text) {
    text = lw_span_trim(text);
    return lw_arena_text(r->arena, text.start, lw_span_length(text));
}

static const char *take_until(reader *r, const char *stops) {
    const char *start = r->value.start;
    r->value.start += strcspn(start, stops);
    return keep(r, (lw_span){start, r->value.start});
}

static bool read_title(reader *r) {
    r->rules->puzzle.title = take_until(r, "");
    return true;
}

static bool read_chapter(reader *r) {
    r->rules->puzzle.chapter = take_until(r, "");
    return true;
}

static bool read_task(reader *r) {
    const char *before = r->rules->puzzle.task;
    r->rules->puzzle.task = lw_arena_printf(r->arena, "%s%s%s\n", before ? before : "",
                                            before ? "\n" : "", take_until(r, ""));
    return true;
}

static bool read_hint(reader *r) {
    lw_puzzle_rules *rules = r->rules;
    if (rules->puzzle.hint_count == LW_MAX_PUZZLE_ITEMS)
        return false;
    rules->hints[rules->puzzle.hint_count++] = take_until(r, "");
    return true;
}

static bool read_launch(reader *r) {
    lw_puzzle_rules *rules = r->rules;
    if (rules->launch_count == LW_MAX_PUZZLE_ITEMS)
        return false;
    lw_scope *scope = &rules->launches[rules->launch_count++];
    for (size_t name = LW_NAME_GROUPS; name <= LW_NAME_THREADS_Y; name++)
        scope->bindings[name].number = 1;
    do {
        size_t name = lw_names_declare(&rules->names, lw_scan_name(&r->value));
        const lw_formula *formula = lw_scan_char(&r->value, '=') ? take_formula(r) : NULL;
        if (!formula || name == LW_MAX_NAMES)
            return false;
        scope->bindings[name].number = lw_formula_value(formula, scope);
    } while (lw_scan_char(&r->value, ','));
    return true;
}

static bool read_shape(reader *r, lw_puzzle_parameter *parameter) {
    do {
        const lw_formula *length = take_formula(r);
        if (!length)
            return false;
        parameter->shape[parameter->rank++] = length;
    } while (parameter->rank < LW_COUNT(parameter->shape) && lw_scan_char(&r->value, ','));
    return lw_scan_char(&r->value, ']');
}

static bool read_parameter(reader *r) {
    lw_puzzle_rules *rules = r->rules;
    if (rules->parameter_count == LW_MAX_PUZZLE_ITEMS)
        return false;
    lw_puzzle_parameter *parameter = &rules->parameters[rules->parameter_count++];
    lw_span type = lw_scan_name(&r->value);
    lw_span name = lw_scan_name(&r->value);
    parameter->type = lw_type_from_name(type.start, lw_span_length(type));
    parameter->name = keep(r, name);
    parameter->binding = lw_names_declare(&rules->names, name);
    bool known_type = lw_type_size(parameter->type) == 4 || parameter->type == LW_TYPE_F16;
    if (!known_type || parameter->binding == LW_MAX_NAMES)
        return false;
    if (lw_scan_char(&r->value, '[') && !read_shape(r, parameter))
        return false;
    if (!lw_scan_char(&r->value, '='))
        return true;
    parameter->given = take_formula(r);
    return parameter->given;
}

static bool read_want(reader *r) {
    lw_span name = lw_scan_name(&r->value);
    for (size_t i = 0; i < r->rules->parameter_count; i++) {
        lw_puzzle_parameter *parameter = &r->rules->parameters[i];
        if (!lw_span_is(name, parameter->name) || !parameter->rank)
            continue;
        if (strcmp(take_until(r, "="), parameter->rank == 1 ? "[i]" : "[i, j]") == 0 &&
            lw_scan_char(&r->value, '='))
            parameter->wanted = take_formula(r);
        return parameter->wanted;
    }
    return false;
}

static bool read_budget(reader *r) {
    lw_puzzle_rules *rules = r->rules;
    if (rules->budget_count == LW_MAX_PUZZLE_ITEMS)
        return false;
    lw_puzzle_budget *budget = &rules->budgets[rules->budget_count++];
    budget->name = take_until(r, "{=");
    if (lw_scan_char(&r->value, '{')) {
        budget->patterns = take_until(r, "}");
        lw_scan_char(&r->value, '}');
    }
    budget->allowed = lw_scan_char(&r->value, '=') ? take_formula(r) : NULL;
    return budget->allowed && (budget->patterns || strcmp(budget->name, "transactions") == 0 ||
                               strcmp(budget->name, "bank conflicts") == 0);
}

static const struct field {
    const char *key;
    bool (*read)(reader *r);
    bool is_prose; /* and so keeps its line breaks */
} fields[] = {
    {"title", read_title, false},
    {"chapter", read_chapter, false},
    {"task", read_task, true},
    {"launch", read_launch, false},
    {"parameter", read_parameter, false},
    {"want", read_want, false},
    {"budget", read_budget, false},
    {"hint", read_hint, true},
};

static bool read_field(reader *r) {
    lw_span key = lw_scan_name(&r->value);
    const struct field *field = NULL;
    for (size_t i = 0; i < LW_COUNT(fields); i++)
        if (lw_span_is(key, fields[i].key))
            field = &fields[i];
    if (!field || !lw_scan_char(&r->value, ':'))
        return false;
    if (!field->is_prose) {
        char *line = lw_arena_string(r->arena, r->value.start);
        for (char *at = line; (at = strchr(at, '\n'));)
            *at = ' ';
        r->value = lw_span_of(line);
    }
    return field->read(r) && !lw_scan_peek(&r->value);
}

/* Takes a line and those that continue it, less two spaces of their indent. */
static const char *take_field(const char **text, lw_arena *arena) {
    lw_bytes field = {0};
    for (;;) {
        size_t length = strcspn(*text, "\n");
        lw_bytes_append(&field, *text, length);
        *text += length + ((*text)[length] == '\n');
        if (strncmp(*text, "  ", 2) != 0)
            break;
        *text += 2;
        lw_bytes_putc(&field, '\n');
    }
    const char *kept = lw_arena_string(arena, lw_bytes_text(&field));
    lw_bytes_free(&field);
    return kept;
}

lw_status lw_puzzle_read(lw_puzzle_rules *rules, const lw_course_file *file, lw_arena *arena,
                         lw_report *report) {
    static const char *const built_in[] = {"i", "j", "groups", "groups_y", "threads", "threads_y"};
    for (size_t i = 0; i < LW_COUNT(built_in); i++)
        lw_names_declare(&rules->names, lw_span_of(built_in[i]));

    const char *text = file->text;
    if (strcmp(take_field(&text, arena), "format: 1") != 0)
        return lw_report_fail(report, LW_USAGE_ERROR, file->path,
                              "this version reads only files that start with `format: 1`");
    while (*text) {
        const char *field = take_field(&text, arena);
        reader r = {rules, arena, lw_span_of(field)};
        if (*field && *field != '#' && !read_field(&r))
            return lw_report_fail(report, LW_USAGE_ERROR, file->path, "cannot read `%s`", field);
    }
    return LW_OK;
}
