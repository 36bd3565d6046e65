/* Running kernels on a graphics card. */
#ifndef LANEWISE_DEVICES_H
#define LANEWISE_DEVICES_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LW_DEFAULT_TIMEOUT_SECONDS 10

/* All of these are for cards; the emulator refuses them. */
typedef struct lw_device_options {
    bool force;             /* launch despite failed static checks, or another chip's target */
    double timeout_seconds; /* for each run; 0: LW_DEFAULT_TIMEOUT_SECONDS */
    /* Each launch runs this many times, from the same contents of its buffers. 0 counts as 1. */
    uint32_t repeat;
    /* If set, is told of each call to the driver and each packet, a line at a time. */
    void (*trace)(void *context, const char *line);
    void *context;
} lw_device_options;

/* `name` is KIND or KIND:N, where KIND is "emu", "drm", "kfd" or "vulkan". */
LW_API lw_status lw_device_open_with(const char *name, const lw_device_options *options,
                                     lw_report *report, lw_device **device);

/* The card's chip, such as "gfx1100", or NULL for the emulator. The text outlives the device. */
LW_API const char *lw_device_target(const lw_device *device);

/* Appends a line for each card that each path reaches, or for why that path reaches none. */
LW_API void lw_describe_cards(lw_bytes *out);

typedef enum lw_placement {
    LW_PLACE_DEFAULT, /* the card's own memory, if the host can reach it */
    LW_PLACE_VRAM,
    LW_PLACE_SYSTEM
} lw_placement;

LW_API lw_status lw_buffer_create_in(lw_device *device, lw_placement placement, const char *name,
                                     size_t size, lw_report *report, lw_buffer **buffer);

/* How long the runs of a launch took by the card's own clock, in nanoseconds. */
typedef struct lw_timing {
    uint32_t runs; /* 0 on the emulator */
    uint64_t least, median, most;
} lw_timing;

/* Of the last launch. */
LW_API lw_timing lw_device_timing(const lw_device *device);

/* For a Vulkan program of your own: appends a placeholder shader, and a pipeline cache that gives
 * the kernel's code in its place. The device must be "vulkan". The launch's groups and arguments
 * are not used. */
LW_API lw_status lw_write_pipeline_cache(lw_device *device, const lw_launch *launch,
                                         lw_report *report, lw_bytes *placeholder, lw_bytes *cache);

#ifdef __cplusplus
}
#endif

#endif
