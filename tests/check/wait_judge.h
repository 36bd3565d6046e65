/* Says whether a wait in a code object can be done without. It shares nothing with the checker: it
 * reads llvm-objdump's text, and searches the paths from each memory instruction one by one. */
#ifndef LW_TESTS_CHECK_WAIT_JUDGE_H
#define LW_TESTS_CHECK_WAIT_JUDGE_H

#include "support/support.h"

/* What some path comes to, without the wait, while an access that it completed is in flight. With
 * neither, the wait is redundant. */
enum { GUARDS_REGISTER = 1, GUARDS_BARRIER = 2 };

enum { VM, VS, LGKM, COUNTERS };

typedef struct judged_wait {
    uint64_t address;
    unsigned guards;
    unsigned empties; /* a bit for each counter that it waits to be zero */
    bool partial;     /* it waits for some other count too */
} judged_wait;

typedef LW_LIST(judged_wait) judged_waits;

/* Every s_waitcnt and s_waitcnt_vscnt in code that can run, in order. The caller frees the list. */
judged_waits judge_waits(const char *object_path);

#endif
