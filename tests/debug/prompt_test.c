/* `lanewise debug` as a user types it. */
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/debug/commands.h"
#include "support/support.h"

static int write_kernels(void **state) {
    (void)state;
    write_text("saxpy.s", "; run: --groups 4 --threads 64 --arg y=f32[256]:1 "
                          "--arg x=f32[256]:iota --arg a=f32:2\n"
                          ".target gfx1100\n"
                          ".kernel saxpy, y: f32*, x: f32*, a: f32\n"
                          ".reg sum, v2\n"
                          "    s_load_b128 s[4:7], args, y\n"
                          "    s_load_b32 s8, args, a\n"
                          "    v_lshl_or_b32 v1, group_x, 6, v0\n"
                          "    v_lshlrev_b32 v1, 2, v1\n"
                          "    s_waitcnt lgkmcnt(0)\n"
                          "    global_load_b32 sum, v1, s[4:5]\n" /* line 10 */
                          "    global_load_b32 v3, v1, s[6:7]\n"
                          "    s_waitcnt vmcnt(0)\n"
                          "work:\n"
                          "    v_fmac_f32 sum, s8, v3\n"
                          "    global_store_b32 v1, sum, s[4:5]\n"
                          "    s_endpgm\n");
    write_text("shapes.s", "; run: --threads 32\n"
                           ".target gfx1100\n"
                           ".macro twice\n"
                           "    s_add_u32 s4, s4, 10\n"
                           "    s_add_u32 s4, s4, 10\n"
                           ".endm\n"
                           ".kernel shapes\n"
                           "    s_mov_b32 s4, 0\n"
                           ".rept 3\n"
                           "    s_add_u32 s4, s4, 1\n" /* line 10 */
                           ".endr\n"
                           "    s_call_b64 s[6:7], more\n"
                           "    v_cmpx_gt_u32 2, v0\n"
                           "    v_add_nc_u32 v0, 7, v0\n"
                           "    s_endpgm\n"
                           "more:\n"
                           "    twice\n"
                           "    s_setpc_b64 s[6:7]\n");
    write_text("spin.s", ".target gfx1100\n.kernel spin\nagain: s_branch again\n");
    run_ok("sed /vmcnt/d saxpy.s > hasty.s && cp '%s/examples/reduce.s' . && "
           "cp '%s/tests/opencl/kernels/calls.cl' .",
           SOURCE_DIR, SOURCE_DIR);
    return 0;
}

/* Commands are parted by semicolons, and both streams are in `out`. */
static command_result debug(const char *arguments, const char *commands) {
    write_text("commands", commands);
    return run_command("tr ';' '\\n' < commands | lanewise debug --batch %s 2>&1", arguments);
}

static void assert_ends(const char *arguments, const char *commands, const char *ending) {
    const char *out = debug(arguments, commands).out;
    size_t length = strlen(out), wanted = strlen(ending);
    if (length < wanted || strcmp(out + length - wanted, ending) != 0)
        fail_msg("`%s` printed\n%swhich does not end with\n%s", commands, out, ending);
}

static void expressions_have_their_values(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"/u v1[5]", "20"},
        {"/x $v1[5]", "0x14"},
        {"/t v1[5]", "10100"},
        {" sum[3]", "1.0"},
        {"/h sum[3]", "0,1.875"},
        {"/x v2.h[3]", "0x3f80"},
        {" f32(v3[7]) * a + y[7]", "15"},
        {" v3[7] == 7.0", "1"},
        {" x[v1[9] / 4]", "9"},
        {" x[2]@3", "[2 3 4]"},
        {" *(f32*)(s[6:7] + 8)", "2"},
        {" s[4:5] == &y", "1"},
        {" exec", "0xffffffff"},
        {" exec_lo[31] + group_x + wave + group", "1"},
        {" pc == work", "1"},
        {" 1 + 2 * 3 << 1 == 14 ? -7 / 2 : 0", "-3"},
        {" 0 && 1 / 0", "0"},
        {" (1 << 63) / -1", "-9223372036854775808"},
        {" 1e2 + .5", "100.5"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_ends("saxpy.s", format_text("b work;r;print%s", cases[i][0]),
                    format_text(" = %s\n", cases[i][1]));
}

