/* An AMD card as a device. What is the same on every path is here; a driver does the rest. */
#ifndef LW_DEVICE_AMD_CARD_H
#define LW_DEVICE_AMD_CARD_H

#include "device/amd/job.h"
#include "device/device.h"

enum { LW_CARD_PAGE = 4096, LW_PREFETCH_BYTES = 384 /* instructions are read so far ahead */ };

typedef struct lw_card_memory {
    const char *name;
    uint64_t size; /* whole pages */
    bool in_vram;
    bool uncached; /* for what both sides use while a kernel runs */
    bool private;  /* the host never looks at it */

    /* From the driver: */
    uint64_t address;
    uint8_t *host;
    void *handle;
} lw_card_memory;

typedef struct lw_loaded_program {
    const lw_program *program;
    lw_card_memory memory;
    uint8_t *first_contents;
    uint64_t size;
} lw_loaded_program;

typedef struct lw_card {
    const struct lw_card_driver *driver;
    lw_device_options options;
    lw_report *report;       /* of the call in progress; NULL while cleaning up */
    const lw_launch *launch; /* in progress */
    bool lost;               /* a run did not end, so no other may start */
    const uint32_t *awaited; /* a word that a debugger polls */
    LW_LIST(lw_loaded_program) programs;

    /* From the driver's `find`: */
    void *state;
    char chip[32], location[96];
    uint32_t compute_units, shader_engines;
    bool vram_is_hidden; /* from the host */
    bool absent;         /* `find` failed only because there are not so many cards */
} lw_card;

/* Each of `close`, `release` and `end` undoes as much as was done, even after a failure. */
typedef struct lw_card_driver {
    lw_status (*find)(lw_card *card, unsigned index);
    lw_status (*start)(lw_card *card);
    void (*close)(lw_card *card);

    lw_status (*allocate)(lw_card *card, lw_card_memory *memory);
    void (*release)(lw_card *card, lw_card_memory *memory);

    lw_status (*begin)(lw_card *card, const lw_job *job);
    lw_status (*run)(lw_card *card, const lw_job *job, uint64_t *nanoseconds);
    void (*end)(lw_card *card);
    lw_status (*write_cache)(lw_card *card, const lw_job *job, lw_bytes *placeholder,
                             lw_bytes *cache);
    bool has_own_scratch;

    /* For debugging, or NULL. `submit` and `poll` are the halves of `run`. */
    lw_status (*set_trap_handler)(lw_card *card, uint64_t code, uint64_t memory);
    void (*submit)(const lw_card *card, const lw_job *job);
    lw_status (*poll)(lw_card *card, bool *done);
} lw_card_driver;

lw_status lw_card_open(lw_device *device, unsigned index, const lw_device_options *options,
                       lw_report *report);
void lw_card_close(lw_device *device);
void lw_card_describe(const lw_device_kind *kind, lw_bytes *out);
lw_status lw_card_allocate_buffer(lw_buffer *buffer, lw_report *report);
void lw_card_release_buffer(lw_buffer *buffer);
lw_status lw_card_launch(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                         lw_report *report, lw_progress *totals);
lw_status lw_card_write_cache(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                              lw_report *report, lw_bytes *placeholder, lw_bytes *cache);

typedef struct lw_card_job {
    lw_job job;
    lw_card_memory arguments, scratch;
    bool begun;
} lw_card_job;

/* Checks a launch, and readies the card to run it. End it whatever the status. */
lw_status lw_card_begin_job(lw_card *card, const lw_grid *grid, const lw_launch *launch,
                            lw_report *report, lw_card_job *held);
void lw_card_end_job(lw_card *card, lw_card_job *held);

#define LW_CARD_DEVICE(kind_name, card_driver) \
    {.name = (kind_name), \
     .driver = (card_driver), \
     .open = lw_card_open, \
     .close = lw_card_close, \
     .describe = lw_card_describe, \
     .write_cache = lw_card_write_cache, \
     .allocate = lw_card_allocate_buffer, \
     .release = lw_card_release_buffer, \
     .launch = lw_card_launch}

/* For drivers */

/* Rounds the size up, and zeroes what the host can see. After a failure nothing is held. */
lw_status lw_card_allocate(lw_card *card, lw_card_memory *memory);
/* Does nothing to memory that is not held. */
void lw_card_release(lw_card *card, lw_card_memory *memory);

LW_PRINTF(2) void lw_card_trace(const lw_card *card, const char *format, ...);
LW_PRINTF(2) lw_status lw_card_fail(const lw_card *card, const char *format, ...);
/* Traces a call to the driver, and reports it if `failure`, which says why, is not NULL. */
LW_PRINTF(3)
lw_status lw_card_called(const lw_card *card, const char *failure, const char *format, ...);
/* For a `find` that ran out of cards after `count` of them. */
lw_status lw_card_absent(lw_card *card, unsigned count, const char *why_none);

/* Opens a device file to read and write, and says what to do if that is not allowed. */
lw_status lw_card_open_file(const lw_card *card, const char *path, int *file);

/* For a list of functions: the members of a struct of pointers to them, and their names. */
#define LW_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define LW_FUNCTION_NAME(name) #name,

/* Loads a library, and fills `functions` with those that `names` lists up to a NULL. */
lw_status lw_card_load_library(const lw_card *card, const char *file, const char *const *names,
                               void *functions, void **library);

/* LW_INTERRUPTED if the launch's progress function asks to stop. */
lw_status lw_card_heed_interrupt(const lw_card *card);

/* Calls `poll`, which should block for at most LW_POLL_MILLISECONDS, until it sets `done` or fails,
 * the time is up, or the user interrupts. */
enum { LW_POLL_MILLISECONDS = 20 };
lw_status lw_card_wait(lw_card *card, lw_status (*poll)(lw_card *card, bool *done));

#endif
