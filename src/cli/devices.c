#include "lanewise/devices.h"

#include "cli/cli.h"
#include "cli/driver_crash.h"
#include "cli/selftest.h"

typedef struct devices_settings {
    bool selftest;
    const char *device;
} devices_settings;

static const cli_option options[] = {
    {"--selftest", NULL, NULL, cli_set_flag, offsetof(devices_settings, selftest),
     "compare a card with the emulator, and print a report"},
    {"--device", NULL, "KIND[:N]", cli_set_text, offsetof(devices_settings, device),
     "the card to test (drm)"},
    {0},
};

lw_status cli_devices(char *const *words, lw_report *report) {
    devices_settings settings = {0};
    cli_syntax syntax = {.command = "devices",
                         .summary = "Lists what can run kernels here, and why other paths cannot.",
                         .sets = {{options, &settings}}};
    lw_status status = cli_parse(&syntax, words, report, NULL);
    if (status != LW_OK)
        return status;
    cli_report_driver_crashes();
    if (settings.selftest)
        return cli_selftest(settings.device ? settings.device : "drm", report);
    if (settings.device)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "--device goes with --selftest");
    fputs("emu:0     the emulator, on this machine's processors\n          vector paths:", stdout);
    for (size_t i = 0; lw_vector_path(i); i++)
        printf(" %s", lw_vector_path(i));
    lw_bytes cards = {0};
    lw_describe_cards(&cards);
    printf("\n%s\nThe paths to a card have run only against the virtual GPU (`lanewise vgpu`).\n"
           "G13 code is for Apple's M1 family, and runs in the emulator only.\n"
           "Nothing in this version has been run on a real GPU.\n",
           lw_bytes_text(&cards));
    lw_bytes_free(&cards);
    return LW_OK;
}
