/* What a user sees at a terminal: colour, the progress line and Ctrl-C. */
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"

/* Types Ctrl-C once the screen shows `cue`, unless that is NULL. */
static command_result run_in_terminal(const char *variables, const char *arguments,
                                      const char *cue) {
    const char *script =
        format_text("cd '%s' && exec env -u NO_COLOR TERM=xterm %s '%s/lanewise' %s",
                    scratch_path(""), variables, BUILD_DIR, arguments);
    int terminal = 0, status = 0;
    pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    assert_true(child >= 0);
    if (!child) {
        execlp("sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    const char *screen = "";
    char piece[4096];
    for (ssize_t size; (size = read(terminal, piece, sizeof piece)) > 0;) {
        screen = format_text("%s%.*s", screen, (int)size, piece);
        if (cue && strstr(screen, cue) && write(terminal, "\3", 1) == 1)
            cue = NULL;
    }
    close(terminal);
    assert_int_equal(waitpid(child, &status, 0), child);
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, screen, ""};
}

static void colour_needs_a_terminal_and_consent(void **state) {
    (void)state;
    assert_contains(run_in_terminal("", "run absent.s", NULL).out, "\033[1;31merror:");
    assert_null(strchr(run_in_terminal("NO_COLOR=1", "run absent.s", NULL).out, '\033'));
    assert_null(strchr(run_in_terminal("TERM=dumb", "run absent.s", NULL).out, '\033'));
    assert_null(strchr(run_command("TERM=xterm lanewise run absent.s").err, '\033'));
}

static void a_long_run_shows_progress_and_stops_at_ctrl_c(void **state) {
    (void)state;
    command_result result = run_in_terminal(
        "NO_COLOR=1", "run spin.s --groups 3 --max-steps 1000000000000", "spin: 0/3 groups");
    assert_int_equal(result.status, LW_INTERRUPTED);
    assert_contains(result.out, "spin.s:3:");
}

static void an_endless_loop_stops_at_max_steps(void **state) {
    (void)state;
    assert_refused("run spin.s --max-steps 1000", 1, "[step-limit]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_needs_a_terminal_and_consent),
        cmocka_unit_test(a_long_run_shows_progress_and_stops_at_ctrl_c),
        cmocka_unit_test(an_endless_loop_stops_at_max_steps),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