static void mistakes_are_named_and_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"pritn v1", "did you mean `print`?"},
        {"re", "is ambiguous"},
        {"p summ", "did you mean `sum`?"},
        {"p v1[32]", "has no lane 32"},
        {"p y[256]", "has no element 256"},
        {"p y[1][1]", "one index too many"},
        {"p (1", "expected `)`"},
        {"p 1 / 0", "divides by zero"},
        {"p *0", "no memory at 0x0"},
        {"p/q 1", "is no format"},
        {"p 99999999999999999999", "fits 64 bits"},
        {"b 99", "no code at or after line 99"},
        {"b wrok", "did you mean `work`?"},
        {"b *saxpy+4", "inside the instruction"},
        {"b 5 if v1 = 3", "compare with `==`"},
        {"set v1 = 1 << 40", "does not fit 32 bits"},
        {"set 3 = 4", "neither a register nor in memory"},
        {"history y", "has 256 elements"},
        {"watch y", "cannot be watched"},
        {"wave 2", "there is no wave 2"},
        {"group 4", "no such group"},
        {"stepi -1", "whole number"},
        {"goto 1", "listed no #1"},
        {"delete 1 7", "no breakpoint `7`"},
    };
    const char *look = "info breakpoints;info registers;info waves";
    const char *before = strstr(debug("saxpy.s", format_text("b 14;r;echo #;%s", look)).out, "#\n");
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *out =
            debug("saxpy.s", format_text("b 14;r;%s;echo #;%s", cases[i][0], look)).out;
        assert_contains(out, cases[i][1]);
        assert_string_equal(strstr(out, "#\n"), before);
    }
}

static void conditions_pick_a_wave_and_a_lane(void **state) {
    (void)state;
    assert_contains(debug("saxpy.s", "b 15 if sum == 201.0;r").out,
                    "Breakpoint 1, group 1, wave 1, lane 4, at saxpy.s:15\n");
    assert_ends("saxpy.s", "b 15 if group == 2;ignore 1 1;r;p v1[0];c;rc;p v1[0]", "= 640\n");
    assert_ends("saxpy.s", "tb 15;b 16;disable 2;r;c;i b",
                "Breakpoint 2 at saxpy.s:16, disabled\n");
    assert_contains(debug("shapes.s", "b 14 if lane == 2;r").out, "shapes ended");
    assert_contains(debug("saxpy.s", "watch y[70];r").out,
                    "Written at saxpy.s:15  group 1, wave 0, lane 6  1 -> 141\n");
}

static void lines_repeat_and_calls_are_stepped_over(void **state) {
    (void)state;
    assert_ends("shapes.s", "b 10;r;c;;p s4;i b",
                "s4 = 2\nBreakpoint 1 at shapes.s:10 (3 places), "
                "hit 3 times\n");
    assert_ends("shapes.s", "until 12;next;p s4;reverse-next;p s4", "s4 = 3\n");
    assert_ends("shapes.s", "until 12;next;p s4", "s4 = 23\n");
    assert_contains(debug("shapes.s", "until 12;step;finish").out, "at shapes.s:13\n");
    assert_ends("shapes.s", "until 13;reverse-step;reverse-finish", "s_call_b64 s[6:7], more\n");
    assert_ends("shapes.s", "si 4;rsi 2;p s4", "s4 = 1\n");
}

static void a_macro_stops_where_it_is_used_and_shows_its_arguments(void **state) {
    (void)state;
    write_text("macros.s", ".target gfx1100\n"
                           ".macro add n\n s_add_u32 s4, s4, \\n\n.endm\n"
                           ".macro both\n add 10\n add 20\n.endm\n"
                           ".kernel macros\n"
                           " s_mov_b32 s4, 0\n add 1\n both\n add 2\n s_endpgm\n");
    assert_ends("macros.s", "b 12;r;p s4", "s_add_u32 s4, s4, 10\ns4 = 1\n");
    assert_ends("macros.s", "b 7;r;p s4", "s4 = 11\n");
    assert_ends("macros.s", "until 13;p s4", "s4 = 31\n");
    assert_contains(debug("macros.s", "b 14;r;why s4").out, "macros.s:3  s_add_u32 s4, s4, 20");
}

