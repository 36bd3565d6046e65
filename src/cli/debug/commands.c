/* The table of commands, and what is made from it: look-up, help and completion. */
#include "cli/debug/console.h"

#include "base/suggest.h"
#include "cli/debug/expression.h"

/* What an empty line then runs, and whether the name takes a slash. */
enum { REPEATS = 1, GOES_ON = 2, SLASH = 4 };

typedef struct command {
    const char *name;    /* NULL: `summary` is a heading */
    const char *aliases; /* parted by spaces */
    const char *usage;   /* in brackets if it may be left out; "" if there are no arguments */
    cli_action *run;
    int variant;
    unsigned traits;
    const char *summary, *details;
} command;

static cli_action do_help, do_info, do_quit, do_echo;

static const char places_help[] =
    "A PLACE is LINE, FILE:LINE, LABEL, +LINES or *ADDRESS. The run stops before the instruction,\n"
    "in the first wave that reaches it. A CONDITION that mentions `lane` or a vector register\n"
    "holds if it does in any active lane, and that lane gets the focus:\n"
    "  break 20 if group == 3 && v2 > 1.5\n";

static const char expressions_help[] =
    "FORMAT is x, d, u, f, h (packed halves), t (binary), o, c or a. An expression has C's\n"
    "operators, over:\n"
    "  v1  v1[5]  s[4:5]  v2.h  exec  pc  registers and `.reg` names; an index picks a lane\n"
    "  a  y[17]  image[3,4]  y[8]@4       parameters, elements, pixels and runs of them\n"
    "  tile[3]  shared[3]  private[0]     words of shared and private memory\n"
    "  lane  thread  wave  group  moment  where and when this is\n"
    "  f32(v1)  &y[17]  *(f32*)s[4:5]     casts and addresses\n"
    "In a grid of lanes, (1) is inactive and 1* was changed by the last move.\n";

static const char why_help[] =
    "Each line is a value and the instruction that made it, with its operands below. `goto N`\n"
    "goes to instruction #N. The options are:\n"
    "  -values   leave out what only went into addresses\n"
    "  -depth N  follow N levels (64)\n"
    "  -nodes N  follow N values in all, the nearest first (200)\n";

#define BACK(motion) ((motion) | CLI_BACKWARDS)

