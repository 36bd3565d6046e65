/* What keys and clicks do. */
#include "cli/tui/tui.h"

enum { FAR = 1 << 28, WHEEL_ROWS = 3 };

static void log_halt(tui *ui) {
    cli_debug *debug = ui->debug;
    lw_bytes text = {0};
    /* Only a watchpoint has more to tell than the panes show. */
    if (debug->halt.reason == LW_HALT_WATCHPOINT) {
        cli_debug_print_halt(debug, &text);
    } else {
        lw_bytes_puts(&text, lw_bytes_text(&debug->notices));
        cli_format_report(debug->news, &text);
    }
    tui_log(ui, TUI_PLAIN, lw_bytes_text(&text));
    lw_bytes_free(&text);
}

static void conclude_move(tui *ui, lw_status status) {
    if (status == LW_OK)
        log_halt(ui);
    tui_after_action(ui, status == LW_OK);
}

static void travel(tui *ui, cli_motion motion, bool backwards) {
    tui_before_action(ui);
    conclude_move(ui, cli_debug_move(ui->debug, motion, backwards, 1, ui->report));
}

static void act_on_line(tui *ui, bool run_there) {
    cli_debug *debug = ui->debug;
    lw_bytes where = {0};
    cli_addresses code = {0};
    tui_source_where(ui, &where);
    tui_before_action(ui);
    if (cli_debug_find_code(debug, lw_bytes_text(&where), ui->report, &code) == LW_OK) {
        cli_point *point = cli_debug_point_at(debug, code.items[0]);
        if (run_there)
            conclude_move(ui, cli_debug_advance(debug, code.items, code.count, ui->report));
        else if (point)
            cli_debug_delete(point);
        else
            cli_debug_break(debug, lw_bytes_text(&where), NULL, ui->report, NULL);
    }
    tui_after_action(ui, false);
    LW_LIST_FREE(code);
    lw_bytes_free(&where);
}

static bool chosen_text(tui *ui, cli_short_text *text) {
    bool in_history = ui->pane == TUI_OUTPUT && ui->output.subject.text[0];
    const tui_pane *pane = tui_pane_at(in_history ? ui->output.asked_from : ui->pane);
    lw_location location;
    if (pane->chosen && pane->chosen(ui, &location)) {
        *text = cli_debug_location_text(ui->debug, cli_debug_pc(ui->debug), &location);
        return true;
    }
    tui_before_action(ui);
    tui_log(ui, TUI_PLAIN, "First choose a register or an element, with Tab and the arrows.");
    return false;
}

static void ask(tui *ui, const char *command) {
    cli_short_text subject;
    char line[sizeof subject + 8];
    if (!chosen_text(ui, &subject))
        return;
    snprintf(line, sizeof line, "%s %s", command, subject.text);
    tui_run_command(ui, line);
}

static void enter(tui *ui) {
    const tui_output *output = &ui->output;
    cli_short_text subject;
    if (ui->pane == TUI_OUTPUT && output->subject.text[0]) {
        cli_write write = output->writes.items[output->chosen.cursor];
        tui_before_action(ui);
        conclude_move(ui, cli_debug_go_to_write(ui->debug, &write, ui->report));
    } else if (chosen_text(ui, &subject)) {
        tui_open_history(ui, subject.text);
    }
}

static void next_format(tui *ui) {
    static const char formats[] = "xduf"; /* and its closing zero, which guesses */
    ui->format = formats[(size_t)(strchr(formats, ui->format) - formats + 1) % sizeof formats];
}

static bool moves_kernel(tui *ui, int key) {
    static const struct {
        char forwards, backwards;
        cli_motion motion;
    } keys[] = {{'s', 'S', CLI_MOVE_INSTRUCTION},
                {'n', 'N', CLI_MOVE_OVER_LINE},
                {'o', 'O', CLI_MOVE_OUT},
                {'c', 'C', CLI_MOVE_CONTINUE},
                {'r', 'r', CLI_MOVE_START}};
    for (size_t i = 0; i < LW_COUNT(keys); i++) {
        if (key == keys[i].forwards || key == keys[i].backwards) {
            travel(ui, keys[i].motion, key != keys[i].forwards);
            return true;
        }
    }
    return false;
}

static bool moves_cursor(tui *ui, tui_pane_id pane, int key) {
    /* Drawing is what keeps a cursor in range, so a pane with no room to be drawn takes no keys. */
    if (tui_inside(ui->frames[pane]).height < 1)
        return false;
    int page = tui_clamp(ui->frames[pane].height - 2, 1, FAR);
    const struct {
        int key, columns, rows;
    } keys[] = {{TUI_KEY_LEFT, -1, 0},
                {TUI_KEY_RIGHT, 1, 0},
                {TUI_KEY_UP, 0, -1},
                {TUI_KEY_DOWN, 0, 1},
                {TUI_KEY_WHEEL_UP, 0, -WHEEL_ROWS},
                {TUI_KEY_WHEEL_DOWN, 0, WHEEL_ROWS},
                {TUI_KEY_PAGE_UP, 0, -page},
                {TUI_KEY_PAGE_DOWN, 0, page},
                {TUI_KEY_HOME, 0, -FAR},
                {TUI_KEY_END, 0, FAR}};
    for (size_t i = 0; i < LW_COUNT(keys); i++) {
        if (key == keys[i].key) {
            tui_pane_at(pane)->move(ui, keys[i].columns, keys[i].rows);
            return true;
        }
    }
    return false;
}