static void why_names_every_part_of_a_value(void **state) {
    (void)state;
    write_text("parts.s", "; run: --threads 4 --arg y=u32[4]\n"
                          ".target gfx1100\n"
                          ".kernel parts, y: u32*\n"
                          "    s_load_b64 s[4:5], args, y\n"
                          "    v_add_nc_u32 v1, 10, v0\n" /* line 5 */
                          "    v_mov_b32 v2, 0\n"
                          "    s_waitcnt lgkmcnt(0)\n"
                          "    global_atomic_add_u32 v3, v2, v1, s[4:5] glc\n"
                          "    global_atomic_swap_b32 v4, v2, v1, s[4:5] offset:4 glc\n"
                          "    global_store_b8 v0, v1, s[4:5] offset:8\n" /* line 10 */
                          "    global_store_b8 v2, v2, s[4:5] offset:12\n"
                          "    global_store_b8 v2, v1, s[4:5] offset:13\n"
                          "    s_mov_b32 s6, 6\n"
                          "    s_mov_b32 s7, 7\n"
                          "    v_mov_b16 v1.h, 5\n"
                          "    s_endpgm\n");
    static const struct {
        const char *value, *has, *lacks;
    } cases[] = {
        {"y[0]", "v1[0] = 10  parts.s:5", "never"},
        {"v3[2]", "v1[1] = 11  parts.s:5", "v1[2]"},
        {"v4[2]", "v1[1] = 11  parts.s:5", "y[1]"},
        {"y[2]", "[0] = 10  parts.s:5", "y[3]"},
        {"y[3]", "parts.s:11  global_store", "[2] = 12"},
        {"v1[2]", "v1.l[2] = 12  parts.s:5", "never"},
        {"s[6:7]", "s6 = 6  parts.s:13", "never"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char commands[64];
        snprintf(commands, sizeof commands, "b 16;r;why -values %s", cases[i].value);
        const char *out = debug("parts.s", commands).out;
        assert_contains(out, cases[i].has);
        assert_null(strstr(out, cases[i].lacks));
    }
}

static void compiled_code_steps_by_its_source(void **state) {
    (void)state;
    const char *out = debug("calls.cl", "b divisor;r;d;finish;where;finish;where").out;
    assert_contains(out, "in fill at calls.cl:");
    assert_contains(out, "in calls at calls.cl:");
    run_ok("lanewise as spin.s --raw -o spin.bin");
    assert_contains(debug("spin.bin --raw --target gfx1100", "b 3;next;disas").out,
                    "has no source lines");
}

static void grids_mark_inactive_changed_and_pending(void **state) {
    (void)state;
    assert_contains(debug("shapes.s", "b 14;r;si;p v0").out, "[0]   7*  8* (2) (3)");
    assert_ends("saxpy.s", "b 12;r;p v3[1];si;p v3[1]", "v3[1] = 1.0\n");
    assert_contains(debug("saxpy.s", "b 12;r;p v3[1]").out, "(pending load from saxpy.s:11)");
}

static void edits_become_part_of_the_run(void **state) {
    (void)state;
    assert_ends("saxpy.s", "tb 14;r;set sum = lane * 0.5;set var $s8 = 1.0;c;p y[6]", "= 9\n");
    assert_ends("saxpy.s", "set x[3] = 10;r;p y[3]", "= 21\n");
    assert_ends("saxpy.s", "set x[3] = 10;r;r;p y[3]", "= 7\n");
    assert_contains(debug("saxpy.s", "set x[3] = 10;why y[3]").out, "set in the debugger");
}

static void the_past_is_known_across_launches(void **state) {
    (void)state;
    assert_ends("saxpy.s", "history y[17]", "#1 saxpy.s:15  group 0, wave 0, lane 17  1 -> 35\n");
    assert_contains(debug("saxpy.s", "why y[17]").out, "x[17] = 17  input, read at saxpy.s:11\n");
    assert_contains(debug("saxpy.s", "why v3[5]").out, "x[5] = 5  input");
    assert_ends("saxpy.s", "history y[70];goto 1;p y[70]", "= 1\n");
    const char *twice =
        "saxpy.s --then --arg y=%y --arg x=%x --arg a=f32:1 --groups 4 --threads 64";
    assert_ends(twice, "history y[17];p y[17]",
                "launch 1, group 0, wave 0, lane 17  1 -> 35\n"
                "#2 saxpy.s:15  launch 2, group 0, wave 0, lane 17  35 -> 52\ny[17] = 52\n");
    assert_contains(debug("reduce.s", "r;why -nodes 1 in[1]").out, "(launch 1, group 1, wave 0");
    assert_contains(debug("reduce.s", "history sums[0]").out, "lane 0  0 -> 128\n");
    assert_ends("reduce.s", "r;b 38 if group == 255 && wave == 0;rc;p total[0]", "= 16744320\n");
}

static void a_batch_exits_as_its_run_would(void **state) {
    (void)state;
    command_result hasty = debug("hasty.s", "run");
    assert_contains(hasty.out, "[missing-wait]");
    assert_contains(hasty.out, "Stopped by a finding, group 0, wave 0, at hasty.s:13\n");
    assert_int_equal(hasty.status, 1);
    assert_int_equal(debug("saxpy.s --expect y=f32:0", "run").status, 1);
    assert_int_equal(debug("saxpy.s", "run;continue").status, 2);
    assert_int_equal(debug("saxpy.s --save y=y.bin", "oops;run").status, 0);
    assert_int_equal(read_bytes("y.bin").size, 1024);
    assert_contains(run_ok("lanewise debug saxpy.s --batch -ex start -ex 'p/u v0[9]'").out,
                    "= 9\n");
}

static void findings_stop_a_run_with_or_without_breakpoints(void **state) {
    (void)state;
    run_ok("sed 's/group_x, 6/0, 6/' saxpy.s > racy.s && sed '/, args, a$/d' saxpy.s > unset.s");
    static const char *const cases[][2] = {{"racy.s", "[race]"}, {"unset.s", "[uninitialized]"}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *plain = debug(cases[i][0], "run").out;
        assert_contains(plain, cases[i][1]);
        assert_contains(debug(cases[i][0], "b 5 if 0;run").out, plain);
    }
    /* An edit can spoil a run that was clean. */
    assert_contains(debug("saxpy.s", "run;group 1;set group_x = 0;continue").out, "[race]");
}

static void words_are_completed(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"reverse-s", "reverse-stepi\nreverse-step\n"},
                                           {"info r", "registers\n"},
                                           {"help wh", "why\nwhere\n"},
                                           {"print 1+$su", "sum\n"},
                                           {"b wo", "work\n"}};
    cli_debug session = {0};
    lw_report *report = lw_report_create();
    char *words[] = {(char *)scratch_path("saxpy.s"), NULL};
    assert_int_equal(cli_debug_parse(&session, words, report), LW_OK);
    assert_int_equal(cli_debug_open(&session, report), LW_OK);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        lw_bytes found = {0};
        cli_debug_complete(&session, cases[i][0], &found);
        assert_string_equal(lw_bytes_text(&found), cases[i][1]);
        lw_bytes_free(&found);
    }
    cli_debug_close(&session, report);
    lw_report_destroy(report);
}

