/* Every write to one element of a buffer, in all of a source's launches. */
#include "base/bits.h"
#include "base/report.h"
#include "engine/engine.h"

enum { MOST_WRITES = 500 };

typedef struct inquiry {
    call call;
    workload work;
    lw_symbols *symbols;
    const cli_buffer *buffer;
    size_t index;
    uint64_t write_count;
} inquiry;

static void reply_write(inquiry *self, size_t launch, const lw_write *write) {
    lw_bytes *json = self->call.json;
    lw_type type = self->buffer->layout.type;
    lw_place place = lw_symbols_place(self->symbols, write->pc);
    reply_open(json, NULL, '{');
    reply_number(json, "launch", launch);
    reply_number(json, "moment", write->moment);
    reply_number(json, "line", place.line);
    reply_text(json, "source", place.text);
    reply_wave(json, "wave", write->wave);
    reply_number(json, "lane", write->lane);
    reply_text(json, "before", cli_element_text(type, write->old_value).text);
    reply_text(json, "after", cli_element_text(type, write->new_value).text);
    reply_close(json, '}');
}

static lw_status reply_writes(inquiry *self, lw_debugger *debugger, size_t launch) {
    const cli_buffer *buffer = self->buffer;
    if (!buffer->memory)
        return LW_OK;
    size_t size = lw_type_size(buffer->layout.type), count = 0;
    lw_location element = {.storage = LW_IN_GLOBAL,
                           .address = lw_buffer_address(buffer->memory) + self->index * size,
                           .size = (uint32_t)size};
    const lw_write *writes = NULL;
    lw_status status = lw_debug_history(debugger, &element, self->call.report, &writes, &count);
    for (size_t i = 0; i < count; i++)
        if (self->write_count++ < MOST_WRITES)
            reply_write(self, launch, &writes[i]);
    return status;
}

static lw_status follow_launch(inquiry *self, size_t number) {
    lw_report *report = self->call.report;
    cli_launch *launch = &self->work.session.launches.items[number];
    lw_debugger *debugger = NULL;
    lw_status status = cli_session_prepare(&self->work.session, launch, report);
    launch->launch.fast = true;
    if (status == LW_OK)
        status =
            lw_debug_start(self->work.session.device, &launch->launch, NULL, report, &debugger);
    if (status != LW_OK)
        return status;
    /* The writes up to a fault still count. */
    lw_halt halt = lw_debug_continue(debugger, report);
    status = reply_writes(self, debugger, number);
    lw_debug_end(debugger);
    return LW_MAX(status, halt.status);
}

const char *EXPORT(history)(const char *source, size_t buffer, size_t index) {
    inquiry self = {.call = call_begin(), .index = index};
    const cli_session *session = &self.work.session;
    lw_status status = workload_open(&self.work, source, self.call.report);
    if (status == LW_OK && buffer >= session->buffers.count)
        status = lw_report_fail(self.call.report, LW_USAGE_ERROR, NULL, "there is no such buffer");
    if (status == LW_OK) {
        self.buffer = session->buffers.items[buffer];
        status = lw_symbols_create(session->program, self.call.report, &self.symbols);
    }
    reply_open(self.call.json, "writes", '[');
    for (size_t i = 0; status == LW_OK && i < session->launches.count; i++)
        status = follow_launch(&self, i);
    reply_close(self.call.json, ']');
    reply_number(self.call.json, "total", self.write_count);
    const char *reply = call_end(self.call, status);
    lw_symbols_destroy(self.symbols);
    workload_close(&self.work);
    return reply;
}
