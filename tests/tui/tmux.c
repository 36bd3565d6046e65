#include "tui/tmux.h"

#include <stdio.h>
#include <unistd.h>

/* A relative path, since a socket's may only be short. */
#define TMUX "tmux -u -f tmux.conf -S socket-%d "

enum { PAUSE_MICROSECONDS = 30000, MAX_LOOKS = 1000 };

/* A server takes a moment to end, so each has a socket of its own. */
static int server;

void start_terminal(int width, int height, const char *command) {
    write_text("tmux.conf", "set -g status off\nset -g default-terminal tmux-256color\n"
                            "set -g default-shell /bin/sh\n");
    write_text("start", format_text("trap : INT\n%s\necho status $?\nexec sleep 120\n", command));
    run_ok("unset NO_COLOR; " TMUX "new-session -d -x %d -y %d sh start", ++server, width, height);
}

int stop_terminal(void **state) {
    (void)state;
    return run_command(TMUX "kill-server", server).status;
}

void resize_terminal(int width, int height) {
    run_ok(TMUX "resize-window -x %d -y %d", server, width, height);
}

void press(const char *keys) {
    run_ok(TMUX "send-keys %s", server, keys);
}

void type(const char *line) {
    press(format_text("-l '%s\r'", line));
}

/* tmux has no command to click, so this sends what it would, in the encoding asked of it. */
void click(int column, int row) {
    const char *modes = run_ok(TMUX "display -p '#{mouse_any_flag}#{mouse_sgr_flag}'", server).out;
    assert_int_equal(modes[0], '1');
    int x = column + 1, y = row + 1;
    if (modes[1] == '1')
        press(format_text("-l '\033[<0;%d;%dM\033[<0;%d;%dm'", x, y, x, y));
    else
        press(
            format_text("-H 1b 5b 4d 20 %x %x 1b 5b 4d 23 %x %x", 32 + x, 32 + y, 32 + x, 32 + y));
}

static const char *watch(const char *options, const char *text, bool wanted) {
    const char *screen = "";
    for (int look = 0; look < MAX_LOOKS; look++) {
        screen = run_ok(TMUX "capture-pane -p %s", server, options).out;
        if ((strstr(screen, text) != NULL) == wanted)
            return screen;
        usleep(PAUSE_MICROSECONDS);
    }
    fprintf(stderr, "%s", screen);
    fail_msg("the screen above %s `%s`", wanted ? "lacks" : "still shows", text);
    return screen;
}

const char *await(const char *text) {
    return watch("", text, true);
}

const char *await_gone(const char *text) {
    return watch("", text, false);
}

const char *await_styled(const char *text) {
    return watch("-e", text, true);
}

void locate(const char *text, int *column, int *row) {
    const char *screen = await(text), *found = strstr(screen, text);
    *column = *row = 0;
    for (; screen < found; screen++) {
        bool starts_character = (*screen & 0xc0) != 0x80;
        *row += *screen == '\n';
        *column = *screen == '\n' ? 0 : *column + starts_character;
    }
}
