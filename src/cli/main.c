#include <signal.h>

#include "base/suggest.h"
#include "cli/cli.h"

static const struct command {
    const char *name;
    cli_command *run; /* NULL: the name is reserved */
    const char *summary;
} commands[] = {
    {"run", cli_run, "run a kernel from assembly, a code object or OpenCL C"},

    {"as", cli_as, "assemble to a code object"},

    {"dis", cli_dis, "disassemble to text that assembles to the same bytes"},

    {"explain", cli_explain, "explain an instruction, machine code or a kind of finding"},

    {"devices", cli_devices, "list what can run kernels here"},
    {"check", cli_check, "find the mistakes that need no run"},
    {"debug", cli_debug_main, "step through a kernel, forwards and backwards"},
    {"learn", cli_learn, "take the course"},
    {"vgpu", cli_vgpu, "run a program against a virtual GPU"},
};

static void print_help(FILE *stream) {
    fputs("usage: lanewise COMMAND [OPTION...] [FILE]\n\n"
          "The workbench for programming GPUs in their own assembly language.\n\n",
          stream);
    for (size_t i = 0; i < LW_COUNT(commands); i++)
        if (commands[i].run)
            fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`lanewise COMMAND --help` lists a command's options; `lanewise --version` prints the\n"
          "version. FILE may be `-`, for standard input.\n\n"
          "Exit status: 0 done, 1 the kernel is at fault, 2 wrong usage or an unusable file,\n"
          "3 valid but not supported.\n",
          stream);
}

static lw_status run_command(const char *name, char *const *words, lw_report *report) {
    lw_suggestion suggestion = lw_suggest(lw_span_of(name));
    for (const struct command *command = commands; command < commands + LW_COUNT(commands);
         command++) {
        if (strcmp(name, command->name) != 0)
            lw_suggest_offer(&suggestion, command->name);
        else if (command->run)
            return command->run(words, report);
        else
            return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                                  "this version has no `%s` command to %s", name, command->summary);
    }
    lw_suggest_offer(&suggestion, "--help");
    lw_suggest_offer(&suggestion, "--version");
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "unknown command `%s`", name);
    if (suggestion.best)
        cli_fix(report, "did you mean `%s`?", suggestion.best);
    else if (strchr(name, '.'))
        cli_fix(report, "to run that file, type `lanewise run %s`", name);
    else
        cli_fix(report, "`lanewise --help` lists the commands");
    return LW_USAGE_ERROR;
}

static lw_status dispatch(char *const *words, lw_report *report) {
    if (!words[0]) {
        print_help(stderr);
        return LW_USAGE_ERROR;
    }
    lw_span first = lw_span_of(words[0]);
    if (lw_span_is(first, "--version")) {
        printf("lanewise %s\n", lw_version());
        return LW_OK;
    }
    if (!lw_span_is(first, "--help") && !lw_span_is(first, "-h") && !lw_span_is(first, "help"))
        return run_command(words[0], words + 1, report);
    if (words[1])
        return run_command(words[1], (char *[]){"--help", NULL}, report);
    print_help(stdout);
    return LW_OK;
}

int main(int count, char **words) {
    /* A write that fails is reported, and its temporary file removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    lw_report *report = lw_report_create();
    lw_status status = cli_finish(dispatch(words + (count > 0), report), report);
    lw_report_destroy(report);
    return (int)status;
}
