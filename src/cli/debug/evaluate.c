/* Working out an expression in one lane of one wave. */
#include "cli/debug/expression.h"

typedef struct evaluator {
    const cli_debug *debug;
    lw_wave_id wave;
    uint32_t lane;
    lw_report *report;
    bool used_lane;
} evaluator;

/* Leaves the bits of anything with a location unread. */
static lw_status evaluate(evaluator *in, const cli_term *term, cli_value *value);

static lw_status load_number(evaluator *in, const cli_term *term, cli_value *value) {
    if (cli_layout_size(&value->layout) > sizeof value->bits) {
        cli_refuse(in->report, "`%.*s` is an array, not a number", LW_SPAN_ARGS(term->text));
        if (in->report)
            cli_fix(in->report, "give it an index, or take its address with `&`");
        return LW_USAGE_ERROR;
    }
    lw_status status = cli_value_load(in->debug, value, in->report);
    return status == LW_OK && value->missing ? cli_refuse_missing(in->debug, in->report) : status;
}

static lw_status evaluate_number(evaluator *in, const cli_term *term, cli_value *value) {
    lw_status status = evaluate(in, term, value);
    return status == LW_OK ? load_number(in, term, value) : status;
}

static lw_status evaluate_index(evaluator *in, const cli_term *term, uint64_t limit,
                                const char *what, uint64_t *index) {
    cli_value value;
    if (evaluate_number(in, term->operands[1], &value) != LW_OK)
        return LW_USAGE_ERROR;
    *index = (uint64_t)cli_value_integer(&value);
    if (*index < limit)
        return LW_OK;
    return cli_refuse(in->report, "`%.*s` has no %s %" PRId64 ": there are %" PRIu64,
                      LW_SPAN_ARGS(term->operands[0]->text), what, (int64_t)*index, limit);
}

static lw_status evaluate_buffer(evaluator *in, const cli_term *term, cli_value *value) {
    const cli_buffer *buffer = term->buffer;
    if (!buffer->memory)
        return cli_refuse(in->report, "`%s` is not made until a later launch", buffer->name);
    size_t size = cli_layout_size(&buffer->layout);
    *value = (cli_value){.layout = buffer->layout,
                         .has_location = true,
                         .location = {LW_IN_GLOBAL, .address = lw_buffer_address(buffer->memory),
                                      .size = (uint32_t)LW_MIN(size, UINT32_MAX)}};
    return LW_OK;
}

static uint64_t position_of(evaluator *in, cli_position position) {
    const cli_launch *launch = cli_debug_launch(in->debug);
    const uint32_t *shape = launch->launch.groups, *group = in->wave.group;
    in->used_lane |= position <= CLI_AT_THREAD;
    switch (position) {
    case CLI_AT_LANE: return in->lane;
    case CLI_AT_THREAD: return in->wave.wave * launch->kernel.wave_size + in->lane;
    case CLI_AT_WAVE: return in->wave.wave;
    case CLI_AT_GROUP: return group[0] + shape[0] * (group[1] + (uint64_t)shape[1] * group[2]);
    case CLI_AT_MOMENT: return lw_debug_moment(in->debug->engine);
    default: return group[position - CLI_AT_GROUP_X];
    }
}

static lw_status evaluate_lane_of(evaluator *in, const cli_term *term, cli_value *value) {
    uint64_t lane = 0;
    lw_status status =
        evaluate_index(in, term, cli_debug_launch(in->debug)->kernel.wave_size, "lane", &lane);
    *value = term->operands[0]->value;
    value->location.wave = in->wave;
    value->location.lane = (uint32_t)lane;
    return status;
}

/* An index into a scalar register picks a bit, as of a mask. */
static lw_status evaluate_element(evaluator *in, const cli_term *term, cli_value *value) {
    cli_value whole;
    uint64_t index = 0;
    if (evaluate(in, term->operands[0], &whole) != LW_OK)
        return LW_USAGE_ERROR;
    if (whole.layout.rank) {
        lw_status status = evaluate_index(in, term, whole.layout.shape[0], "element", &index);
        *value = cli_value_part(&whole, index);
        return status;
    }
    if (!whole.has_location || whole.location.storage != LW_IN_SCALAR)
        return cli_refuse(in->report, "`%.*s` has one index too many", LW_SPAN_ARGS(term->text));
    if (load_number(in, term->operands[0], &whole) != LW_OK ||
        evaluate_index(in, term, 8 * (uint64_t)whole.location.size, "bit", &index) != LW_OK)
        return LW_USAGE_ERROR;
    *value = cli_integer_value(whole.bits >> index & 1);
    return LW_OK;
}

