#include "cli/launch/plan.h"

#include <math.h>

#include "base/report.h"

lw_span cli_item_name(const cli_item *item) {
    lw_span rest = lw_span_of(item->text);
    lw_span name = lw_scan_name(&rest);
    return lw_scan_char(&rest, '=') ? name : (lw_span){item->text, item->text};
}

const char *cli_item_value(const cli_item *item) {
    return lw_span_empty(cli_item_name(item)) ? item->text : strchr(item->text, '=') + 1;
}

lw_status cli_blame(lw_status status, const lw_place *place, lw_report *report) {
    if (status != LW_OK && place->file)
        lw_report_last(report)->place = *place;
    return status;
}

const char *cli_set_extent(void *field, const char *text) {
    uint32_t *extent = field;
    extent[1] = extent[2] = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        const char *end = strchrnul(text, ',');
        uint64_t length = 0;
        if (!cli_parse_unsigned(lw_span_trim((lw_span){text, end}), &length) || !length ||
            length > UINT32_MAX)
            break;
        extent[axis] = (uint32_t)length;
        if (!*end)
            return NULL;
        text = end + 1;
    }
    return "one to three numbers from 1 to 4294967295, such as 64 or 8,8";
}

static const char *add_argument(void *field, const char *text) {
    cli_items *items = field;
    LW_PUSH(*items, (cli_item){.text = text});
    return *text ? NULL : "[NAME=]SPEC";
}

static bool add_named(cli_items *items, const char *text) {
    add_argument(items, text);
    return !lw_span_empty(cli_item_name(&LW_LAST(*items))) && *cli_item_value(&LW_LAST(*items));
}

static const char *add_save(void *field, const char *text) {
    return add_named(field, text) ? NULL : "a buffer's name and a path, such as y=y.npy";
}

static const char *add_expectation(void *field, const char *text) {
    return add_named(field, text) ? NULL : "a buffer's name and a SPEC, such as y=f32[4]:iota";
}

static const char *set_count(void *field, const char *text) {
    return cli_set_number(field, text) || !*(uint64_t *)field ? "a whole number above 0" : NULL;
}

static const char *set_byte_count(void *field, const char *text) {
    uint64_t count = 0;
    cli_set_text(field, text);
    return cli_set_number(&count, text) || count > UINT32_MAX ? "a number of bytes" : NULL;
}

static const char *set_tolerance(void *field, const char *text) {
    char *end = NULL;
    double tolerance = strtod(text, &end);
    cli_set_text(field, text);
    bool valid = end != text && !*end && tolerance >= 0 && isfinite(tolerance);
    return valid ? NULL : "a number that is not negative, such as 1e-5";
}

void cli_plan_end_launch(cli_plan *plan) {
    LW_PUSH(plan->launches, plan->next);
    plan->next = (cli_launch_options){0};
}

static const char *end_launch(void *field, const char *text) {
    (void)text;
    cli_plan_end_launch(field);
    return NULL;
}

#define NEXT(field) offsetof(cli_plan, next.field)

static const cli_option launch_options[] = {
    {"--kernel", NULL, "K", cli_set_text, NEXT(kernel), "the kernel, if there are several"},
    {"--groups", NULL, "X[,Y,Z]", cli_set_extent, NEXT(groups), "groups in the grid (1)"},
    {"--threads", NULL, "X[,Y,Z]", cli_set_extent, NEXT(threads),
     "threads in a group (what the kernel requires, or 1)"},
    {"--shared", NULL, "BYTES", set_byte_count, NEXT(shared_bytes),
     "shared memory beyond the kernel's own"},
    {"--arg", NULL, "[NAME=]SPEC", add_argument, NEXT(arguments), "an argument"},
    {"--save", NULL, "NAME=PATH", add_save, NEXT(saves), "write a buffer as .npy, .png or bytes"},
    {"--expect", NULL, "NAME=SPEC", add_expectation, NEXT(expectations),
     "fail unless a buffer ends with these values"},
    {"--rtol", NULL, "R", set_tolerance, NEXT(tuning.rtol), "relative tolerance for --expect (0)"},
    {"--atol", NULL, "A", set_tolerance, NEXT(tuning.atol), "absolute tolerance for --expect (0)"},
    {"--then", NULL, NULL, end_launch, 0, "start another launch's options"},
    {"--fast", NULL, NULL, cli_set_flag, NEXT(tuning.fast), "check bounds only"},
    {"--jobs", "-j", "N", set_count, NEXT(tuning.jobs), "host threads (one for each processor)"},
    {"--max-steps", NULL, "N", set_count, NEXT(tuning.max_steps),
     "instructions that each wave may run (250 million)"},
    {"--vector-path", NULL, "P", cli_set_text, NEXT(tuning.vector_path),
     "the host's vector unit, from `lanewise devices`"},
    {"-D", NULL, "NAME[=VALUE]", cli_add_text, offsetof(cli_plan, macros),
     "define a macro for OpenCL C"},
    {0},
};

