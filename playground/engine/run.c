/* Checking a source, and running it to its end. */
#include "cli/lessons.h"
#include "engine/engine.h"
#include "lanewise/explain.h"

const char *EXPORT(check)(const char *source) {
    call self = call_begin();
    workload work = {0};
    lw_status status = workload_load(&work, source, self.report);
    if (status == LW_OK) {
        const cli_texts *allowed = &work.session.plan.source.allowed;
        lw_check_options options = {.allowed = allowed->items, .allowed_count = allowed->count};
        status = lw_program_check(work.session.program, &options, self.report);
    }
    const char *reply = call_end(self, status);
    workload_close(&work);
    return reply;
}

static void reply_launches(lw_bytes *json, const cli_session *session) {
    reply_open(json, "launches", '[');
    for (size_t i = 0; i < session->launches.count && session->launches.items[i].started; i++) {
        const cli_launch *launch = &session->launches.items[i];
        lw_bytes stats = {0};
        if (launch->launch.stats && lw_stats_line_at(launch->launch.stats, 0))
            lw_stats_format(launch->launch.stats, &stats);
        reply_open(json, NULL, '{');
        reply_text(json, "kernel", launch->kernel.name);
        reply_number(json, "steps", launch->totals.steps);
        reply_text(json, "stats", lw_bytes_text(&stats));
        reply_close(json, '}');
        lw_bytes_free(&stats);
    }
    reply_close(json, ']');
}

const char *EXPORT(run)(const char *source, bool with_stats) {
    call self = call_begin();
    workload work = {0};
    lw_status status = workload_open(&work, source, self.report);
    for (size_t i = 0; status == LW_OK && i < work.session.launches.count; i++) {
        cli_launch *launch = &work.session.launches.items[i];
        launch->launch.stats = with_stats ? lw_stats_create() : NULL;
        status = workload_launch(&work, launch, self.report);
        if (status == LW_OK)
            status = cli_session_conclude(launch, self.report);
    }
    reply_launches(self.json, &work.session);
    reply_buffers(self, &work.session);
    const char *reply = call_end(self, status);
    workload_close(&work);
    return reply;
}

/* `what` is a finding's id, or a mnemonic. */
const char *EXPORT(explain)(const char *what, const char *target) {
    call self = call_begin();
    lw_bytes text = {0};
    lw_status status = LW_OK;
    if (!cli_teach_finding(what, &text))
        status = lw_explain(what, target, false, self.report, &text);
    reply_text(self.json, "text", lw_bytes_text(&text));
    lw_bytes_free(&text);
    return call_end(self, status);
}
