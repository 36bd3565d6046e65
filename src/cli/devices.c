#include "cli/cli.h"

lw_status cli_devices(char *const *words, lw_report *report) {
    cli_syntax syntax = {.command = "devices", .summary = "Lists what can run kernels here."};
    lw_status status = cli_parse(&syntax, words, report, NULL);
    if (status != LW_OK)
        return status;
    fputs("emu:0  the emulator, on this machine's processors\n       vector paths:", stdout);
    for (size_t i = 0; lw_vector_path(i); i++)
        printf(" %s", lw_vector_path(i));
    puts("\n\nThis version cannot reach a card through drm, kfd, vulkan or cuda.\n"
         "Nothing in it has been run on a real GPU.");
    return LW_OK;
}
