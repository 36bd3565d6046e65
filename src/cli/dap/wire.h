/* The Debug Adapter Protocol's messages, on standard input and output. */
#ifndef LW_CLI_DAP_WIRE_H
#define LW_CLI_DAP_WIRE_H

#include <jansson.h>

#include "base/bytes.h"

/* Starts from zeros. */
typedef struct dap_wire {
    lw_bytes input;   /* read, but not yet a whole message */
    json_t *requests; /* an array of those not yet taken, or NULL */
    json_int_t sent;
    bool closed;
} dap_wire;

/* Queues the requests that have arrived, and answers what is malformed with an error. With `wait`,
 * it returns only when there is a request or the client has gone. */
void dap_receive(dap_wire *wire, bool wait);
/* The oldest request, which becomes the caller's, or NULL. */
json_t *dap_take_request(dap_wire *wire);
const char *dap_command_of(const json_t *request);

/* These take over `body`, which may be NULL. */
void dap_send_response(dap_wire *wire, const json_t *request, json_t *body);
void dap_send_event(dap_wire *wire, const char *event, json_t *body);
void dap_send_error(dap_wire *wire, const json_t *request, const char *message);

void dap_wire_free(dap_wire *wire);

#endif