static const char *add_placement(void *field, const char *text) {
    const char *place = strchr(text, '=');
    if (!place || place == text || (strcmp(place, "=vram") != 0 && strcmp(place, "=system") != 0))
        return "NAME=vram or NAME=system";
    return cli_add_text(field, text);
}

static const char *set_repeat(void *field, const char *text) {
    uint64_t count = 0;
    if (set_count(&count, text) || count > 1000000)
        return "a number from 1 to 1000000";
    *(uint32_t *)field = (uint32_t)count;
    return NULL;
}

static const char *set_seconds(void *field, const char *text) {
    char *end = NULL;
    double seconds = *(double *)field = strtod(text, &end);
    return !*end && seconds > 0 && isfinite(seconds) ? NULL : "a number of seconds above 0";
}

const cli_option cli_command_line_option_table[] = {
    {"--clang", NULL, "OPTION", cli_add_text, offsetof(cli_plan, clang_options),
     "pass an option to clang, such as -O0"},
    {"--raw", NULL, NULL, cli_set_flag, offsetof(cli_plan, raw),
     "FILE is bare machine code; needs --target"},
    {"--device", NULL, "KIND[:N]", cli_set_text, offsetof(cli_plan, device),
     "where to run, from `lanewise devices` (emu)"},
    {"--place", NULL, "NAME=WHERE", add_placement, offsetof(cli_plan, placements),
     "on a card: keep a buffer in `vram` or `system` memory"},
    {"--repeat", NULL, "N", set_repeat, offsetof(cli_plan, card.repeat),
     "on a card: time N runs of each launch by its own clock"},
    {"--timeout", NULL, "SECONDS", set_seconds, offsetof(cli_plan, card.timeout_seconds),
     "on a card: how long to wait for each run (10)"},
    {"--trace", NULL, NULL, cli_set_flag, offsetof(cli_plan, trace),
     "on a card: print each driver call and packet"},
    {"--force", NULL, NULL, cli_set_flag, offsetof(cli_plan, card.force),
     "on a card: launch despite findings or another chip's target"},
    {0},
};

void cli_plan_add_options(cli_plan *plan, cli_syntax *syntax) {
    syntax->sets[0] = (cli_option_set){launch_options, plan};
    syntax->sets[1] = (cli_option_set){cli_target_options, &plan->source};
    syntax->sets[2] = (cli_option_set){cli_source_options, &plan->source};
    syntax->sets[3] = (cli_option_set){cli_finding_options, &plan->source};
}

void cli_launch_options_free(cli_launch_options *options) {
    LW_LIST_FREE(options->arguments);
    LW_LIST_FREE(options->saves);
    LW_LIST_FREE(options->expectations);
}

void cli_plan_free(cli_plan *plan) {
    for (size_t i = 0; i < plan->launches.count; i++)
        cli_launch_options_free(&plan->launches.items[i]);
    cli_launch_options_free(&plan->next);
    LW_LIST_FREE(plan->launches);
    LW_LIST_FREE(plan->macros);
    LW_LIST_FREE(plan->placements);
    LW_LIST_FREE(plan->clang_options);
    cli_source_settings_free(&plan->source);
}
