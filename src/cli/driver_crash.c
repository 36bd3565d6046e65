#include "cli/driver_crash.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include "lanewise.h"

static struct sigaction before;

static const void *faulting_instruction(const ucontext_t *context) {
    const void *address = NULL;
#if defined(__linux__) && defined(__x86_64__)
    memcpy((void *)&address, &context->uc_mcontext.gregs[REG_RIP], sizeof address);
#elif defined(__linux__) && defined(__aarch64__)
    memcpy((void *)&address, &context->uc_mcontext.pc, sizeof address);
#else
    (void)context;
#endif
    return address;
}

static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(LW_USAGE_ERROR);
}

static void on_fault(int signal_number, siginfo_t *details, void *context) {
    (void)details;
    Dl_info where = {0};
    if (dladdr(faulting_instruction(context), &where) && where.dli_fname &&
        (strstr(where.dli_fname, "/libdrm") || strstr(where.dli_fname, "/libvulkan_radeon"))) {
        say("lanewise: error: the driver crashed, in ");
        say(where.dli_fname);
        say("\n");
        _exit(LW_USAGE_ERROR);
    }
    /* The instruction runs again, and faults as it would have. */
    sigaction(signal_number, &before, NULL);
}

void cli_report_driver_crashes(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &before);
}
