/* The debug adapter: its state, and a handler for each request. */
#ifndef LW_CLI_DAP_ADAPTER_H
#define LW_CLI_DAP_ADAPTER_H

#include "cli/dap/wire.h"
#include "cli/debug/value.h"
#include "cli/launch/json.h"

/* A client replaces a whole set of breakpoints at a time: a file's, or all those of a kind. */
typedef struct dap_point {
    const char *set;
    unsigned number;
} dap_point;

typedef enum dap_node_kind {
    DAP_VECTORS,
    DAP_SCALARS,
    DAP_REGIONS,
    DAP_LANES,
    DAP_ELEMENTS
} dap_node_kind;

/* Something with children in the tree of variables. Its reference is its index plus one. */
typedef struct dap_node {
    dap_node_kind kind;
    lw_wave_id wave;
    const char *expression; /* of lanes or elements */
    cli_layout layout;      /* of elements, */
    lw_location start;      /* which begin here */
} dap_node;

typedef struct dap_adapter {
    cli_debug *debug;
    const cli_texts *commands;
    lw_report *report;
    dap_wire wire;
    lw_arena arena; /* for as long as the adapter */

    int first_line, first_column;
    bool launched, stop_on_entry, stop_at_end, quit;

    /* What to do once the response has been sent */
    void (*then)(struct dap_adapter *adapter);
    bool running, backwards;
    cli_motion motion;

    LW_LIST(dap_point) points;
    LW_LIST(dap_node) nodes;
    lw_arena node_texts;
} dap_adapter;

/* Fills in the response's `body`, or fails and says why in the adapter's report. */
typedef lw_status dap_handler(dap_adapter *adapter, json_t *arguments, json_t *body);

dap_handler dap_launch, dap_configuration_done, dap_restart, dap_pause;
dap_handler dap_continue, dap_reverse_continue, dap_next, dap_step_in, dap_step_out, dap_step_back;
dap_handler dap_threads, dap_stack_trace, dap_exception_info;
dap_handler dap_set_breakpoints, dap_set_function_breakpoints, dap_set_instruction_breakpoints,
    dap_data_breakpoint_info, dap_set_data_breakpoints;
dap_handler dap_scopes, dap_variables, dap_evaluate, dap_set_variable, dap_set_expression,
    dap_completions;
dap_handler dap_disassemble, dap_read_memory, dap_write_memory;

/* Reads arguments by a format of json_unpack's. */
lw_status dap_unpack(dap_adapter *adapter, json_t *arguments, const char *format, ...);
#define DAP_REFUSE(adapter, ...) \
    lw_report_fail((adapter)->report, LW_USAGE_ERROR, NULL, __VA_ARGS__)
/* Adds the members to an object, and takes them over. Returns LW_OK. */
lw_status dap_add(json_t *object, json_t *members);

/* Appends the report's findings, with no closing newline, and clears it. */
void dap_take_errors(dap_adapter *adapter, lw_bytes *out);
void dap_send_output(dap_adapter *adapter, const char *category, const char *text);

/* Makes the move that was asked for, until it ends or another request arrives. */
void dap_run(dap_adapter *adapter);
static inline bool dap_is_continuing(const dap_adapter *adapter) {
    return adapter->running && adapter->motion == CLI_MOVE_CONTINUE && !adapter->backwards;
}
/* Tells the client where a debugger command has left the kernel. */
void dap_announce_command(dap_adapter *adapter);
void dap_forget_variables(dap_adapter *adapter);

/* A wave is a thread, and has one frame with the same id. */
json_int_t dap_thread_id(const cli_debug *debug, lw_wave_id wave);
/* The wave that the argument names; without it, the focused one. */
lw_status dap_find_wave(dap_adapter *adapter, json_t *arguments, const char *key, lw_wave_id *wave);
lw_status dap_focus(dap_adapter *adapter, json_t *arguments, const char *key);

/* Adds the source, under `source_key`, and the line, if they are known. */
void dap_add_place(const dap_adapter *adapter, json_t *object, const char *source_key,
                   uint64_t address);
json_t *dap_address_json(uint64_t address);
json_t *dap_memory_reference(const lw_location *location);
/* The reference under `key`, plus the `offset`. */
lw_status dap_code_address(dap_adapter *adapter, json_t *arguments, const char *key,
                           uint64_t *address);

/* The expression for the variable that `name` and perhaps `variablesReference` give. */
lw_status dap_find_child(dap_adapter *adapter, json_t *arguments, const char **expression);

#endif
