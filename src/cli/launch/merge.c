/* How the command line overrides a file's `run:` lines. docs/running.md gives the rules. */
#include "base/report.h"
#include "cli/launch/plan.h"

static bool same_name(const cli_item *a, const cli_item *b) {
    lw_span name = cli_item_name(a), other = cli_item_name(b);
    return !lw_span_empty(name) && lw_span_length(name) == lw_span_length(other) &&
           memcmp(name.start, other.start, lw_span_length(name)) == 0;
}

static const cli_item *find_namesake(const cli_items *items, const cli_item *item) {
    for (size_t i = 0; i < items->count; i++)
        if (same_name(&items->items[i], item))
            return &items->items[i];
    return NULL;
}

/* `overriding` may be NULL. */
static void add_items(cli_items *to, const cli_items *from, const cli_items *overriding) {
    for (size_t i = 0; i < from->count; i++)
        if (!overriding || !find_namesake(overriding, &from->items[i]))
            LW_PUSH(*to, from->items[i]);
}

static void complete_tuning(cli_tuning *tuning, const cli_tuning *defaults) {
    tuning->fast |= defaults->fast;
    tuning->jobs = tuning->jobs ? tuning->jobs : defaults->jobs;
    tuning->max_steps = tuning->max_steps ? tuning->max_steps : defaults->max_steps;
    tuning->vector_path = tuning->vector_path ? tuning->vector_path : defaults->vector_path;
    tuning->rtol = tuning->rtol ? tuning->rtol : defaults->rtol;
    tuning->atol = tuning->atol ? tuning->atol : defaults->atol;
}

static bool changes_extent(const uint32_t typed[3], const uint32_t written[3]) {
    return typed[0] && memcmp(typed, written, 3 * sizeof *typed) != 0;
}

static bool changes_inputs(const cli_launch_options *typed, const cli_launch_options *written) {
    for (size_t i = 0; i < typed->arguments.count; i++) {
        const cli_item *argument = &typed->arguments.items[i];
        const cli_item *before = find_namesake(&written->arguments, argument);
        if (before ? strcmp(before->text, argument->text) != 0 : written->arguments.count)
            return true;
    }
    return (written->groups[0] && changes_extent(typed->groups, written->groups)) ||
           (written->threads[0] && changes_extent(typed->threads, written->threads));
}

static cli_launch_options merge_launch(const cli_launch_options *typed,
                                       const cli_launch_options *written, bool expectations_hold) {
    cli_launch_options merged = {
        .place = written->place,
        .kernel = typed->kernel ? typed->kernel : written->kernel,
        .shared_bytes = typed->shared_bytes ? typed->shared_bytes : written->shared_bytes,
        .tuning = typed->tuning,
    };
    memcpy(merged.groups, typed->groups[0] ? typed->groups : written->groups, sizeof merged.groups);
    memcpy(merged.threads, typed->threads[0] ? typed->threads : written->threads,
           sizeof merged.threads);
    complete_tuning(&merged.tuning, &written->tuning);
    add_items(&merged.arguments, &written->arguments, NULL);
    add_items(&merged.arguments, &typed->arguments, NULL);
    add_items(&merged.saves, &written->saves, &typed->saves);
    add_items(&merged.saves, &typed->saves, NULL);
    if (expectations_hold)
        add_items(&merged.expectations, &written->expectations, &typed->expectations);
    add_items(&merged.expectations, &typed->expectations, NULL);
    return merged;
}

static bool kernels_agree(const cli_launch_options *typed, const cli_launch_options *written) {
    return !typed->kernel || !written->kernel || strcmp(typed->kernel, written->kernel) == 0;
}

typedef LW_LIST(const cli_launch_options *) launch_references;

/* One written launch for each typed one, and then any more that the file has. */
static launch_references choose_written(const cli_plan *typed, const cli_plan *written) {
    static const cli_launch_options nothing;
    launch_references chosen = {0};
    bool single = typed->launches.count == 1;
    for (size_t i = 0; i < written->launches.count; i++) {
        const cli_launch_options *launch = &written->launches.items[i];
        size_t partner = single ? 0 : i;
        if (partner >= typed->launches.count ||
            kernels_agree(&typed->launches.items[partner], launch))
            LW_PUSH(chosen, launch);
        else if (!single)
            LW_PUSH(chosen, &nothing);
    }
    while (chosen.count < typed->launches.count)
        LW_PUSH(chosen, &nothing);
    return chosen;
}

