#include "support/support.h"

static void passes(void **group) {
    run_ok("timeout 300 /usr/bin/python3 '%s/tests/dap/client.py' %s", SOURCE_DIR,
           (const char *)*group);
}

#define GROUP(name) {name, passes, NULL, NULL, name}

int main(void) {
    const struct CMUnitTest tests[] = {GROUP("Running"), GROUP("Breakpoints"), GROUP("Data"),
                                       GROUP("Mistakes"), GROUP("Editors")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