/* Types the keys, and then `nudge` now and then, until the terminal shows the cue; with no cue,
 * until it closes. */
static void type(int terminal, const char *keys, const char *nudge, const char *cue) {
    const char *screen = "";
    for (int tries = 0; !cue || !strstr(screen, cue); tries++) {
        bool closed = write(terminal, keys, strlen(keys)) < 0;
        struct pollfd ready = {terminal, POLLIN, 0};
        char piece[4096];
        ssize_t size = poll(&ready, 1, 200) > 0 ? read(terminal, piece, sizeof piece) : 0;
        closed |= size < 0;
        if (closed && !cue)
            return;
        if (closed || tries > 1000)
            fail_msg("the terminal shows no `%s` in:\n%s", cue ? cue : "end", screen);
        screen = format_text("%s%.*s", screen, (int)size, piece);
        keys = size ? "" : nudge;
    }
}

static void a_terminal_has_editing_and_ctrl_c(void **state) {
    (void)state;
    /* libedit never frees its copy of a function's name. */
    write_text("known-leaks", "leak:wcsdup\n");
    const char *script = format_text("cd '%s' && exec env TERM=xterm LANEWISE_HISTORY=typed "
                                     "LSAN_OPTIONS=suppressions=known-leaks "
                                     "'%s/lanewise' debug spin.s --max-steps 1000000000000",
                                     scratch_path(""), BUILD_DIR);
    int terminal = 0, status = 0;
    pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    assert_true(child >= 0);
    if (!child) {
        execlp("sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    type(terminal, "", "", "(lanewise) ");
    type(terminal, "pri\t6*7\n", "", "= 42\r\n(lanewise) ");
    type(terminal, "\020+1\n", "", "= 43\r\n(lanewise) ");
    type(terminal, "run\n", "", "run\r\n");
    type(terminal, "", "\3", "Interrupted, group 0, wave 0");
    type(terminal, "\025rsi 2\n", "\025rsi 2\n", "wave 0, at ");
    type(terminal, "half a line", "\3", "\r\n(lanewise) ");
    type(terminal, "\025quit\n", "\025quit\n", NULL);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    close(terminal);
    assert_contains((const char *)read_bytes("typed").data, "6*7+1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_values),
        cmocka_unit_test(mistakes_are_named_and_change_nothing),
        cmocka_unit_test(conditions_pick_a_wave_and_a_lane),
        cmocka_unit_test(lines_repeat_and_calls_are_stepped_over),
        cmocka_unit_test(a_macro_stops_where_it_is_used_and_shows_its_arguments),
        cmocka_unit_test(why_names_every_part_of_a_value),
        cmocka_unit_test(compiled_code_steps_by_its_source),
        cmocka_unit_test(grids_mark_inactive_changed_and_pending),
        cmocka_unit_test(edits_become_part_of_the_run),
        cmocka_unit_test(the_past_is_known_across_launches),
        cmocka_unit_test(a_batch_exits_as_its_run_would),
        cmocka_unit_test(findings_stop_a_run_with_or_without_breakpoints),
        cmocka_unit_test(words_are_completed),
        cmocka_unit_test(a_terminal_has_editing_and_ctrl_c),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}