/* Deals a command line without --then out over several launches. */
static void spread(cli_plan *typed, const launch_references *written) {
    cli_launch_options whole = typed->launches.items[0];
    cli_launch_options *parts = typed->launches.items;
    parts[0].arguments = parts[0].saves = parts[0].expectations = (cli_items){0};
    for (size_t i = 1; i < written->count; i++)
        parts[i].kernel = whole.kernel;
    for (size_t i = 0; i < whole.arguments.count; i++) {
        const cli_item *argument = &whole.arguments.items[i];
        size_t owner = 0;
        for (size_t launch = written->count; launch-- > 0;)
            if (find_namesake(&written->items[launch]->arguments, argument))
                owner = launch;
        LW_PUSH(parts[owner].arguments, *argument);
    }
    add_items(&parts[written->count - 1].saves, &whole.saves, NULL);
    add_items(&parts[written->count - 1].expectations, &whole.expectations, NULL);
    cli_launch_options_free(&whole);
}

static void merge_launches(cli_plan *typed, const cli_plan *written, lw_report *report) {
    cli_tuning everywhere = {0};
    for (size_t i = 0; i < typed->launches.count; i++)
        complete_tuning(&everywhere, &typed->launches.items[i].tuning);
    launch_references chosen = choose_written(typed, written);
    bool single = typed->launches.count == 1;
    while (typed->launches.count < chosen.count)
        cli_plan_end_launch(typed);
    if (single)
        spread(typed, &chosen);

    bool changed = false, told = false;
    for (size_t i = 0; i < chosen.count; i++) {
        cli_launch_options *launch = &typed->launches.items[i];
        const cli_launch_options *defaults = chosen.items[i];
        changed |= changes_inputs(launch, defaults);
        complete_tuning(&launch->tuning, &everywhere);
        if (changed && !told && defaults->expectations.count && !launch->expectations.count) {
            lw_report_add(
                report, LW_NOTE, NULL, &(lw_place){.file = defaults->place.file},
                "the command line changes the launch, so `expect:` lines are not checked");
            told = true;
        }
        cli_launch_options merged = merge_launch(launch, defaults, !changed);
        cli_launch_options_free(launch);
        *launch = merged;
    }
    LW_LIST_FREE(chosen);
}

static bool defines(const cli_source_settings *settings, const char *name) {
    for (size_t i = 0; i < settings->definitions.count; i++)
        if (strcmp(settings->definitions.items[i].name, name) == 0)
            return true;
    return false;
}

static bool has_macro(const cli_texts *macros, const char *macro) {
    size_t length = strcspn(macro, "=");
    for (size_t i = 0; i < macros->count; i++)
        if (strcspn(macros->items[i], "=") == length && !strncmp(macros->items[i], macro, length))
            return true;
    return false;
}

void cli_plan_merge(cli_plan *typed, const cli_plan *written, lw_report *report) {
    cli_source_settings *source = &typed->source;
    source->target = source->target ? source->target : written->source.target;
    source->wave64 |= written->source.wave64;
    for (size_t i = 0; i < written->source.include_directories.count; i++)
        LW_PUSH(source->include_directories, written->source.include_directories.items[i]);
    for (size_t i = 0; i < written->source.definitions.count; i++) {
        const lw_definition *definition = &written->source.definitions.items[i];
        if (!defines(source, definition->name))
            cli_define(source, lw_span_of(definition->name), definition->value);
    }
    for (size_t i = 0; i < written->source.allowed.count; i++)
        LW_PUSH(source->allowed, written->source.allowed.items[i]);
    for (size_t i = 0; i < written->macros.count; i++)
        if (!has_macro(&typed->macros, written->macros.items[i]))
            LW_PUSH(typed->macros, written->macros.items[i]);
    merge_launches(typed, written, report);
}
