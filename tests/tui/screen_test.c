#include "tui/tmux.h"

/* Paints a ramp, and then some pixels again in white. */
static const char painter[] = "; run: --groups 8 --threads 64 --arg image=u32[8,64]\n"
                              ".target gfx1100\n"
                              ".kernel paint, image: u32*\n"
                              ".reg place, v1\n"
                              ".reg colour, v2\n"
                              "    s_load_b64 s[4:5], args, image\n"
                              "    v_lshl_or_b32 place, group_x, 6, v0\n"
                              "    v_lshlrev_b32 place, 2, place\n"
                              "    s_waitcnt lgkmcnt(0)\n"
                              "    v_lshl_or_b32 colour, v0, 2, 0xff000000\n"
                              "    global_store_b32 place, colour, s[4:5]\n"
                              "    v_cmpx_eq_u32 2, v0\n"
                              "    v_mov_b32 colour, -1\n"
                              "    global_store_b32 place, colour, s[4:5]\n"
                              "    s_endpgm\n";

static void start(int width, int height, const char *source, const char *options) {
    write_text("k.s", source);
    start_terminal(width, height, format_text("lanewise debug --tui k.s %s", options));
}

static void start_example(const char *name, const char *options) {
    start(200, 50, (const char *)read_bytes(format_text(SOURCE_DIR "/examples/%s", name)).data,
          options);
}

static void await_line(int line) {
    await(format_text("%d▶", line));
}

static void steps_both_ways(void **state) {
    (void)state;
    start(80, 24, painter, "");
    await_line(6);
    press("s s n");
    await_line(9);
    await("moment 3");
    press("S");
    await_line(8);
    press("C");
    await_line(6);
    press("d");
    await("+0000▶s_load_b64 s[4:5], s[0:1]");
    press("s q");
    assert_null(strstr(await("status 0"), "Lanes"));
}

static void marks_changes_loads_and_inactive_lanes(void **state) {
    (void)state;
    start(80, 24, painter, "");
    await_line(6);
    press("s");
    await("!");
    press("s s");
    await(" 12*");
    await_styled("\033[33m");
    press("s");
    await_gone("!");
    await_gone("12*");
    press("s s s");
    await("1 of 32 on");
    await(" 3-");
    await_styled("\033[2m   12 ");
    press("f");
    await("0x14");
}

static void stops_at_breakpoints(void **state) {
    (void)state;
    start(80, 24, painter, "");
    await_line(6);
    press("Down Down b");
    await("● 8");
    press("c");
    await("Breakpoint 1, group 0, wave 0");
    press("c");
    await("Breakpoint 1, group 0, wave 1");
    press("C");
    await("Breakpoint 1, group 0, wave 0");
    press("b");
    await_gone("●");
    int column = 0, row = 0;
    locate("10     v_lshl_or", &column, &row);
    click(0, row);
    await("●10");
    press("b Down u");
    await_line(11);
    press("]");
    await(" 32 ");
    press("c");
    await("No wave is running");
    press("r");
    await_line(6);
}

static void takes_commands(void **state) {
    (void)state;
    start(80, 24, painter, "-ex 'break 11' -ex run");
    await_line(11);
    type(":print/u place[5]");
    await("place[5] = 20");
    type(":pirnt 1");
    await("did you mean");
    press(": Up Up Left BSpace 7 Enter");
    await("place[7] = 28");
    press(": h i s t Tab");
    await(":history");
    press("Escape");
    await("? help");
    press("?");
    await("Step one instruction");
    press("x");
    await_line(11);
    type(":quit");
    await("status 0");
}

