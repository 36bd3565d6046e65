/* Values at locations: typing, reading and changing them. */
#include "cli/debug/expression.h"

cli_layout cli_row_layout(lw_type type, size_t count) {
    return (cli_layout){.type = type, .rank = 1, .shape = {count}, .count = count};
}

lw_type cli_float_type(size_t size) {
    return size == 8 ? LW_TYPE_F64 : size == 4 ? LW_TYPE_F32 : LW_TYPE_F16;
}

static lw_type unsigned_type(size_t size) {
    return size == 8 ? LW_TYPE_U64 : size == 4 ? LW_TYPE_U32 : size == 2 ? LW_TYPE_U16 : LW_TYPE_U8;
}

static bool is_size_of_number(size_t size) {
    return lw_type_size(unsigned_type(size)) == size;
}

cli_value cli_raw_value(const lw_location *location) {
    size_t size = location->size, unit = size % 4 ? 1 : 4;
    bool is_number = location->storage < LW_IN_GLOBAL && is_size_of_number(size);
    return (cli_value){.layout = is_number ? cli_scalar_layout(unsigned_type(size))
                                           : cli_row_layout(unsigned_type(unit), size / unit),
                       .raw = true,
                       .is_address = location->storage == LW_IN_PC,
                       .has_location = true,
                       .location = *location};
}

cli_value cli_value_part(const cli_value *array, size_t index) {
    cli_value part = *array;
    part.layout = cli_scalar_layout(array->layout.type);
    for (size_t axis = 1; axis < array->layout.rank; axis++)
        cli_add_dimension(&part.layout, array->layout.shape[axis]);
    size_t size = cli_layout_size(&part.layout);
    part.location.address += index * size;
    part.location.size = (uint32_t)LW_MIN(size, UINT32_MAX);
    if (!array->has_location && index * size < sizeof part.bits)
        part.bits = array->bits >> 8 * index * size & lw_low_bits(8 * (unsigned)size);
    return part;
}

const cli_buffer *cli_debug_buffer_at(const cli_debug *debug, const lw_location *location) {
    for (size_t i = 0; location->storage == LW_IN_GLOBAL && i < debug->session.buffers.count; i++) {
        const cli_buffer *buffer = debug->session.buffers.items[i];
        if (buffer->memory && location->address - lw_buffer_address(buffer->memory) <
                                  cli_layout_size(&buffer->layout))
            return buffer;
    }
    return NULL;
}

static lw_type declared_type(const cli_debug *debug, const lw_location *location) {
    const cli_buffer *buffer = cli_debug_buffer_at(debug, location);
    if (buffer)
        return buffer->layout.type;
    uint32_t offset = 0;
    const lw_parameter *parameter =
        location->storage == LW_IN_GLOBAL
            ? lw_symbols_parameter_at(cli_debug_launch(debug)->launch.kernel, location->address,
                                      &offset)
            : NULL;
    return parameter && parameter->kind == LW_ARGUMENT_VALUE ? parameter->type : LW_TYPE_UNKNOWN;
}

cli_value cli_debug_value_at(const cli_debug *debug, const lw_location *location) {
    cli_value value = cli_raw_value(location);
    lw_type type = declared_type(debug, location);
    size_t size = type ? lw_type_size(type) : 0;
    if (size && location->size % size == 0 && location->address % size == 0) {
        value.raw = false;
        value.layout = location->size == size ? cli_scalar_layout(type)
                                              : cli_row_layout(type, location->size / size);
    } else if (is_size_of_number(location->size)) {
        value.layout = cli_scalar_layout(unsigned_type(location->size));
    }
    cli_value_load(debug, &value, NULL);
    return value;
}

lw_status cli_value_load(const cli_debug *debug, cli_value *value, lw_report *report) {
    const lw_location *location = &value->location;
    if (!value->has_location)
        return LW_OK;
    value->bits = 0;
    bool fits = cli_layout_size(&value->layout) <= sizeof value->bits;
    if (fits && lw_debug_read(debug->engine, location, &value->bits))
        return LW_OK;
    lw_wave_info wave;
    value->missing = location->storage != LW_IN_GLOBAL &&
                     !lw_debug_find_wave(debug->engine, location->wave, &wave);
    if (!fits || value->missing)
        return LW_OK;
    return cli_refuse(report, "there is no memory at 0x%" PRIx64, location->address);
}

