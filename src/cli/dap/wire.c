#include "cli/dap/wire.h"

#include <errno.h>
#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include "cli/launch/json.h"
#include "cli/options.h"

enum { MAX_HEADER_BYTES = 4096, MAX_BODY_BYTES = 16 << 20 };

static const char length_field[] = "Content-Length:";

static void send_message(dap_wire *wire, json_t *message) {
    json_object_set_new(message, "seq", json_integer(++wire->sent));
    char *text = json_dumps(message, JSON_COMPACT);
    if (!text || printf("%s %zu\r\n\r\n%s", length_field, strlen(text), text) < 0 || fflush(stdout))
        wire->closed = true;
    free(text);
    json_decref(message);
}

const char *dap_command_of(const json_t *request) {
    const char *command = json_string_value(json_object_get(request, "command"));
    return command ? command : "";
}

static void respond(dap_wire *wire, const json_t *request, const char *error, json_t *body) {
    send_message(wire, json_pack("{ss sI ss sb so* so*}", "type", "response", "request_seq",
                                 json_integer_value(json_object_get(request, "seq")), "command",
                                 dap_command_of(request), "success", !error, "message",
                                 error ? cli_text_json(error) : NULL, "body", body));
}

void dap_send_response(dap_wire *wire, const json_t *request, json_t *body) {
    respond(wire, request, NULL, body);
}

void dap_send_error(dap_wire *wire, const json_t *request, const char *message) {
    respond(wire, request, message, json_object());
}

void dap_send_event(dap_wire *wire, const char *event, json_t *body) {
    send_message(wire, json_pack("{ss ss so*}", "type", "event", "event", event, "body", body));
}

static const char *fault_in(const json_t *message) {
    const char *type = json_string_value(json_object_get(message, "type"));
    const json_t *arguments = json_object_get(message, "arguments");
    if (!type || strcmp(type, "request") != 0)
        return "a message must be an object whose `type` is \"request\"";
    if (!json_is_integer(json_object_get(message, "seq")) || !*dap_command_of(message))
        return "a request needs a `seq` and a `command`";
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
        return "`arguments` must be an object";
    return NULL;
}

static void accept_body(dap_wire *wire, const char *body, size_t size) {
    json_error_t error;
    char invalid[sizeof error.text + 32];
    json_t *message = json_loadb(body, size, 0, &error);
    snprintf(invalid, sizeof invalid, "the message is not JSON: %s", error.text);
    const char *fault = message ? fault_in(message) : invalid;
    if (!wire->requests)
        wire->requests = json_array();
    if (fault)
        dap_send_error(wire, message, fault);
    else
        json_array_append(wire->requests, message);
    json_decref(message);
}

/* The field need not start a line, so the message after a bad one is found behind its remains. */
static bool body_length(lw_span header, uint64_t *length) {
    size_t name_length = strlen(length_field);
    for (const char *at = header.start; at + name_length <= header.end; at++) {
        if (strncasecmp(at, length_field, name_length) != 0)
            continue;
        const char *end = memchr(at, '\r', (size_t)(header.end - at));
        lw_span value = lw_span_trim((lw_span){at + name_length, end ? end : header.end});
        return cli_parse_unsigned(value, length) && *length <= MAX_BODY_BYTES;
    }
    return false;
}

/* Returns the bytes used up, which is 0 until a whole message is there. */
static size_t accept_message(dap_wire *wire, const char *text, size_t size) {
    const char *gap = memmem(text, size, "\r\n\r\n", 4);
    uint64_t length = 0;
    if (!gap && size <= 2 * (size_t)MAX_HEADER_BYTES)
        return 0;
    size_t header_size = gap ? (size_t)(gap - text) + 4 : size - MAX_HEADER_BYTES;
    if (!gap || !body_length((lw_span){text, gap}, &length)) {
        dap_send_error(wire, NULL, "a message needs a `Content-Length` header, of at most 16 MiB");
        return header_size;
    }
    if (size - header_size < length)
        return 0;
    accept_body(wire, text + header_size, length);
    return header_size + length;
}

static void read_more(dap_wire *wire) {
    char piece[65536];
    ssize_t size = read(STDIN_FILENO, piece, sizeof piece);
    if (size <= 0) {
        wire->closed |= size == 0 || (errno != EINTR && errno != EAGAIN);
        return;
    }
    lw_bytes *input = &wire->input;
    lw_bytes_append(input, piece, (size_t)size);
    size_t used = 0, more = 0;
    while ((more = accept_message(wire, lw_bytes_text(input) + used, input->size - used)))
        used += more;
    memmove(input->data, input->data + used, input->size - used);
    lw_bytes_truncate(input, input->size - used);
}

void dap_receive(dap_wire *wire, bool wait) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!wire->closed) {
        bool must_wait = wait && !json_array_size(wire->requests);
        if (poll(&input, 1, must_wait ? -1 : 0) > 0)
            read_more(wire);
        if (!must_wait)
            return;
    }
}

json_t *dap_take_request(dap_wire *wire) {
    json_t *request = json_incref(json_array_get(wire->requests, 0));
    json_array_remove(wire->requests, 0);
    return request;
}

void dap_wire_free(dap_wire *wire) {
    lw_bytes_free(&wire->input);
    json_decref(wire->requests);
}