static void leads_from_a_pixel_to_its_write(void **state) {
    (void)state;
    start(80, 24, painter, "-ex run");
    await("image[0,0] = 0xff000000");
    press("m z Down Down Down Right Right");
    await("image[3,2] = 0xffffffff");
    await_styled("\033[38;5;231m");
    press("Enter");
    await("History of image[3,2]: 2 writes");
    await("0xff000008 -> 0xffffffff");
    press("Enter z");
    await_line(14);
    await("group 3");
    await("image[3,2] = 0xff000008");
    press("s y");
    await("k.s:13");

    int column = 0, row = 0;
    press("z Home");
    await_gone("Lanes");
    await("image[0,2]");
    locate("╋", &column, &row);
    click(column + 38, row + 1);
    await("History of image[2,40]: 1 write");
    locate("k.s:11", &column, &row);
    click(column, row);
    press("z");
    await_line(11);
    await("group 2, wave 1");
    press("p");
    await_gone("╋");
    press("s");
    await("0xff0000a0*");
}

static void watches_shared_memory(void **state) {
    (void)state;
    start_example("reduce.s", "-ex 'break 21' -ex run -ex delete");
    await_line(21);
    press("m m m Right");
    await("sums[1] = ");
    press("w c");
    await("sums[1] = 1 ");
    press("c");
    await("sums[1] = 130 ");
    await("barrier");
}

static void shows_findings(void **state) {
    (void)state;
    char *source = (char *)format_text("%s", painter);
    *strstr(source, "s_waitcnt") = ';';
    start(80, 24, source, "");
    await_line(6);
    press("c");
    await("[missing-wait]");
    await_line(11);
}

static void ctrl_c_interrupts_the_kernel(void **state) {
    (void)state;
    start(80, 24, ".target gfx1100\n.kernel spin\nagain:\n    s_branch again\n",
          "--groups 1 --threads 32 --max-steps 1000000000000");
    await_line(4);
    press("c");
    await("Running");
    press("C-c");
    await("Interrupted");
    press(": x");
    await(":x");
    press("C-c");
    await("? help");
    press("q");
    await("status 0");
}

static void fits_any_size(void **state) {
    (void)state;
    start(200, 50, painter, "");
    await("31  31");
    resize_terminal(80, 24);
    await_gone("31  31");
    await("─ Waves: group 0 ─────┬─ Scalars");
    static const int sizes[][2] = {{1, 1}, {7, 3}, {30, 5}, {60, 16}, {140, 16}};
    for (size_t i = 0; i < LW_COUNT(sizes); i++) {
        resize_terminal(sizes[i][0], sizes[i][1]);
        for (int pane = 0; pane < 6; pane++)
            press("Tab End Right + p PPage s y Enter End Enter");
    }
    resize_terminal(200, 50);
    press("r");
    await_line(6);
    await("31  31");
}

static void draws_without_colour(void **state) {
    (void)state;
    write_text("k.s", painter);
    start_terminal(80, 24, "NO_COLOR=1 LC_ALL=C lanewise debug --tui k.s -ex run");
    assert_null(strstr(await_styled("░"), "38;5;"));
}

static void needs_a_terminal(void **state) {
    (void)state;
    write_text("k.s", painter);
    /* ncurses has no way to free what a failed start allocates. */
    write_text("leaks", "leak:new_prescr\n");
    start_terminal(80, 24,
                   "lanewise debug --tui k.s | cat; lanewise debug --tui k.s --save image=-;"
                   "LSAN_OPTIONS=suppressions=leaks TERM=none lanewise debug --tui k.s");
    await("cannot both write");
    await("needs a terminal");
    await("does not know the terminal");
    await("status 2");
}

#define IN_TERMINAL(test) cmocka_unit_test_teardown(test, stop_terminal)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_TERMINAL(steps_both_ways),
        IN_TERMINAL(marks_changes_loads_and_inactive_lanes),
        IN_TERMINAL(stops_at_breakpoints),
        IN_TERMINAL(takes_commands),
        IN_TERMINAL(leads_from_a_pixel_to_its_write),
        IN_TERMINAL(watches_shared_memory),
        IN_TERMINAL(shows_findings),
        IN_TERMINAL(ctrl_c_interrupts_the_kernel),
        IN_TERMINAL(fits_any_size),
        IN_TERMINAL(draws_without_colour),
        IN_TERMINAL(needs_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
