#include "support/support.h"

static void meets_its_expectations(void **path) {
    assert_contains((const char *)read_bytes(*path).data, " expect: ");
    assert_string_equal(run_ok("lanewise run '%s'", (const char *)*path).err, "");
}

int main(void) {
    return test_each_file("examples/*.{s,cl}", meets_its_expectations);
}
