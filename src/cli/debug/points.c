/* Breakpoints and watchpoints, which outlast the engine of any one launch. */
#include "cli/debug/inside.h"

static char *copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(lw_allocate(size, 1), text, size);
}

static lw_status parse_test(const cli_point *point, size_t launch, const char *condition,
                            lw_report *report, cli_expression **test) {
    uint64_t pc = point->watched ? cli_debug_pc(point->debug) : point->addresses.items[0];
    return cli_expression_parse(point->debug, launch, pc, condition, report, test);
}

static bool should_stop(void *context, lw_debugger *engine, lw_wave_id wave) {
    (void)engine;
    const cli_point *point = context;
    uint32_t lane = 0;
    if (point->debug->only_focus && !cli_same_wave(wave, point->debug->wave))
        return false;
    return point->test ? cli_expression_holds(point->test, wave, &lane) : !point->condition;
}

static bool applies_now(const cli_point *point) {
    if (!point->watched)
        return true;
    return point->buffer ? point->buffer->memory != NULL : point->launch == point->debug->launch;
}

static void plant(cli_point *point) {
    lw_debugger *engine = point->debug->engine;
    lw_point planted = {point->addresses.items, point->addresses.count, should_stop, point,
                        point->location};
    point->in_engine = applies_now(point) ? lw_debug_add_point(engine, &planted) : 0;
    lw_debug_enable_point(engine, point->in_engine, point->enabled);
}

/* A condition whose names this launch lacks never holds in it. */
static void bind_test(cli_point *point) {
    cli_expression_free(point->test);
    point->test = NULL;
    if (point->condition)
        parse_test(point, point->debug->launch, point->condition, NULL, &point->test);
}

void cli_debug_plant_points(cli_debug *debug) {
    for (size_t i = 0; i < debug->points.count; i++) {
        bind_test(debug->points.items[i]);
        plant(debug->points.items[i]);
    }
}

static lw_status check_condition(const cli_point *point, const char *condition, lw_report *report) {
    const cli_debug *debug = point->debug;
    cli_expression *test = NULL;
    for (size_t i = 0; !test && i < debug->session.launches.count; i++)
        parse_test(point, i, condition, NULL, &test);
    if (!test)
        return parse_test(point, debug->launch, condition, report, &test);
    cli_expression_free(test);
    return LW_OK;
}

lw_status cli_debug_set_condition(cli_point *point, const char *condition, lw_report *report) {
    bool wanted = condition && *condition;
    if (wanted && check_condition(point, condition, report) != LW_OK)
        return LW_USAGE_ERROR;
    char *copy = wanted ? copy_text(condition) : NULL;
    free(point->condition);
    point->condition = copy;
    bind_test(point);
    return LW_OK;
}

static void free_point(cli_point *point) {
    cli_expression_free(point->test);
    LW_LIST_FREE(point->addresses);
    free(point->condition);
    free(point->watched);
    free(point);
}

static lw_status add_point(cli_debug *debug, cli_point draft, const char *condition,
                           lw_report *report, cli_point **added) {
    cli_point *point = lw_allocate(1, sizeof *point);
    *point = draft;
    point->debug = debug;
    point->launch = debug->launch;
    point->enabled = true;
    if (cli_debug_set_condition(point, condition, report) != LW_OK) {
        free_point(point);
        return LW_USAGE_ERROR;
    }
    point->number = ++debug->points_made;
    LW_PUSH(debug->points, point);
    plant(point);
    if (added)
        *added = point;
    return LW_OK;
}

lw_status cli_debug_break(cli_debug *debug, const char *where, const char *condition,
                          lw_report *report, cli_point **added) {
    cli_addresses found = {0};
    if (cli_debug_find_code(debug, where, report, &found) != LW_OK)
        return LW_USAGE_ERROR;
    cli_point draft = {.addresses = {found.items, found.count, found.capacity}};
    return add_point(debug, draft, condition, report, added);
}

lw_status cli_debug_watch(cli_debug *debug, const char *expression, const char *condition,
                          lw_report *report, cli_point **added) {
    if (cli_debug_need_emulator(debug, "a watchpoint", report) != LW_OK)
        return LW_USAGE_ERROR;
    cli_value value;
    if (cli_debug_locate(debug, expression, report, &value) != LW_OK)
        return LW_USAGE_ERROR;
    if (cli_layout_size(&value.layout) > sizeof(uint64_t) || value.location.storage == LW_IN_PC) {
        cli_refuse(report, "`%s` cannot be watched", expression);
        cli_fix(report, "watch at most 8 bytes of memory or of registers, such as one element");
        return LW_USAGE_ERROR;
    }
    cli_point draft = {.watched = copy_text(expression),
                       .location = value.location,
                       .buffer = cli_debug_buffer_at(debug, &value.location)};
    if (value.per_lane && value.location.storage == LW_IN_VECTOR)
        draft.location.lane = LW_ANY_LANE;
    return add_point(debug, draft, condition, report, added);
}

cli_point *cli_debug_find_point(const cli_debug *debug, uint64_t number) {
    for (size_t i = 0; i < debug->points.count; i++)
        if (debug->points.items[i]->number == number)
            return debug->points.items[i];
    return NULL;
}

cli_point *cli_debug_point_at(const cli_debug *debug, uint64_t address) {
    for (size_t i = 0; i < debug->points.count; i++)
        for (size_t j = 0; j < debug->points.items[i]->addresses.count; j++)
            if (debug->points.items[i]->addresses.items[j] == address)
                return debug->points.items[i];
    return NULL;
}

void cli_debug_enable(cli_point *point, bool enabled) {
    point->enabled = enabled;
    lw_debug_enable_point(point->debug->engine, point->in_engine, enabled);
}

void cli_debug_delete(cli_point *point) {
    cli_debug *debug = point->debug;
    size_t kept = 0;
    for (size_t i = 0; i < debug->points.count; i++)
        if (debug->points.items[i] != point)
            debug->points.items[kept++] = debug->points.items[i];
    debug->points.count = kept;
    lw_debug_remove_point(debug->engine, point->in_engine);
    free_point(point);
}

bool cli_debug_accept_hit(cli_debug *debug, lw_halt *halt) {
    cli_point *point = NULL;
    for (size_t i = 0; i < debug->points.count; i++)
        if (debug->points.items[i]->in_engine == halt->point)
            point = debug->points.items[i];
    uint32_t lane = LW_ANY_LANE;
    if (!point || (point->condition &&
                   !(point->test && cli_expression_holds(point->test, halt->wave, &lane))))
        return false;
    point->hits++;
    if (point->to_ignore) {
        point->to_ignore--;
        return false;
    }
    if (point->watched && point->location.storage != LW_IN_SCALAR && lane == LW_ANY_LANE)
        lane = halt->write.lane;
    debug->halt_has_lane = lane != LW_ANY_LANE;
    debug->lane = debug->halt_has_lane ? lane : debug->lane;
    debug->halt_was_temporary = point->temporary;
    halt->point = point->number;
    if (point->temporary)
        cli_debug_delete(point);
    return true;
}