static const command commands[] = {
    {.summary = "Running"},
    {"run", "r", "", cli_do_move, CLI_MOVE_RUN, 0, "run from the beginning", NULL},
    {"start", "starti", "", cli_do_move, CLI_MOVE_START, 0,
     "begin again, and stop at the first instruction", NULL},
    {"continue", "c cont fg", "[N]", cli_do_move, CLI_MOVE_CONTINUE, REPEATS,
     "run to the next stop", NULL},
    {"stepi", "si", "[N]", cli_do_move, CLI_MOVE_INSTRUCTION, REPEATS,
     "run one instruction of this wave",
     "Other waves run as the schedule requires, and pass their breakpoints.\n"},
    {"nexti", "ni", "[N]", cli_do_move, CLI_MOVE_OVER_INSTRUCTION, REPEATS, "the same, over calls",
     NULL},
    {"step", "s", "[N]", cli_do_move, CLI_MOVE_LINE, REPEATS, "run one source line of this wave",
     NULL},
    {"next", "n", "[N]", cli_do_move, CLI_MOVE_OVER_LINE, REPEATS, "the same, over calls", NULL},
    {"finish", "fin", "", cli_do_move, CLI_MOVE_OUT, REPEATS, "run until this function returns",
     NULL},
    {"until", "u advance", "[PLACE]", cli_do_advance, 0, REPEATS,
     "run this wave to a place, or to the line below", NULL},

    {.summary = "Going back"},
    {"reverse-continue", "rc", "[N]", cli_do_move, BACK(CLI_MOVE_CONTINUE), REPEATS,
     "go back to the previous stop", NULL},
    {"reverse-stepi", "rsi", "[N]", cli_do_move, BACK(CLI_MOVE_INSTRUCTION), REPEATS,
     "undo one instruction of this wave", NULL},
    {"reverse-nexti", "rni", "[N]", cli_do_move, BACK(CLI_MOVE_OVER_INSTRUCTION), REPEATS,
     "the same, over calls", NULL},
    {"reverse-step", "rs", "[N]", cli_do_move, BACK(CLI_MOVE_LINE), REPEATS,
     "undo one source line of this wave", NULL},
    {"reverse-next", "rn", "[N]", cli_do_move, BACK(CLI_MOVE_OVER_LINE), REPEATS,
     "the same, over calls", NULL},
    {"reverse-finish", "", "", cli_do_move, BACK(CLI_MOVE_OUT), REPEATS,
     "go back to this function's call", NULL},
    {"history", "", "[/FORMAT] VALUE", cli_do_history, 0, SLASH,
     "list every write to an element, pixel or register",
     "Oldest first, up to the furthest moment reached. `goto N` goes to write #N.\n"},
    {"why", "", "[/FORMAT] [-OPTION] VALUE", cli_do_why, 0, SLASH,
     "show the instructions and inputs that made a value", why_help},
    {"goto", "", "N | moment N", cli_do_goto, 0, 0, "go to #N of the last `history` or `why`",
     "A moment is the number of wave instructions that the launch has run.\n"},

    {.summary = "Stopping"},
    {"break", "b br", "[PLACE] [if CONDITION]", cli_do_break, false, 0, "stop at a place",
     places_help},
    {"tbreak", "", "[PLACE] [if CONDITION]", cli_do_break, true, 0, "stop there once", places_help},
    {"watch", "", "VALUE [if CONDITION]", cli_do_watch, 0, 0, "stop when a value changes",
     "A register is this wave's, and shared memory this group's.\n"},
    {"condition", "", "N [CONDITION]", cli_do_condition, 0, 0, "change a breakpoint's condition",
     places_help},
    {"ignore", "", "N COUNT", cli_do_ignore, 0, 0, "pass a breakpoint so many times", NULL},
    {"delete", "d", "[N...]", cli_do_change_points, CLI_DELETE, 0, "delete breakpoints, or all",
     NULL},
    {"clear", "", "[PLACE]", cli_do_clear, 0, 0, "delete the breakpoints at a place", NULL},
    {"enable", "en", "[N...]", cli_do_change_points, CLI_ENABLE, 0, "switch breakpoints on", NULL},
    {"disable", "dis disa", "[N...]", cli_do_change_points, CLI_DISABLE, 0, "switch them off",
     NULL},

    {.summary = "Looking"},
    {"print", "p inspect", "[/FORMAT] EXPRESSION", cli_do_print, 0, SLASH | REPEATS, "show a value",
     expressions_help},
    {"x", "", "[/COUNT FORMAT SIZE] [ADDRESS]", cli_do_examine, 0, SLASH | GOES_ON, "show memory",
     "FORMAT is one of `print`'s, or i for instructions. SIZE is b, h, w or g:\n"
     "  x/8fw &y[16]     x/4xw tile     x/3i pc\n"},
    {"display", "", "[/FORMAT] [EXPRESSION]", cli_do_display, 0, SLASH,
     "show a value at every stop", expressions_help},
    {"undisplay", "", "[N]", cli_do_undisplay, 0, 0, "stop showing it, or any", NULL},
    {"set", "", "VALUE = EXPRESSION", cli_do_set, 0, 0, "change a register or memory",
     "A vector register with no index is set in every active lane. The change becomes part of\n"
     "the run, and what came later is forgotten.\n"},
    {"list", "l", "[PLACE[,LINE]]", cli_do_list, 0, GOES_ON, "show source lines", NULL},
    {"disassemble", "disas", "[/r] [/s] [PLACE[,END]]", cli_do_disassemble, 0, SLASH,
     "show a function's instructions", "/r adds their bytes, and /s their source lines.\n"},
    {"info", "i", "[TOPIC]", do_info, 0, 0, "registers, waves, breakpoints and more", NULL},

    {.summary = "Focus"},
    {"wave", "thread t", "[N]", cli_do_wave, 0, 0, "focus on a wave of this group", NULL},
    {"lane", "", "[N]", cli_do_lane, 0, 0, "focus on a lane", NULL},
    {"group", "", "[X[,Y,Z]]", cli_do_group, 0, 0, "focus on a group",
     "Groups run one after another, so this goes forwards or back to the start of one that is\n"
     "not running now.\n"},
    {"launch", "", "[N]", cli_do_launch, 0, 0, "go to the start of a launch", NULL},
    {"where", "bt backtrace frame f", "", cli_do_where, 0, 0, "show where the focus is", NULL},

    {.summary = "Other"},
    {"echo", "", "[TEXT]", do_echo, 0, 0, "print a line", NULL},
    {"help", "h", "[COMMAND]", do_help, 0, 0, "list the commands, or explain one", NULL},
    {"quit", "q exit", "", do_quit, 0, 0, "leave the debugger", NULL},
    {0},
};

