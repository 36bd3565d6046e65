/* One way to reach a GPU. The emulator is one too. */
#ifndef LW_DEVICE_DEVICE_H
#define LW_DEVICE_DEVICE_H

#include "emu/machine.h"
#include "lanewise/devices.h"

struct lw_buffer {
    lw_device *device;
    lw_region region;
    bool imported;
    lw_placement placement;
    struct lw_card_memory *on_card;
};

typedef struct lw_device_kind {
    const char *name;
    const struct lw_card_driver *driver; /* NULL for the emulator, as are the next four */
    lw_status (*open)(lw_device *device, unsigned index, const lw_device_options *options,
                      lw_report *report);
    void (*close)(lw_device *device); /* even if `open` failed */
    void (*describe)(const struct lw_device_kind *kind, lw_bytes *out);
    lw_status (*write_cache)(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                             lw_report *report, lw_bytes *placeholder, lw_bytes *cache);
    /* Sets the region's address, and its host memory unless it is imported. */
    lw_status (*allocate)(lw_buffer *buffer, lw_report *report);
    void (*release)(lw_buffer *buffer);
    lw_status (*launch)(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                        lw_report *report, lw_progress *totals);
} lw_device_kind;

struct lw_device {
    const lw_device_kind *kind;
    lw_memory memory; /* its buffers' regions */
    LW_LIST(lw_buffer *) buffers;
    struct lw_card *card;
    const lw_chip *chip; /* the card's */
    lw_timing timing;
};

extern const lw_device_kind lw_emulator_device, lw_drm_device, lw_kfd_device, lw_vulkan_device;

/* Checks the launch's shape and lays out its arguments, unless `device` is NULL. Free
 * `grid->arguments` afterwards, whatever the status. */
lw_status lw_plan_grid(const lw_device *device, const lw_launch *launch, lw_report *report,
                       lw_grid *grid);

/* How many of the first hidden words the kernel expects in libclc's layout: 0, 3 or 4. */
unsigned lw_libclc_hidden_words(const lw_program *program, const lw_kernel *kernel);

#endif
