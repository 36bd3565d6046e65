#include "cli/tui/tui.h"

#include <inttypes.h>
#include <time.h>

#include "cli/debug/commands.h"

static const double progress_interval = 0.15;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool show_progress(void *context, const lw_progress *progress) {
    tui *ui = context;
    if (seconds_now() < ui->next_progress)
        return true;
    ui->next_progress = seconds_now() + progress_interval;
    tui_pen pen = tui_row(ui->screen, ui->screen.height - 1);
    tui_print(&pen, TUI_CHANGED, " Running: %" PRIu64 " instructions. Ctrl-C interrupts.",
              progress->steps);
    tui_fill(&pen, TUI_PLAIN, " ");
    tui_screen_show(NULL);
    return true;
}

void tui_before_action(tui *ui) {
    ui->next_progress = seconds_now() + progress_interval;
    ui->output.fresh = ui->output.lines.count;
    ui->output.scrolled = false;
    tui_close_history(ui);
    tui_remember_memory(ui);
}

void tui_after_action(tui *ui, bool moved) {
    lw_bytes text = {0};
    cli_format_report(ui->report, &text);
    tui_log(ui, TUI_PLAIN, lw_bytes_text(&text));
    lw_bytes_free(&text);
    lw_report_clear(ui->report);
    for (tui_pane_id id = 0; moved && id < TUI_PANE_COUNT; id++)
        if (tui_pane_at(id)->follow)
            tui_pane_at(id)->follow(ui);
}

void tui_run_command(tui *ui, const char *line) {
    lw_bytes text = {0};
    tui_before_action(ui);
    lw_bytes_printf(&text, ":%s", line);
    tui_log(ui, TUI_STRONG, lw_bytes_text(&text));
    lw_bytes_truncate(&text, 0);
    cli_outcome outcome = cli_debug_command(ui->debug, line, ui->report, &text);
    tui_log(ui, TUI_PLAIN, lw_bytes_text(&text));
    lw_bytes_free(&text);
    ui->quit |= outcome.quit;
    tui_after_action(ui, outcome.moved);
}

static void run(tui *ui, const cli_texts *commands) {
    tui_after_action(ui, true);
    for (size_t i = 0; i < commands->count && !ui->quit; i++) {
        tui_draw(ui);
        tui_run_command(ui, commands->items[i]);
    }
    while (!ui->quit) {
        /* Ctrl-C also makes the terminal drop what it had not yet shown. */
        if (ui->debug->interrupted)
            tui_screen_repaint();
        ui->debug->interrupted = false;
        tui_draw(ui);
        tui_event event = tui_next_event();
        if (ui->debug->interrupted && ui->prompt.open)
            tui_prompt_key(ui, TUI_KEY_ESCAPE);
        tui_handle(ui, event);
    }
}

lw_status cli_debug_tui(cli_debug *debug, const cli_texts *commands, lw_report *report) {
    if (cli_session_saves_to_stdout(&debug->session))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`--tui` and `--save` cannot both write to standard output");
    tui ui = {.debug = debug, .report = report};
    cli_debug_catch_interrupts(debug);
    lw_status status = tui_screen_open(report);
    if (status == LW_OK) {
        debug->colour = false;
        debug->poll = show_progress;
        debug->poll_context = &ui;
        run(&ui, commands);
        debug->poll = NULL;
        debug->poll_context = NULL;
        tui_screen_close();
    }
    cli_debug_catch_interrupts(NULL);
    LW_LIST_FREE(ui.source.code);
    tui_output_free(&ui.output);
    tui_prompt_free(&ui.prompt);
    return status;
}
