#include "cli/debug/prompt.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/bits.h"
#include "cli/debug/commands.h"

enum { REMEMBERED_LINES = 1000 };

typedef struct prompt {
    cli_debug *debug;
    lw_report *report;
    cli_outcome last;
} prompt;

static void run_line(prompt *own, const char *line) {
    struct winsize size = {0};
    own->debug->columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    lw_bytes out = {0};
    own->last = cli_debug_command(own->debug, line, own->report, &out);
    fputs(lw_bytes_text(&out), stdout);
    own->last.quit |= fflush(stdout) != 0;
    lw_bytes_free(&out);
    cli_print_report(own->report);
}

/* While a line is awaited, Ctrl-C must end the read. */
static void let_interrupts_end_reads(bool wanted) {
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    action.sa_flags = wanted ? 0 : SA_RESTART;
    sigaction(SIGINT, &action, NULL);
}

static void read_stream(prompt *own) {
    char *line = NULL;
    size_t capacity = 0;
    while (!own->last.quit) {
        let_interrupts_end_reads(true);
        ssize_t length = getline(&line, &capacity, stdin);
        let_interrupts_end_reads(false);
        if (length < 0)
            break;
        run_line(own, line);
    }
    free(line);
}

static const char *prompt_text(EditLine *editor) {
    (void)editor;
    return "(lanewise) ";
}

static size_t common_length(const char *words) {
    size_t length = strcspn(words, "\n");
    for (const char *word = words; *word; word = strchr(word, '\n') + 1)
        while (strncmp(word, words, length) != 0)
            length--;
    return length;
}

static void list_words(const char *words, unsigned columns) {
    size_t width = 0, column = 0;
    for (const char *word = words; *word; word = strchr(word, '\n') + 1)
        width = LW_MAX(width, strcspn(word, "\n") + 2);
    for (const char *word = words; *word; word = strchr(word, '\n') + 1, column += width) {
        if (!column || column + width > columns) {
            putchar('\n');
            column = 0;
        }
        printf("%-*.*s", (int)width, (int)strcspn(word, "\n"), word);
    }
    putchar('\n');
}

static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    prompt *own = NULL;
    el_get(editor, EL_CLIENTDATA, &own);
    const LineInfo *info = el_line(editor);
    lw_bytes line = {0}, words = {0};
    lw_bytes_append(&line, info->buffer, (size_t)(info->cursor - info->buffer));
    size_t typed = line.size - cli_debug_complete(own->debug, lw_bytes_text(&line), &words);
    size_t common = common_length(lw_bytes_text(&words));
    bool single = common + 1 == words.size;
    unsigned char result = CC_REFRESH;
    if (!words.size) {
        result = CC_ERROR;
    } else if (single || common > typed) {
        lw_bytes_truncate(&words, common);
        lw_bytes_puts(&words, single && typed == line.size ? " " : "");
        el_insertstr(editor, lw_bytes_text(&words) + typed);
    } else {
        list_words(lw_bytes_text(&words), own->debug->columns ? own->debug->columns : 80);
        result = CC_REDISPLAY;
    }
    lw_bytes_free(&line);
    lw_bytes_free(&words);
    return result;
}

static EditLine *open_editor(prompt *own, History *past) {
    setlocale(LC_CTYPE, "");
    EditLine *editor = el_init("lanewise", stdin, stdout, stderr);
    el_set(editor, EL_CLIENTDATA, own);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_ADDFN, "complete", "Complete a word", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor, NULL);
    return editor;
}

/* Empty if no history is to be kept. */
static lw_bytes history_path(void) {
    const char *chosen = getenv("LANEWISE_HISTORY"), *home = getenv("HOME");
    lw_bytes path = {0};
    if (chosen)
        lw_bytes_puts(&path, chosen);
    else if (home)
        lw_bytes_printf(&path, "%s/.lanewise_history", home);
    return path;
}

static void read_terminal(prompt *own) {
    HistEvent event;
    History *past = history_init();
    lw_bytes path = history_path();
    history(past, &event, H_SETSIZE, REMEMBERED_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, lw_bytes_text(&path));
    EditLine *editor = open_editor(own, past);
    while (!own->last.quit) {
        int length = 0;
        let_interrupts_end_reads(true);
        const char *line = el_gets(editor, &length);
        bool interrupted = !line && length < 0 && errno == EINTR;
        let_interrupts_end_reads(false);
        if (!line) {
            puts(interrupted ? "" : "quit");
            own->last.quit = !interrupted;
            continue;
        }
        if (line[strspn(line, " \t\n")])
            history(past, &event, H_ENTER, line);
        run_line(own, line);
    }
    history(past, &event, H_SAVE, lw_bytes_text(&path));
    el_end(editor);
    history_end(past);
    lw_bytes_free(&path);
}

lw_status cli_debug_prompt(cli_debug *debug, const cli_texts *commands, bool batch,
                           lw_report *report) {
    prompt own = {debug, report, {0}};
    bool typed = isatty(STDIN_FILENO);
    debug->colour = cli_use_colour(stdout);
    cli_print_report(report);
    cli_debug_catch_interrupts(debug);
    if (typed && !batch)
        printf("Debugging %s. `run` starts it, and `help` lists the commands.\n",
               cli_debug_launch(debug)->kernel.name);
    for (size_t i = 0; i < commands->count && !own.last.quit; i++)
        run_line(&own, commands->items[i]);
    if (typed && !batch)
        read_terminal(&own);
    else if (!typed && !(batch && commands->count))
        read_stream(&own);
    cli_debug_catch_interrupts(NULL);
    if (!batch)
        return LW_OK;
    if (own.last.status != LW_OK)
        return own.last.status;
    return debug->halt.reason == LW_HALT_INTERRUPTED ? LW_INTERRUPTED : debug->status;
}
