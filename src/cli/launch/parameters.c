/* Whether arguments suit their parameters, and what to say when they do not. */
#include "cli/launch/session.h"

const lw_parameter *cli_parameter(const cli_launch *launch, size_t position) {
    return position < launch->kernel.parameter_count ? &launch->kernel.parameters[position] : NULL;
}

static cli_short_text type_text(const lw_parameter *parameter) {
    cli_short_text result = {"shared memory"};
    const char *type = lw_type_name(parameter->type);
    size_t count = parameter->size / lw_type_size(parameter->type);
    if (parameter->kind == LW_ARGUMENT_BUFFER)
        snprintf(result.text, sizeof result.text, "%s*", parameter->type ? type : "void");
    else if (parameter->kind == LW_ARGUMENT_VALUE && parameter->type && count == 1)
        snprintf(result.text, sizeof result.text, "%s", type);
    else if (parameter->kind == LW_ARGUMENT_VALUE)
        snprintf(result.text, sizeof result.text, "%zu %s", count, type);
    return result;
}

cli_short_text cli_example_spec(const lw_parameter *parameter) {
    cli_short_text result = {"shared[BYTES]"};
    const char *type = lw_type_name(parameter->type ? parameter->type : LW_TYPE_U32);
    bool single = parameter->size == lw_type_size(parameter->type ? parameter->type : LW_TYPE_U32);
    if (parameter->kind == LW_ARGUMENT_BUFFER)
        snprintf(result.text, sizeof result.text, "%s[LENGTH]", type);
    else if (parameter->kind == LW_ARGUMENT_VALUE && (single || parameter->type))
        snprintf(result.text, sizeof result.text, "%s:VALUE%s", type, single ? "" : ",VALUE...");
    else if (parameter->kind == LW_ARGUMENT_VALUE)
        snprintf(result.text, sizeof result.text, "bytes:HEX");
    return result;
}

void cli_note_signature(const lw_kernel_info *kernel, lw_report *report) {
    if (!kernel->parameters_known)
        return;
    lw_bytes text = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const lw_parameter *parameter = &kernel->parameters[i];
        lw_bytes_printf(&text, "%s%s%s%s", i ? ", " : "", parameter->name ? parameter->name : "",
                        parameter->name ? ": " : "", type_text(parameter).text);
    }
    lw_report_note(report, lw_report_last(report), NULL, "the kernel is %s(%s)", kernel->name,
                   lw_bytes_text(&text));
    lw_bytes_free(&text);
}

static bool value_suits(const cli_layout *value, const lw_parameter *parameter) {
    /* OpenCL's vectors of three take the room of four. */
    size_t size = cli_layout_size(value);
    bool padded = value->type && value->count == 3 && size / 3 * 4 == parameter->size;
    if (size != parameter->size && !padded)
        return false;
    if (!value->type || !parameter->type || value->type == parameter->type)
        return true;
    return !cli_is_float(value->type) && !cli_is_float(parameter->type) &&
           lw_type_size(value->type) == lw_type_size(parameter->type);
}

static bool suits(const cli_spec *spec, const lw_parameter *parameter) {
    if (spec->kind == CLI_SPEC_VALUE)
        return parameter->kind == LW_ARGUMENT_VALUE && value_suits(&spec->layout, parameter);
    if (spec->kind == CLI_SPEC_SHARED)
        return parameter->kind == LW_ARGUMENT_SHARED;
    /* Hand-written metadata often declares a pointer as eight plain bytes. */
    return parameter->kind == LW_ARGUMENT_BUFFER ||
           (parameter->kind == LW_ARGUMENT_VALUE && !parameter->type && parameter->size == 8);
}

lw_status cli_check_argument(const cli_binding *argument, const lw_parameter *parameter,
                             lw_report *report) {
    const cli_spec *spec = &argument->spec;
    if (spec->kind == CLI_SPEC_SHARED && spec->layout.count > UINT32_MAX)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "no GPU has %zu bytes of shared memory",
                              spec->layout.count);
    if (!parameter || suits(spec, parameter))
        return LW_OK;
    cli_short_text given = {"a buffer"};
    if (spec->kind == CLI_SPEC_VALUE)
        snprintf(given.text, sizeof given.text, "a %zu-byte value", cli_layout_size(&spec->layout));
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` takes %s, but `%s` is %s", argument->name,
                   type_text(parameter).text, cli_item_value(argument->item),
                   spec->kind == CLI_SPEC_SHARED ? "shared memory"
                   : spec->kind == CLI_SPEC_NULL ? "a pointer"
                   : spec->kind == CLI_SPEC_VALUE &&
                           cli_layout_size(&spec->layout) == parameter->size
                       ? "another type of value"
                       : given.text);
    cli_fix(report, "write `--arg %s=%s`", argument->name, cli_example_spec(parameter).text);
    return LW_USAGE_ERROR;
}

lw_status cli_check_elements(const cli_binding *argument, const lw_parameter *parameter,
                             lw_report *report) {
    lw_type given = argument->buffer->layout.type;
    lw_type wanted = parameter ? parameter->type : LW_TYPE_UNKNOWN;
    if (!wanted || given == wanted)
        return LW_OK;
    /* Bytes stand for anything, and so does an integer for another of its size. */
    bool from_picture = argument->spec.kind == CLI_SPEC_FILE && cli_is_float(wanted);
    if (lw_type_size(wanted) == 1 || (given == LW_TYPE_U8 && !from_picture) ||
        (!cli_is_float(given) && !cli_is_float(wanted) &&
         lw_type_size(given) == lw_type_size(wanted)))
        return LW_OK;
    bool nonsense = cli_is_float(given) && cli_is_float(wanted);
    lw_report_add(report, nonsense ? LW_ERROR : LW_WARNING, NULL, NULL,
                  "`%s` points to %s, but its buffer holds %s", argument->name,
                  lw_type_name(wanted), lw_type_name(given));
    cli_fix(report, "%s %s; the kernel sees the bytes as they are",
            argument->spec.kind == CLI_SPEC_FILE ? "convert the file to" : "give a buffer of",
            lw_type_name(wanted));
    return nonsense ? LW_USAGE_ERROR : LW_OK;
}
