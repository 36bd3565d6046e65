/* The calls that page/worker.js makes, and what they share. A call returns JSON, which lasts until
 * the next one, as does the memory that it gives addresses in. */
#ifndef LW_PLAYGROUND_ENGINE_H
#define LW_PLAYGROUND_ENGINE_H

#include "cli/launch/session.h"
#include "engine/reply.h"
#include "lanewise/symbols.h"

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name
#endif

typedef struct call {
    lw_bytes *json;
    lw_report *report;
    lw_arena *arena;
} call;

call call_begin(void);
/* Adds the status and the findings. */
const char *call_end(call self, lw_status status);

/* A source's launches. Starts from zeros. */
typedef struct workload {
    cli_session session;
    cli_input input;
} workload;

/* Assembles the source and binds its `run:` lines. */
lw_status workload_open(workload *self, const char *source, lw_report *report);
/* As far as assembling. */
lw_status workload_load(workload *self, const char *source, lw_report *report);
void workload_close(workload *self);
lw_status workload_launch(workload *self, cli_launch *launch, lw_report *report);

/* Adds `buffers`: each one's shape, its text, and the address of its elements as doubles. */
void reply_buffers(call self, const cli_session *session);

#endif
