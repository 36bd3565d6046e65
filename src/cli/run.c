#include "cli/cli.h"
#include "cli/driver_crash.h"
#include "cli/launch/json.h"
#include "cli/launch/progress.h"

typedef struct run_settings {
    bool json, stats;
} run_settings;

static const cli_option run_options[] = {
    {"--json", NULL, NULL, cli_set_flag, offsetof(run_settings, json),
     "print results and findings as JSON"},
    {"--stats", NULL, NULL, cli_set_flag, offsetof(run_settings, stats),
     "count executions, active lanes, transactions and bank conflicts"},
    {0},
};

static const char summary[] =
    "Runs a kernel from assembly, a code object or OpenCL C (.cl), and prints the buffers\n"
    "that it changed. `; run:` lines in a source file give default options.";

static const char spec_help[] =
    "A SPEC is one of:\n"
    "  u32:5  f32:1.5  bytes:0a0b  a value; the types are u8-u64, i8-i64, f16, bf16, f32, f64\n"
    "  f32[480,640]  f32x480x640   a buffer of zeros, or add :iota :random :7 or :1,2,3\n"
    "  @a.npy  @a.png  @a.bin      a buffer from a file\n"
    "  %name  null                 a buffer from an earlier launch; a null pointer\n"
    "  shared[256]  shared:256     a pointer to that many bytes of shared memory";

static lw_status refuse_settings(const run_settings *settings, const cli_session *session,
                                 lw_report *report) {
    if ((settings->json || settings->stats) && cli_session_saves_to_stdout(session))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`%s` and `--save` cannot both write to standard output",
                              settings->json ? "--json" : "--stats");
    return LW_OK;
}

/* `has_results` tells whether the buffers hold what a finished launch left. */
static lw_status run_launches(cli_session *session, const run_settings *settings, bool *has_results,
                              lw_report *report) {
    lw_status status = LW_OK;
    for (size_t i = 0; status == LW_OK && i < session->launches.count; i++) {
        cli_launch *launch = &session->launches.items[i];
        launch->launch.stats = settings->stats ? lw_stats_create() : NULL;
        status = cli_session_prepare(session, launch, report);
        if (status == LW_OK)
            status = cli_launch_with_progress(session->device, launch, report);
        if (status == LW_OK && session->plan.card.repeat)
            launch->timing = lw_device_timing(session->device);
        *has_results = status == LW_OK;
        if (status == LW_OK)
            status = cli_session_conclude(launch, report);
    }
    return status;
}

static void describe_saves(const cli_session *session, lw_bytes *text) {
    for (size_t i = 0; i < session->launches.count; i++) {
        const cli_bindings *saves = &session->launches.items[i].saves;
        for (size_t j = 0; j < saves->count; j++)
            if (saves->items[j].written)
                lw_bytes_printf(text, "saved %s to %s\n", saves->items[j].name,
                                cli_item_value(saves->items[j].item));
    }
}

static void describe_changes(const cli_session *session, lw_bytes *text) {
    for (size_t i = 0; i < session->buffers.count; i++) {
        const cli_buffer *buffer = session->buffers.items[i];
        if (!cli_buffer_changed(buffer))
            continue;
        lw_bytes_printf(text, "%s = %s\n", buffer->name, cli_layout_text(&buffer->layout).text);
        cli_print_array(&buffer->layout, lw_buffer_data(buffer->memory), text);
    }
    if (!text->size)
        lw_bytes_puts(text, "no buffer changed\n");
}

static void describe_stats(const cli_session *session, lw_bytes *text) {
    for (size_t i = 0; i < session->launches.count; i++) {
        const cli_launch *launch = &session->launches.items[i];
        if (!launch->launch.stats || !lw_stats_line_at(launch->launch.stats, 0))
            continue;
        lw_bytes_puts(text, text->size ? "\n" : "");
        lw_stats_format(launch->launch.stats, text);
    }
}

static void describe_timings(const cli_session *session, lw_bytes *text) {
    for (size_t i = 0; i < session->launches.count; i++) {
        const cli_launch *launch = &session->launches.items[i];
        lw_timing time = launch->timing;
        if (time.runs)
            lw_bytes_printf(text, "%s: %u run%s, median %.1f us, least %.1f us, most %.1f us\n",
                            launch->kernel.name, time.runs, time.runs == 1 ? "" : "s",
                            (double)time.median / 1e3, (double)time.least / 1e3,
                            (double)time.most / 1e3);
    }
}

static lw_status print_results(const cli_session *session, const run_settings *settings,
                               lw_status status, bool has_results, lw_report *report) {
    cli_output output;
    if ((cli_session_saves_to_stdout(session) && !settings->json) ||
        cli_output_open("-", report, &output) != LW_OK)
        return status;
    bool show_changes = has_results && !cli_session_saves(session);
    lw_bytes text = {0};
    if (settings->json)
        cli_print_json(&output, session, status, report, show_changes);
    else if (show_changes)
        describe_changes(session, &text);
    else
        describe_saves(session, &text);
    if (!settings->json) {
        describe_stats(session, &text);
        describe_timings(session, &text);
    }
    cli_output_write(&output, text.data, text.size);
    lw_bytes_free(&text);
    return cli_output_close(&output, status, report);
}

lw_status cli_run(char *const *words, lw_report *report) {
    run_settings settings = {0};
    cli_session session = {0};
    cli_syntax syntax = {"run", "FILE", summary, spec_help,
                         .sets[CLI_SESSION_OPTION_SETS] = {run_options, &settings}};
    bool has_results = false;
    lw_status status = cli_session_parse(&session, &syntax, words, report);
    /* A script that asks for JSON gets it, even when an earlier option stopped the parsing. */
    for (; status != LW_OK && *words; words++)
        settings.json |= strcmp(*words, "--json") == 0;
    if (session.plan.device)
        cli_report_driver_crashes();
    if (status == LW_OK)
        status = cli_session_open(&session, report);
    if (status == LW_OK)
        status = refuse_settings(&settings, &session, report);
    if (status == LW_OK)
        status = run_launches(&session, &settings, &has_results, report);
    status = print_results(&session, &settings, status, has_results, report);
    cli_session_close(&session, report);
    return status;
}
