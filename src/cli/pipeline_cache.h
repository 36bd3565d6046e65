/* `as --pipeline-cache`: a kernel for a Vulkan program of the user's own. */
#ifndef LW_CLI_PIPELINE_CACHE_H
#define LW_CLI_PIPELINE_CACHE_H

#include "cli/options.h"

typedef struct cli_cache_settings {
    bool wanted;
    const char *kernel, *device;
    uint32_t threads[3];
} cli_cache_settings;

extern const cli_option cli_cache_options[];

/* Writes the placeholder shader to `output` with .spv added, and appends the cache to `cache`. */
lw_status cli_make_pipeline_cache(lw_program *program, const cli_cache_settings *settings,
                                  const char *output, lw_report *report, lw_bytes *cache);

#endif
