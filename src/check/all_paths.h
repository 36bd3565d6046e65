/* The findings that need no run: what a kernel's control-flow graph shows, over all its paths. */
#ifndef LW_CHECK_ALL_PATHS_H
#define LW_CHECK_ALL_PATHS_H

#include "check/mistake.h"

typedef struct lw_allowance {
    size_t instructions; /* each one lifted takes one from here */
    size_t findings;     /* in the report, with those that are there already */
} lw_allowance;

/* `image` is the program, placed at LW_IMAGE_ADDRESS. Returns false if it stopped early. */
bool lw_check_all_paths(const lw_subject *subject, const uint8_t *image, lw_allowance *allowance,
                        lw_findings *findings);

#endif
