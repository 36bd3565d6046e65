/* Installs, moves the installed tree, and uses it as another project would. */
#include "support/support.h"

#ifndef CLIENT_FLAGS
#define CLIENT_FLAGS ""
#endif

#define EXAMPLES "moved/share/lanewise/examples"
#define SQUARES "line 6: v2 = 49\nline 5: v2 = 0\n0 1 4 9 16 25 36 49\n"

static int install(void **state) {
    (void)state;
    run_ok("cmake --install '%s' --prefix \"$PWD/installed\" && mv installed moved", BUILD_DIR);
    return 0;
}

static void program_runs_its_examples(void **state) {
    (void)state;
    assert_contains(run_ok("moved/bin/lanewise run " EXAMPLES "/reduce.s").out, "[2147450880]");
    run_ok("test -f moved/share/doc/lanewise/docs/running.md");
}

static void program_holds_the_course(void **state) {
    (void)state;
    assert_contains(run_ok("moved/bin/lanewise learn read 1").out, "A first kernel");
    run_ok("moved/bin/lanewise learn solution map | moved/bin/lanewise learn check -");
}

static void pkg_config_finds_both_libraries(void **state) {
    (void)state;
    const char *build = "export PKG_CONFIG_PATH=$(echo moved/lib*/pkgconfig); cc " CLIENT_FLAGS
                        " -std=c11 -Wall -Wextra -Werror -o squares " EXAMPLES "/library/squares.c";
    assert_string_equal(run_ok("%s $(pkg-config --cflags --libs lanewise) && "
                               "LD_LIBRARY_PATH=$(echo moved/lib*) ./squares",
                               build)
                            .out,
                        SQUARES);
    assert_string_equal(run_ok("%s $(pkg-config --static --cflags --libs lanewise | "
                               "sed s/-llanewise/-l:liblanewise.a/) && ./squares",
                               build)
                            .out,
                        SQUARES);
}

static void cmake_finds_both_libraries(void **state) {
    (void)state;
    run_ok("cmake -S " EXAMPLES "/library -B client -DCMAKE_PREFIX_PATH=\"$PWD/moved\" "
           "-DCMAKE_C_FLAGS=" CLIENT_FLAGS " && cmake --build client");
    assert_string_equal(run_ok("client/squares && client/squares_static").out, SQUARES SQUARES);
}

static void shared_library_exports_the_header_and_no_more(void **state) {
    (void)state;
    const char *declared = run_ok("sed -n 's/^LW_API [^(]*\\(lw_[a-z0-9_]*\\)(.*/\\1/p' $(find "
                                  "moved/include -name '*.h') | sort")
                               .out;
    assert_contains(declared, "lw_device_launch\n");
    assert_string_equal(run_ok("nm -D --defined-only -j moved/lib*/liblanewise.so | sort").out,
                        declared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(program_runs_its_examples),
        cmocka_unit_test(program_holds_the_course),
        cmocka_unit_test(pkg_config_finds_both_libraries),
        cmocka_unit_test(cmake_finds_both_libraries),
        cmocka_unit_test(shared_library_exports_the_header_and_no_more),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