static const command topics[] = {
    {"registers", "r all-registers", "[/FORMAT] [NAME...]", cli_do_info_registers, 0, SLASH,
     "the registers that the kernel uses", NULL},
    {"waves", "w threads", "", cli_do_info_waves, 0, 0, "the waves that are running", NULL},
    {"breakpoints", "b watchpoints", "", cli_do_info_points, 0, 0, "breakpoints and watchpoints",
     NULL},
    {"args", "buffers", "", cli_do_info_arguments, 0, 0, "arguments and blocks of shared memory",
     NULL},
    {"launches", "", "", cli_do_info_launches, 0, 0, "the launches, and the moment", NULL},
    {"line", "", "[PLACE]", cli_do_info_line, 0, 0, "where a line's code is", NULL},
    {"pending", "", "", cli_do_info_pending, 0, 0, "loads that have not been waited for", NULL},
    {"display", "", "", cli_do_info_display, 0, 0, "what is shown at every stop", NULL},
    {0},
};

static bool is_called(const command *entry, lw_span word) {
    for (const char *alias = entry->aliases; *alias; alias += strspn(alias, " ")) {
        size_t length = strcspn(alias, " ");
        if (length == lw_span_length(word) && memcmp(alias, word.start, length) == 0)
            return true;
        alias += length;
    }
    return lw_span_is(word, entry->name);
}

static bool begins(const char *name, lw_span word) {
    return strncmp(name, word.start, lw_span_length(word)) == 0;
}

/* `report` may be NULL. */
static const command *find_command(const command *table, lw_span word, lw_report *report) {
    const command *found = NULL;
    lw_bytes matches = {0};
    lw_suggestion suggestion = lw_suggest(word);
    for (const command *entry = table; entry->summary; entry++)
        if (entry->name && is_called(entry, word))
            return entry;
    for (const command *entry = table; entry->summary; entry++) {
        if (entry->name && !lw_span_empty(word) && begins(entry->name, word)) {
            found = matches.size ? NULL : entry;
            lw_bytes_printf(&matches, "%s%s", matches.size ? ", " : "", entry->name);
        } else if (entry->name) {
            lw_suggest_offer(&suggestion, entry->name);
        }
    }
    if (!found && matches.size) {
        cli_refuse(report, "`%.*s` is ambiguous: %s", LW_SPAN_ARGS(word), lw_bytes_text(&matches));
    } else if (!found && report) {
        cli_refuse(report, "unknown command `%s%.*s`", table == topics ? "info " : "",
                   LW_SPAN_ARGS(word));
        if (suggestion.best)
            cli_fix(report, "did you mean `%s`?", suggestion.best);
        else
            cli_fix(report, "`%s` lists them", table == topics ? "info" : "help");
    }
    lw_bytes_free(&matches);
    return found;
}

