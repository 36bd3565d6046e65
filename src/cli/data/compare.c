#include "cli/data/compare.h"

#include <math.h>

#include "base/bits.h"

/* Data of the same size in bytes is viewed as the expected type. Otherwise data of the same length
 * is compared by value, as f32 results are with an f64 reference. */
static lw_status begin(cli_sink *sink, const cli_layout *expected, lw_report *report) {
    cli_comparison *comparison = (cli_comparison *)sink;
    cli_layout *actual = &comparison->actual;
    comparison->expected_type = expected->type;
    if (expected->type != actual->type && cli_layout_size(expected) == cli_layout_size(actual))
        *actual = *expected;
    if (expected->count == actual->count)
        return LW_OK;
    lw_report_add(report, LW_ERROR, "expect", NULL, "`%s` is %s, but %s was expected",
                  comparison->name, cli_layout_text(actual).text, cli_layout_text(expected).text);
    return LW_KERNEL_ERROR;
}

static __int128 integer_value(lw_type type, uint64_t element) {
    if (cli_is_signed(type))
        return lw_sign_extend(element, 8 * (unsigned)lw_type_size(type));
    return element;
}

static double distance(const cli_comparison *comparison, const cli_difference *pair) {
    lw_type actual_type = comparison->actual.type, expected_type = comparison->expected_type;
    if (!cli_is_float(actual_type) && !cli_is_float(expected_type))
        return fabs((double)(integer_value(actual_type, pair->actual) -
                             integer_value(expected_type, pair->expected)));
    double actual = cli_element_value(actual_type, pair->actual);
    double expected = cli_element_value(expected_type, pair->expected);
    if (actual == expected || (isnan(actual) && isnan(expected)))
        return 0;
    return isfinite(actual) && isfinite(expected) ? fabs(actual - expected) : INFINITY;
}

/* Elements come in any order, so the first few are kept sorted. */
static void record(cli_comparison *comparison, const cli_difference *pair, double apart) {
    size_t slot = LW_MIN(comparison->difference_count, LW_COUNT(comparison->first));
    for (; slot > 0 && comparison->first[slot - 1].index > pair->index; slot--)
        if (slot < LW_COUNT(comparison->first))
            comparison->first[slot] = comparison->first[slot - 1];
    if (slot < LW_COUNT(comparison->first))
        comparison->first[slot] = *pair;
    comparison->difference_count++;
    if (apart > comparison->worst_distance) {
        comparison->worst = *pair;
        comparison->worst_distance = apart;
    }
}

static void put(cli_sink *sink, size_t index, const void *elements, size_t count) {
    cli_comparison *comparison = (cli_comparison *)sink;
    lw_type type = comparison->actual.type;
    size_t size = lw_type_size(type);
    if (type == comparison->expected_type &&
        memcmp((const uint8_t *)comparison->data + index * size, elements, count * size) == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        cli_difference pair = {index + i, cli_element(type, comparison->data, index + i),
                               cli_element(comparison->expected_type, elements, i)};
        double apart = distance(comparison, &pair);
        double scale = fabs(cli_element_value(comparison->expected_type, pair.expected));
        if (isinf(apart) || apart > comparison->atol + comparison->rtol * scale)
            record(comparison, &pair, apart);
    }
}

cli_comparison cli_compare_with(const char *name, const cli_layout *layout, const void *data,
                                double rtol, double atol) {
    return (cli_comparison){.sink = {layout->type, begin, put},
                            .name = name,
                            .data = data,
                            .actual = *layout,
                            .rtol = rtol,
                            .atol = atol};
}

static void note_difference(const cli_comparison *comparison, const cli_difference *pair,
                            const char *prefix, lw_report *report) {
    lw_report_note(report, lw_report_last(report), NULL, "%s%s%s is %s, expected %s", prefix,
                   comparison->name, cli_index_text(&comparison->actual, pair->index).text,
                   cli_element_text(comparison->actual.type, pair->actual).text,
                   cli_element_text(comparison->expected_type, pair->expected).text);
}

lw_status cli_report_differences(const cli_comparison *comparison, lw_report *report) {
    size_t count = comparison->difference_count;
    if (!count)
        return LW_OK;
    lw_report_add(report, LW_ERROR, "expect", NULL,
                  "`%s` differs from what was expected in %zu of %zu elements", comparison->name,
                  count, comparison->actual.count);
    for (size_t i = 0; i < LW_MIN(count, LW_COUNT(comparison->first)); i++)
        note_difference(comparison, &comparison->first[i], "", report);
    if (count > LW_COUNT(comparison->first))
        note_difference(comparison, &comparison->worst, "furthest apart: ", report);
    if (comparison->sink.preferred != comparison->actual.type)
        lw_report_note(report, lw_report_last(report), NULL, "its %s elements are viewed as %s",
                       lw_type_name(comparison->sink.preferred),
                       lw_type_name(comparison->actual.type));
    double scale = fabs(cli_element_value(comparison->expected_type, comparison->worst.expected));
    if (cli_is_float(comparison->actual.type) && comparison->worst_distance < 1e-3 * scale)
        cli_fix(report, "if rounding explains it, allow for that with --rtol or --atol");
    return LW_KERNEL_ERROR;
}