static bool is_memory(const cli_value *value) {
    return value->has_location && value->location.storage >= LW_IN_GLOBAL;
}

/* The array that a term is, or that starts where it points. */
static lw_status evaluate_target(evaluator *in, const cli_term *term, cli_value *array) {
    cli_value pointer;
    if (evaluate(in, term, &pointer) != LW_OK)
        return LW_USAGE_ERROR;
    *array = pointer;
    if (pointer.layout.rank && pointer.has_location)
        return LW_OK;
    if (load_number(in, term, &pointer) != LW_OK)
        return LW_USAGE_ERROR;
    bool has_storage = pointer.is_address && pointer.location.storage >= LW_IN_GLOBAL;
    lw_location location = has_storage ? pointer.location : (lw_location){.storage = LW_IN_GLOBAL};
    location.address = pointer.bits;
    location.size = 1;
    const cli_buffer *buffer = cli_debug_buffer_at(in->debug, &location);
    uint64_t rest = buffer ? lw_buffer_address(buffer->memory) + cli_layout_size(&buffer->layout) -
                                 location.address
                           : UINT32_MAX & ~7U;
    location.size = (uint32_t)LW_MIN(rest, UINT32_MAX & ~7U);
    *array = cli_raw_value(&location);
    if (buffer) {
        array->raw = false;
        array->layout =
            cli_row_layout(buffer->layout.type, rest / lw_type_size(buffer->layout.type));
    }
    return LW_OK;
}

static lw_status evaluate_pointer_cast(evaluator *in, const cli_term *term, cli_value *value) {
    if (evaluate_target(in, term->operands[0], value) != LW_OK)
        return LW_USAGE_ERROR;
    lw_type type = (lw_type)term->operation;
    value->layout = cli_row_layout(type, cli_layout_size(&value->layout) / lw_type_size(type));
    value->location.size = (uint32_t)LW_MIN(cli_layout_size(&value->layout), UINT32_MAX);
    value->raw = false;
    return LW_OK;
}

/* Raw bits keep their location, so that `why f32(v1[5])` and `set f32(v1) = 2` work. */
static lw_status evaluate_cast(evaluator *in, const cli_term *term, cli_value *value) {
    lw_type type = (lw_type)term->operation;
    if (evaluate(in, term->operands[0], value) != LW_OK)
        return LW_USAGE_ERROR;
    if (value->raw && cli_layout_size(&value->layout) == lw_type_size(type)) {
        value->layout = cli_scalar_layout(type);
        value->raw = false;
        return LW_OK;
    }
    if (load_number(in, term->operands[0], value) != LW_OK)
        return LW_USAGE_ERROR;
    *value = cli_value_cast(value, type);
    return LW_OK;
}

static lw_status evaluate_in_memory(evaluator *in, const cli_term *term, cli_value *value) {
    if (evaluate(in, term, value) != LW_OK)
        return LW_USAGE_ERROR;
    return is_memory(value)
               ? LW_OK
               : cli_refuse(in->report, "`%.*s` is not in memory", LW_SPAN_ARGS(term->text));
}

static lw_status evaluate_unary(evaluator *in, const cli_term *term, cli_value *value) {
    cli_value operand;
    if (term->operation == '*') {
        if (evaluate_target(in, term->operands[0], &operand) != LW_OK)
            return LW_USAGE_ERROR;
        *value = cli_value_part(&operand, 0);
    } else if (term->operation == '&') {
        if (evaluate_in_memory(in, term->operands[0], &operand) != LW_OK)
            return LW_USAGE_ERROR;
        *value = cli_integer_value(operand.location.address);
        value->is_address = true;
        value->location = operand.location;
    } else {
        if (evaluate_number(in, term->operands[0], &operand) != LW_OK)
            return LW_USAGE_ERROR;
        *value = cli_apply_unary(term->operation, &operand);
    }
    return LW_OK;
}

