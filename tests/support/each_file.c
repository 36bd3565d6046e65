#include <glob.h>

#include "support/support.h"

int test_each_file(const char *pattern, void (*test)(void **path)) {
    glob_t found = {0};
    if (glob(format_text("%s/%s", SOURCE_DIR, pattern), GLOB_BRACE, NULL, &found) != 0) {
        print_error("no file matches %s\n", pattern);
        return 1;
    }
    struct CMUnitTest *tests = lw_allocate(found.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < found.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){.name = found.gl_pathv[i] + sizeof SOURCE_DIR,
                                       .test_func = test,
                                       .initial_state = found.gl_pathv[i]};
    int failures = _cmocka_run_group_tests(pattern, tests, found.gl_pathc, NULL, NULL);
    free(tests);
    globfree(&found);
    return failures;
}
