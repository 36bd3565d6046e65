/* A small program that talks to the drivers with bare ioctls. A test runs itself as this. */
#ifndef LW_TESTS_VGPU_CLIENT_H
#define LW_TESTS_VGPU_CLIENT_H

/* Its buffers have a page each, at these GPU addresses. CODE and COMMANDS start with the files
 * code.bin and commands.bin, and DATA with the words 0, 1, 2 and so on. */
enum {
    CODE = 0x100000,
    DATA = 0x200000,
    COMMANDS = 0x300000,
    CONTROL = 0x400000, /* an AQL queue's description, a signal, and DATA's address */
    UNLISTED = 0x500000 /* mapped, but left out of a submission */
};
enum { SIGNAL = CONTROL + 256, ARGUMENTS = CONTROL + 512 };

/* Submits the commands by way of "pm4", "aql" or "sdma", waits, and prints DATA's first 8 words. A
 * queue's commands must end by taking one from SIGNAL. "leak" is "pm4" that frees nothing. */
int run_client(const char *way);

#endif