static lw_span first_word(const char *line) {
    line += strspn(line, " \t");
    size_t length = strcspn(line, " \t/*$(&");
    return lw_span_of_bytes(line, length ? length : strcspn(line, " \t"));
}

static char *skip_blanks(char *text) {
    return text + strspn(text, " \t");
}

const char *cli_take_word(cli_call *call) {
    char *word = call->arguments, *end = word + strcspn(word, " \t");
    call->arguments = skip_blanks(end);
    *end = 0;
    return word;
}

lw_status cli_call_number(cli_call *call, const char *text, uint64_t *number) {
    cli_value value;
    if (!*text)
        return cli_refuse_usage(call);
    if (cli_debug_evaluate(call->debug, text, call->report, &value) != LW_OK)
        return LW_USAGE_ERROR;
    *number = (uint64_t)cli_value_integer(&value);
    if (value.layout.rank || cli_is_float(value.layout.type) || *number > INT64_MAX)
        return cli_refuse(call->report, "`%s` needs a whole number from 0 up, not `%s`", call->name,
                          text);
    return LW_OK;
}

static cli_short_text synopsis(const command *entry) {
    return cli_short_printf("%s%s%s", entry->name,
                            *entry->usage && entry->usage[1] != '/' ? " " : "", entry->usage);
}

lw_status cli_refuse_usage(cli_call *call) {
    const command *entry = find_command(commands, lw_span_of(call->name), NULL);
    return cli_refuse(call->report, "write `%s`", entry ? synopsis(entry).text : call->name);
}

static void list_commands(const command *table, const char *prefix, lw_bytes *out) {
    for (const command *entry = table; entry->summary; entry++) {
        if (!entry->name) {
            lw_bytes_printf(out, "%s\n", entry->summary);
            continue;
        }
        int alias = *prefix ? 0 : (int)strcspn(entry->aliases, " ");
        cli_short_text names = cli_short_printf("%s%s%s%.*s", prefix, entry->name,
                                                alias ? ", " : "", alias, entry->aliases);
        lw_bytes_printf(out, "  %-22s %s\n", names.text, entry->summary);
    }
}

static lw_status do_help(cli_call *call) {
    if (!*call->arguments) {
        list_commands(commands, "", call->out);
        lw_bytes_puts(call->out, "Names may be shortened. An empty line repeats a move, and Ctrl-C "
                                 "stops one.\n`help COMMAND` says more.\n");
        return LW_OK;
    }
    const command *entry = find_command(commands, first_word(call->arguments), call->report);
    if (!entry)
        return LW_USAGE_ERROR;
    lw_bytes_printf(call->out, "%s: %s\n%s", synopsis(entry).text, entry->summary,
                    entry->details ? entry->details : "");
    if (entry->run == do_info)
        list_commands(topics, "info ", call->out);
    if (*entry->aliases)
        lw_bytes_printf(call->out, "Also called: %s\n", entry->aliases);
    return LW_OK;
}

static lw_status do_quit(cli_call *call) {
    call->outcome.quit = true;
    return LW_OK;
}

/* gdb's scripts end the text with \n; here the line ends by itself. */
static lw_status do_echo(cli_call *call) {
    for (const char *at = call->arguments; *at; at++) {
        bool newline = at[0] == '\\' && at[1] == 'n';
        at += newline;
        if (!newline || at[1])
            lw_bytes_putc(call->out, (char)(newline ? '\n' : *at));
    }
    lw_bytes_putc(call->out, '\n');
    return LW_OK;
}

static void note_repeat(cli_call *call, const command *entry, const char *line) {
    lw_bytes *repeat = &call->console->repeat;
    lw_bytes_truncate(repeat, 0);
    if (entry->traits & (REPEATS | GOES_ON))
        lw_bytes_puts(repeat, entry->traits & REPEATS ? line : entry->name);
}

