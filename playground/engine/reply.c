#include "engine/reply.h"

#include <inttypes.h>

static void start_value(lw_bytes *json, const char *key) {
    if (json->size && !strchr("[{", json->data[json->size - 1]))
        lw_bytes_putc(json, ',');
    if (key)
        lw_bytes_printf(json, "\"%s\":", key);
}

void reply_open(lw_bytes *json, const char *key, char bracket) {
    start_value(json, key);
    lw_bytes_putc(json, bracket);
}

void reply_close(lw_bytes *json, char bracket) {
    lw_bytes_putc(json, bracket);
}

void reply_text(lw_bytes *json, const char *key, const char *text) {
    start_value(json, key);
    if (!text) {
        lw_bytes_puts(json, "null");
        return;
    }
    lw_bytes_putc(json, '"');
    for (; *text; text++) {
        if ((uint8_t)*text < ' ' || *text == '"' || *text == '\\')
            lw_bytes_printf(json, "\\u%04x", (uint8_t)*text);
        else
            lw_bytes_putc(json, *text);
    }
    lw_bytes_putc(json, '"');
}

void reply_number(lw_bytes *json, const char *key, uint64_t number) {
    start_value(json, key);
    lw_bytes_printf(json, "%" PRIu64, number);
}

void reply_flag(lw_bytes *json, const char *key, bool flag) {
    start_value(json, key);
    lw_bytes_puts(json, flag ? "true" : "false");
}

void reply_wave(lw_bytes *json, const char *key, lw_wave_id wave) {
    reply_open(json, key, '[');
    for (size_t axis = 0; axis < 3; axis++)
        reply_number(json, NULL, wave.group[axis]);
    reply_number(json, NULL, wave.wave);
    reply_close(json, ']');
}

static void reply_finding(lw_bytes *json, const lw_finding *finding) {
    static const char *const severities[] = {"error", "warning", "note"};
    lw_bytes text = {0};
    lw_finding_format(finding, false, &text);
    reply_open(json, NULL, '{');
    reply_text(json, "severity", severities[finding->severity]);
    reply_text(json, "id", finding->id);
    reply_text(json, "message", finding->message);
    reply_text(json, "fix", finding->fix);
    reply_number(json, "line", finding->place.line);
    reply_number(json, "column", finding->place.column);
    reply_number(json, "length", finding->place.length);
    reply_text(json, "text", lw_bytes_text(&text));
    reply_close(json, '}');
    lw_bytes_free(&text);
}

void reply_findings(lw_bytes *json, const lw_report *report) {
    reply_open(json, "findings", '[');
    for (size_t i = 0; i < lw_report_count(report); i++)
        reply_finding(json, lw_report_finding(report, i));
    reply_close(json, ']');
}
