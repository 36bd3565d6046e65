#include "lanewise/devices.h"

#include "cli/cli.h"
#include "cli/driver_crash.h"

lw_status cli_devices(char *const *words, lw_report *report) {
    bool selftest = false;
    static const cli_option options[] = {
        {"--selftest", NULL, NULL, cli_set_flag, 0, "not supported yet"},
        {0},
    };
    cli_syntax syntax = {.command = "devices",
                         .summary = "Lists what can run kernels here, and why other paths cannot.",
                         .sets = {{options, &selftest}}};
    lw_status status = cli_parse(&syntax, words, report, NULL);
    if (status != LW_OK)
        return status;
    if (selftest)
        return lw_report_fail(report, LW_UNSUPPORTED, NULL, "`--selftest` is not supported");
    fputs("emu:0     the emulator, on this machine's processors\n          vector paths:", stdout);
    for (size_t i = 0; lw_vector_path(i); i++)
        printf(" %s", lw_vector_path(i));
    cli_report_driver_crashes();
    lw_bytes cards = {0};
    lw_describe_cards(&cards);
    printf("\n%s\nThe paths to a card have run only against the virtual GPU (`lanewise vgpu`).\n"
           "G13 code is for Apple's M1 family, and runs in the emulator only.\n"
           "Nothing in this version has been run on a real GPU.\n",
           lw_bytes_text(&cards));
    lw_bytes_free(&cards);
    return LW_OK;
}
