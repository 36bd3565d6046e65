#include "engine/engine.h"

#include "base/report.h"
#include "cli/data/files.h"

enum { MOST_DRAWN = 4 << 20 };

static const char file_name[] = "kernel.s";

/* For the text of arguments. */
char *EXPORT(allocate)(size_t size) {
    return lw_allocate(size, 1);
}

void EXPORT(release)(char *text) {
    free(text);
}

call call_begin(void) {
    static lw_bytes json;
    static lw_arena arena;
    lw_bytes_free(&json);
    lw_arena_free(&arena);
    reply_open(&json, NULL, '{');
    return (call){&json, lw_report_create(), &arena};
}

const char *call_end(call self, lw_status status) {
    reply_number(self.json, "status", status);
    reply_findings(self.json, self.report);
    reply_close(self.json, '}');
    lw_report_destroy(self.report);
    return lw_bytes_text(self.json);
}

/* As if by `lanewise run kernel.s`. */
static void name_source(workload *self, const char *source) {
    self->input.name = file_name;
    lw_bytes_puts(&self->input.bytes, source);
    self->session.path = file_name;
    self->session.input = &self->input;
    cli_plan_end_launch(&self->session.plan);
}

lw_status workload_load(workload *self, const char *source, lw_report *report) {
    name_source(self, source);
    return cli_session_load(&self->session, report);
}

lw_status workload_open(workload *self, const char *source, lw_report *report) {
    name_source(self, source);
    return cli_session_open(&self->session, report);
}

void workload_close(workload *self) {
    lw_report *nothing = lw_report_create();
    cli_session_close(&self->session, nothing);
    lw_report_destroy(nothing);
    lw_bytes_free(&self->input.bytes);
    *self = (workload){0};
}

lw_status workload_launch(workload *self, cli_launch *launch, lw_report *report) {
    lw_status status = cli_session_prepare(&self->session, launch, report);
    if (status != LW_OK)
        return status;
    launch->started = true;
    return lw_device_launch(self->session.device, &launch->launch, report, &launch->totals);
}

/* A grid of words in which all that are not zero would be opaque colours. */
static bool looks_painted(const cli_buffer *buffer) {
    if (buffer->layout.type != LW_TYPE_U32 || buffer->layout.rank != 2)
        return false;
    const uint32_t *words = lw_buffer_data(buffer->memory);
    bool any = false;
    for (size_t i = 0; i < buffer->layout.count; i++) {
        if (words[i] && words[i] >> 24 != UINT8_MAX)
            return false;
        any |= words[i] != 0;
    }
    return any;
}

/* The file to save the buffer in if it holds colours, or else NULL. */
static const char *picture_name(const cli_session *session, const cli_buffer *buffer,
                                lw_arena *arena) {
    for (size_t i = 0; i < session->launches.count; i++) {
        const cli_bindings *saves = &session->launches.items[i].saves;
        for (size_t k = 0; k < saves->count; k++) {
            const char *path = cli_item_value(saves->items[k].item);
            if (saves->items[k].buffer == buffer && cli_has_ending(path, ".png"))
                return path;
        }
    }
    return looks_painted(buffer) ? lw_arena_printf(arena, "%s.png", buffer->name) : NULL;
}

static void reply_elements(call self, const cli_layout *layout, const void *data) {
    lw_bytes text = {0};
    cli_print_array(layout, data, &text);
    reply_text(self.json, "text", lw_bytes_text(&text));
    lw_bytes_free(&text);

    size_t count = layout->count <= MOST_DRAWN ? layout->count : 0;
    double *values = lw_arena_allocate(self.arena, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = cli_element_value(layout->type, cli_element(layout->type, data, i));
    reply_number(self.json, "address", (uintptr_t)values);
    reply_number(self.json, "count", count);
}

void reply_buffers(call self, const cli_session *session) {
    reply_open(self.json, "buffers", '[');
    for (size_t i = 0; i < session->buffers.count; i++) {
        const cli_buffer *buffer = session->buffers.items[i];
        if (!buffer->memory)
            continue;
        const char *picture = picture_name(session, buffer, self.arena);
        reply_open(self.json, NULL, '{');
        reply_number(self.json, "number", i);
        reply_text(self.json, "name", buffer->name);
        reply_text(self.json, "type", lw_type_name(buffer->layout.type));
        reply_open(self.json, "shape", '[');
        for (size_t axis = 0; axis < buffer->layout.rank; axis++)
            reply_number(self.json, NULL, buffer->layout.shape[axis]);
        reply_close(self.json, ']');
        reply_text(self.json, "picture", picture);
        reply_flag(self.json, "changed", !cli_session_saves(session) && cli_buffer_changed(buffer));
        reply_elements(self, &buffer->layout, lw_buffer_data(buffer->memory));
        reply_close(self.json, '}');
    }
    reply_close(self.json, ']');
}