static lw_status dispatch(cli_call *call, const command *table) {
    char *line = call->arguments;
    lw_span word = first_word(line);
    const command *entry = find_command(table, word, call->report);
    if (!entry)
        return LW_USAGE_ERROR;
    note_repeat(call, entry, line);
    call->name = entry->name;
    call->variant = entry->variant;
    call->arguments = skip_blanks(line + (word.end - line));
    call->flags = lw_span_of("");
    if ((entry->traits & SLASH) && *call->arguments == '/')
        call->flags = lw_span_of(cli_take_word(call) + 1);
    if (*call->arguments && !*entry->usage)
        return cli_refuse(call->report, "`%s` takes no arguments", entry->name);
    size_t length = strlen(entry->usage);
    bool needs_arguments = length && (entry->usage[0] != '[' || entry->usage[length - 1] != ']');
    return needs_arguments && !*call->arguments ? cli_refuse_usage(call) : entry->run(call);
}

static lw_status do_info(cli_call *call) {
    if (*call->arguments)
        return dispatch(call, topics);
    list_commands(topics, "info ", call->out);
    return LW_OK;
}

cli_outcome cli_debug_command(cli_debug *debug, const char *line, lw_report *report,
                              lw_bytes *out) {
    if (!debug->console)
        debug->console = lw_allocate(1, sizeof *debug->console);
    lw_span typed = lw_span_trim((lw_span){line, line + strcspn(line, "\n")});
    if (lw_span_empty(typed))
        typed = lw_span_of(lw_bytes_text(&debug->console->repeat));
    if (lw_span_empty(typed) || *typed.start == '#')
        return (cli_outcome){0};
    lw_bytes copy = {0};
    lw_bytes_append(&copy, typed.start, lw_span_length(typed));
    cli_call call = {debug, debug->console, .arguments = (char *)copy.data, .report = report,
                     .out = out};
    call.outcome.status = dispatch(&call, commands);
    if (call.outcome.status != LW_OK)
        lw_bytes_truncate(&debug->console->repeat, 0);
    lw_bytes_free(&copy);
    return call.outcome;
}

void cli_console_free(cli_console *console) {
    if (!console)
        return;
    for (size_t i = 0; i < console->displays.count; i++)
        lw_bytes_free(&console->displays.items[i].expression);
    LW_LIST_FREE(console->displays);
    LW_LIST_FREE(console->numbered);
    lw_bytes_free(&console->repeat);
    free(console);
}

typedef struct completion {
    lw_span typed;
    lw_bytes *words;
} completion;

static void offer_word(void *context, const char *name) {
    const completion *wanted = context;
    const char *listed = lw_bytes_text(wanted->words);
    if (!begins(name, wanted->typed))
        return;
    for (; *listed; listed = strchr(listed, '\n') + 1)
        if (lw_span_is((lw_span){listed, strchr(listed, '\n')}, name))
            return;
    lw_bytes_printf(wanted->words, "%s\n", name);
}

size_t cli_debug_complete(cli_debug *debug, const char *line, lw_bytes *words) {
    lw_span first = first_word(line), last = lw_span_of(line + strlen(line));
    const command *entry = find_command(commands, first, NULL);
    const command *table = NULL;
    if (!*first.end || (entry && (entry->run == do_help || entry->run == do_info))) {
        lw_span word = *first.end ? first_word(first.end) : first;
        if (!*word.end) {
            table = *first.end && entry->run == do_info ? topics : commands;
            last = word;
        }
    }
    while (!table && last.start > line && lw_continues_name(last.start[-1]) &&
           last.start[-1] != '$')
        last.start--;
    completion wanted = {last, words};
    if (!table && entry && *entry->usage)
        cli_each_name(debug, debug->launch, cli_debug_pc(debug), offer_word, &wanted);
    for (; table && table->summary; table++)
        if (table->name)
            offer_word(&wanted, table->name);
    return (size_t)(last.start - line);
}