static lw_status evaluate_repeat(evaluator *in, const cli_term *term, cli_value *value) {
    cli_value first, count;
    if (evaluate_in_memory(in, term->operands[0], &first) != LW_OK ||
        evaluate_number(in, term->operands[1], &count) != LW_OK)
        return LW_USAGE_ERROR;
    *value = first;
    value->layout = cli_scalar_layout(first.layout.type);
    bool fits = cli_value_integer(&count) > 0 &&
                cli_add_dimension(&value->layout, (uint64_t)cli_value_integer(&count));
    for (size_t i = 0; fits && i < first.layout.rank; i++)
        fits = cli_add_dimension(&value->layout, first.layout.shape[i]);
    if (!fits || cli_layout_size(&value->layout) > UINT32_MAX)
        return cli_refuse(in->report, "`%.*s` has too few or too many elements",
                          LW_SPAN_ARGS(term->text));
    value->location.size = (uint32_t)cli_layout_size(&value->layout);
    return LW_OK;
}

static lw_status evaluate_binary(evaluator *in, const cli_term *term, cli_value *value) {
    bool is_and = term->operation == CLI_PAIR('&', '&');
    bool logical = is_and || term->operation == CLI_PAIR('|', '|');
    cli_value left, right;
    if (term->operation == '@')
        return evaluate_repeat(in, term, value);
    if (evaluate_number(in, term->operands[0], &left) != LW_OK)
        return LW_USAGE_ERROR;
    if (logical && cli_value_is_true(&left) != is_and) {
        *value = cli_integer_value(!is_and);
        return LW_OK;
    }
    if (evaluate_number(in, term->operands[1], &right) != LW_OK)
        return LW_USAGE_ERROR;
    if (logical)
        *value = cli_integer_value(cli_value_is_true(&right));
    else if (!cli_apply_binary(term->operation, left, right, value))
        return cli_refuse(in->report, "`%.*s` divides by zero", LW_SPAN_ARGS(term->text));
    return LW_OK;
}

static lw_status evaluate(evaluator *in, const cli_term *term, cli_value *value) {
    switch (term->kind) {
    case CLI_TERM_CONSTANT: *value = term->value; return LW_OK;
    case CLI_TERM_PLACE:
        *value = term->value;
        value->location.wave = in->wave;
        value->location.lane = in->lane;
        in->used_lane |=
            value->location.storage == LW_IN_VECTOR || value->location.storage == LW_IN_PRIVATE;
        return LW_OK;
    case CLI_TERM_POSITION:
        *value = cli_integer_value(position_of(in, (cli_position)term->operation));
        return LW_OK;
    case CLI_TERM_BUFFER: return evaluate_buffer(in, term, value);
    case CLI_TERM_LANE_OF: return evaluate_lane_of(in, term, value);
    case CLI_TERM_INDEX: return evaluate_element(in, term, value);
    case CLI_TERM_CAST: return evaluate_cast(in, term, value);
    case CLI_TERM_POINTER_CAST: return evaluate_pointer_cast(in, term, value);
    case CLI_TERM_UNARY: return evaluate_unary(in, term, value);
    case CLI_TERM_BINARY: return evaluate_binary(in, term, value);
    default:
        if (evaluate_number(in, term->operands[0], value) != LW_OK)
            return LW_USAGE_ERROR;
        return evaluate(in, term->operands[cli_value_is_true(value) ? 1 : 2], value);
    }
}

lw_status cli_expression_evaluate(const cli_expression *expression, lw_wave_id wave, uint32_t lane,
                                  lw_report *report, cli_value *value) {
    evaluator in = {expression->debug, wave, lane, report, false};
    lw_status status = evaluate(&in, expression->root, value);
    if (status == LW_OK)
        status = cli_value_load(in.debug, value, report);
    value->per_lane = in.used_lane;
    return status;
}

bool cli_expression_holds(const cli_expression *expression, lw_wave_id wave, uint32_t *lane) {
    cli_value value;
    bool holds = cli_expression_evaluate(expression, wave, 0, NULL, &value) == LW_OK &&
                 cli_value_is_true(&value);
    *lane = LW_ANY_LANE;
    lw_wave_info info;
    if (!value.per_lane || !lw_debug_find_wave(expression->debug->engine, wave, &info))
        return holds;
    for (uint64_t lanes = info.active_lanes; lanes; lanes &= lanes - 1) {
        *lane = lw_first_bit(lanes);
        if (cli_expression_evaluate(expression, wave, *lane, NULL, &value) == LW_OK &&
            cli_value_is_true(&value))
            return true;
    }
    return false;
}
