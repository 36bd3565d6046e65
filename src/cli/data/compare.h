/* A sink that compares an array with the values that it should hold. */
#ifndef LW_CLI_DATA_COMPARE_H
#define LW_CLI_DATA_COMPARE_H

#include "cli/data/files.h"

typedef struct cli_difference {
    size_t index;
    uint64_t actual, expected;
} cli_difference;

typedef struct cli_comparison {
    cli_sink sink;
    const char *name;
    const void *data;
    cli_layout actual;
    lw_type expected_type;
    double rtol, atol;
    size_t difference_count;
    cli_difference first[5], worst;
    double worst_distance;
} cli_comparison;

/* Elements agree if |actual - expected| <= atol + rtol * |expected|, or both are NaN. */
cli_comparison cli_compare_with(const char *name, const cli_layout *layout, const void *data,
                                double rtol, double atol);
/* After the expected values have gone to the sink: says where and how they differ, if they do. */
lw_status cli_report_differences(const cli_comparison *comparison, lw_report *report);

#endif