static void change_view(tui *ui, int key) {
    switch (key) {
    case '\t':
    case TUI_KEY_BACK_TAB:
        ui->pane = (ui->pane + (key == '\t' ? 1 : TUI_PANE_COUNT - 1)) % TUI_PANE_COUNT;
        break;
    case 'z': ui->zoomed = !ui->zoomed; break;
    case 'f': next_format(ui); break;
    case 'd':
        ui->source.wants_instructions = !ui->source.wants_instructions;
        tui_source_pane.follow(ui);
        break;
    case 'm':
        ui->memory = (tui_memory){.region = ui->memory.region + (ui->pane == TUI_MEMORY)};
        ui->pane = TUI_MEMORY;
        break;
    case 'p': ui->memory.as_numbers = !ui->memory.as_numbers; break;
    case '+':
    case '=':
    case '-': ui->memory.view.zoom += key == '-' ? -1 : 1; break;
    case TUI_KEY_ESCAPE: tui_before_action(ui); break;
    case TUI_CONTROL('L'): tui_screen_repaint(); break;
    default:
        ui->helping = key == '?';
        ui->prompt.open = key == ':';
        ui->quit = key == 'q';
    }
}

static void press(tui *ui, int key) {
    if (moves_kernel(ui, key) || moves_cursor(ui, ui->pane, key))
        return;
    if (key == 'b' || key == 'u')
        act_on_line(ui, key == 'u');
    else if (key == 'y' || key == 'w')
        ask(ui, key == 'y' ? "why" : "watch");
    else if (key == '\n')
        enter(ui);
    else if (key == '[' || key == ']')
        tui_waves_pane.move(ui, 0, key == '[' ? -1 : 1);
    else
        change_view(ui, key);
}

static void point(tui *ui, tui_event event) {
    tui_pane_id id = tui_pane_under(ui, event.x, event.y);
    if (id == TUI_PANE_COUNT || moves_cursor(ui, id, event.key))
        return;
    tui_box box = tui_inside(ui->frames[id]);
    ui->pane = id;
    if (event.y >= box.top)
        tui_pane_at(id)->click(ui, event.x - box.left, event.y - box.top);
}

void tui_handle(tui *ui, tui_event event) {
    if (event.key == TUI_KEY_NONE)
        return;
    if (event.key == TUI_KEY_HANG_UP)
        ui->quit = true;
    else if (ui->helping)
        ui->helping = false;
    else if (event.key >= TUI_KEY_CLICK)
        point(ui, event);
    else if (ui->prompt.open)
        tui_prompt_key(ui, event.key);
    else
        press(ui, event.key);
}

void tui_draw_help(tui_box box) {
    static const char *const help[][2] = {
        {"s S", "Step one instruction, forwards or backwards"},
        {"n N  o O", "Step one line, over calls; step out of a function"},
        {"c C", "Continue, forwards or backwards. Ctrl-C interrupts"},
        {"b  u", "Set or clear a breakpoint at the cursor; run to the cursor"},
        {"r", "Start again"},
        {"[ ]", "Focus on the previous or next wave"},
        {"Tab", "Next pane. Arrows, pages, clicks and the wheel choose in it"},
        {"Enter", "List the writes to what is chosen; in that list, jump to one"},
        {"y  w", "Ask why the chosen value is there; watch it"},
        {"m", "Go to the memory pane, and there to the next buffer"},
        {"p  + -", "Picture or numbers; magnify the picture"},
        {"f", "Numbers as guessed, hex, signed, unsigned or float"},
        {"d", "Source or instructions"},
        {"z", "Give the pane the whole screen"},
        {":", "Type a command. Tab completes, and ↑ recalls"},
        {"Esc  q", "Put the output away; quit"},
    };
    int row = 1;
    for (size_t i = 0; i < LW_COUNT(help); i++) {
        tui_pen pen = tui_row(box, row++);
        tui_print(&pen, TUI_STRONG, "  %-10s", help[i][0]);
        tui_print(&pen, TUI_PLAIN, "%s", help[i][1]);
    }
    tui_pen pen = tui_row(box, row + 1);
    tui_print(&pen, TUI_CHANGED, "  * changed");
    tui_print(&pen, TUI_PENDING, "   ! load not waited for");
    tui_print(&pen, TUI_DIM, "   - inactive lane");
    tui_print(&pen, TUI_ERROR, "   ● breakpoint");
}
