#include "cli/launch/json.h"

#include <math.h>

enum { FORMAT_VERSION = 1 };

json_t *cli_text_json(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    lw_bytes ascii = {0};
    for (; text && *text; text++)
        lw_bytes_putc(&ascii, (char)((uint8_t)*text < 0x80 ? *text : '?'));
    string = json_string(lw_bytes_text(&ascii));
    lw_bytes_free(&ascii);
    return string;
}

static json_t *triple_json(const uint32_t triple[3]) {
    return json_pack("[III]", (json_int_t)triple[0], (json_int_t)triple[1], (json_int_t)triple[2]);
}

static json_t *placed_json(const char *key, const char *text, const lw_place *place) {
    return json_pack(
        "{so so so? so? so so?}", key, cli_text_json(text), "file", cli_text_json(place->file),
        "line", place->line ? json_integer(place->line) : NULL, "column",
        place->column ? json_integer(place->column) : NULL, "symbol", cli_text_json(place->symbol),
        "offset", place->symbol ? json_integer((json_int_t)place->offset) : NULL);
}

static json_t *finding_json(const lw_finding *finding) {
    static const char *const severities[] = {"error", "warning", "note"};
    json_t *notes = json_array(), *lanes = json_array();
    for (size_t i = 0; i < finding->note_count; i++)
        json_array_append_new(
            notes, placed_json("message", finding->notes[i].message, &finding->notes[i].place));
    for (unsigned lane = 0; lane < 64; lane++)
        if (finding->lanes >> lane & 1)
            json_array_append_new(lanes, json_integer(lane));
    json_t *object = json_pack("{ss so}", "severity", severities[finding->severity], "id",
                               cli_text_json(finding->id));
    json_object_update_new(object, placed_json("message", finding->message, &finding->place));
    json_object_update_new(
        object, json_pack("{so? so? so sI so so}", "group",
                          finding->has_wave ? triple_json(finding->wave.group) : NULL, "wave",
                          finding->has_wave ? json_integer(finding->wave.wave) : NULL, "lanes",
                          lanes, "count", (json_int_t)finding->count, "notes", notes, "fix",
                          cli_text_json(finding->fix)));
    return object;
}

static json_t *counts_json(const lw_counts *counts) {
    return json_pack(
        "{sI sI sI sI sI sI sI}", "executions", (json_int_t)counts->executions, "lanes",
        (json_int_t)counts->lanes, "active_lanes", (json_int_t)counts->active_lanes, "transactions",
        (json_int_t)counts->transactions, "least_transactions",
        (json_int_t)counts->least_transactions, "bank_turns", (json_int_t)counts->bank_turns,
        "bank_conflicts", (json_int_t)counts->bank_conflicts);
}

static json_t *stats_json(const lw_stats *stats) {
    json_t *lines = json_array();
    const lw_stats_line *line = NULL;
    for (size_t i = 0; (line = lw_stats_line_at(stats, i)); i++) {
        json_t *object = placed_json("text", line->place.text, &line->place);
        json_object_update_new(object, counts_json(&line->counts));
        json_array_append_new(lines, object);
    }
    lw_counts total = lw_stats_total(stats);
    lw_occupancy fit = lw_stats_occupancy(stats);
    return json_pack("{so so s{si si ss? si si}}", "lines", lines, "total", counts_json(&total),
                     "occupancy", "waves", (int)fit.waves, "most_waves", (int)fit.most_waves,
                     "limit", fit.limit, "vector_registers", (int)fit.vector_registers,
                     "shared_bytes", (int)fit.shared_bytes);
}

static json_t *timing_json(lw_timing time) {
    return json_pack("{si sI sI sI}", "runs", (int)time.runs, "least", (json_int_t)time.least,
                     "median", (json_int_t)time.median, "most", (json_int_t)time.most);
}

static json_t *launch_json(const cli_launch *launch) {
    json_t *saved = json_array();
    for (size_t i = 0; i < launch->saves.count; i++) {
        const cli_binding *save = &launch->saves.items[i];
        if (save->written)
            json_array_append_new(saved,
                                  json_pack("{so so}", "name", cli_text_json(save->name), "path",
                                            cli_text_json(cli_item_value(save->item))));
    }
    return json_pack("{so so so sI so so* so*}", "kernel", cli_text_json(launch->kernel.name),
                     "groups", triple_json(launch->launch.groups), "threads",
                     triple_json(launch->launch.threads), "steps", (json_int_t)launch->totals.steps,
                     "saved", saved, "stats",
                     launch->launch.stats ? stats_json(launch->launch.stats) : NULL, "nanoseconds",
                     launch->timing.runs ? timing_json(launch->timing) : NULL);
}

static void put(cli_output *output, const char *text) {
    cli_output_write(output, text, strlen(text));
}

/* Writes an object without its closing brace, and frees it. */
static void open_object(cli_output *output, json_t *object) {
    char *members = json_dumps(object, JSON_EMBED);
    put(output, "{");
    put(output, members ? members : "");
    free(members);
    json_decref(object);
}

/* Elements are streamed: as jansson values they would take many times the buffer's memory. */
static void put_values(cli_output *output, const cli_buffer *buffer) {
    lw_type type = buffer->layout.type;
    const void *data = lw_buffer_data(buffer->memory);
    put(output, ", \"values\": [");
    for (size_t i = 0; i < buffer->layout.count && !output->error; i++) {
        uint64_t element = cli_element(type, data, i);
        const char *quote = isfinite(cli_element_value(type, element)) ? "" : "\"";
        put(output, i ? ", " : "");
        put(output, quote);
        put(output, cli_element_text(type, element).text);
        put(output, quote);
    }
    put(output, "]");
}

static void put_buffer(cli_output *output, const cli_buffer *buffer, bool with_values) {
    json_t *shape = json_array();
    for (size_t axis = 0; axis < buffer->layout.rank; axis++)
        json_array_append_new(shape, json_integer((json_int_t)buffer->layout.shape[axis]));
    open_object(output, json_pack("{so ss so}", "name", cli_text_json(buffer->name), "type",
                                  lw_type_name(buffer->layout.type), "shape", shape));
    if (with_values && cli_buffer_changed(buffer))
        put_values(output, buffer);
    put(output, "}");
}

void cli_print_json(cli_output *output, const cli_session *session, lw_status status,
                    const lw_report *report, bool with_values) {
    json_t *findings = json_array(), *launches = json_array();
    for (size_t i = 0; i < lw_report_count(report); i++)
        json_array_append_new(findings, finding_json(lw_report_finding(report, i)));
    for (size_t i = 0; i < session->launches.count && session->launches.items[i].started; i++)
        json_array_append_new(launches, launch_json(&session->launches.items[i]));
    open_object(output, json_pack("{si si so so}", "format", FORMAT_VERSION, "status", (int)status,
                                  "findings", findings, "launches", launches));
    put(output, ", \"buffers\": [");
    const char *separator = "";
    for (size_t i = 0; i < session->buffers.count; i++) {
        if (!session->buffers.items[i]->memory)
            continue;
        put(output, separator);
        put_buffer(output, session->buffers.items[i], with_values);
        separator = ", ";
    }
    put(output, "]}\n");
}