lw_status cli_refuse_missing(const cli_debug *debug, lw_report *report) {
    cli_refuse(report, "%s has ended, and its registers and shared memory are gone",
               cli_debug_wave_text(debug, debug->wave).text);
    if (report)
        cli_fix(report, "go back with `reverse-stepi` or `reverse-continue`, or set a breakpoint "
                        "and `run`");
    return LW_USAGE_ERROR;
}

static lw_status evaluate_text(cli_debug *debug, const char *text, uint32_t lane, lw_report *report,
                               cli_value *value) {
    cli_expression *expression = NULL;
    lw_status status =
        cli_expression_parse(debug, debug->launch, cli_debug_pc(debug), text, report, &expression);
    if (status == LW_OK)
        status = cli_expression_evaluate(expression, debug->wave, lane, report, value);
    cli_expression_free(expression);
    return status;
}

lw_status cli_debug_evaluate(cli_debug *debug, const char *text, lw_report *report,
                             cli_value *value) {
    lw_status status = evaluate_text(debug, text, debug->lane, report, value);
    return status == LW_OK && value->missing ? cli_refuse_missing(debug, report) : status;
}

lw_status cli_debug_locate(cli_debug *debug, const char *text, lw_report *report,
                           cli_value *value) {
    lw_status status = evaluate_text(debug, text, debug->lane, report, value);
    if (status == LW_OK && !value->has_location)
        return cli_refuse(report, "`%s` is neither a register nor in memory", text);
    return status;
}

static lw_status convert_for(const cli_value *target, const cli_value *source, lw_report *report,
                             uint64_t *bits) {
    size_t size = cli_layout_size(&target->layout);
    unsigned width = 8 * (unsigned)size;
    lw_type type = target->layout.rank ? LW_TYPE_U64 : target->layout.type;
    if (target->raw && !source->layout.rank && cli_is_float(source->layout.type) && size > 1)
        type = cli_float_type(size);
    *bits = cli_value_cast(source, type).bits;
    int64_t integer = cli_value_integer(source);
    if (cli_is_float(type) || (uint64_t)integer <= lw_low_bits(width) ||
        lw_sign_extend((uint64_t)integer, width) == integer)
        return LW_OK;
    return cli_refuse(report, "%" PRId64 " does not fit %u bits", integer, width);
}

typedef struct assignment {
    lw_location location;
    uint64_t bits;
} assignment;

static lw_status plan_assignment(cli_debug *debug, const char *target, const char *source,
                                 uint32_t lane, lw_report *report, assignment *planned) {
    cli_value to, from;
    if (evaluate_text(debug, target, lane, report, &to) != LW_OK ||
        evaluate_text(debug, source, lane, report, &from) != LW_OK)
        return LW_USAGE_ERROR;
    if (to.missing || from.missing)
        return cli_refuse_missing(debug, report);
    if (LW_MAX(cli_layout_size(&to.layout), cli_layout_size(&from.layout)) > sizeof to.bits)
        return cli_refuse(report, "at most 8 bytes can be set at once; give an index");
    planned->location = to.location;
    return convert_for(&to, &from, report, &planned->bits);
}

/* Every lane is worked out before any is changed, as in an instruction. */
lw_status cli_debug_assign(cli_debug *debug, const char *target, const char *source,
                           lw_report *report) {
    cli_value to;
    lw_wave_info wave;
    if (cli_debug_locate(debug, target, report, &to) != LW_OK)
        return LW_USAGE_ERROR;
    uint64_t lanes = to.per_lane && cli_debug_focused(debug, &wave) ? wave.active_lanes
                                                                    : UINT64_C(1) << debug->lane;
    if (!lanes)
        return cli_refuse(report, "no lane is active; name one, as in `%s[0]`", target);
    assignment planned[64];
    size_t count = 0;
    for (; lanes; lanes &= lanes - 1)
        if (plan_assignment(debug, target, source, lw_first_bit(lanes), report,
                            &planned[count++]) != LW_OK)
            return LW_USAGE_ERROR;
    lw_status status = LW_OK;
    for (size_t i = 0; status == LW_OK && i < count; i++)
        status = cli_debug_write(debug, &planned[i].location, &planned[i].bits, report);
    return status;
}
