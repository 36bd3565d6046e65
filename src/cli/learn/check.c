/* Grading a file, once or whenever it is saved. */
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/bits.h"
#include "cli/data/files.h"
#include "cli/learn/learner.h"

/* The target and the kernel's name say which puzzle this is, so a file may be renamed. */
static lw_status identify(cli_learner *learner, const cli_input *input, const lw_puzzle **puzzle) {
    lw_span rest = lw_span_of_bytes(lw_bytes_text(&input->bytes), input->bytes.size);
    while (!lw_span_empty(rest)) {
        lw_span line = cli_take_line(&rest);
        lw_span directive = lw_scan_name(&line);
        lw_span name = lw_scan_name(&line);
        for (size_t i = 0; (*puzzle = lw_course_puzzle(learner->course, i)); i++) {
            if (lw_span_is(directive, ".target") && lw_span_is(name, (*puzzle)->target))
                learner->target = (*puzzle)->target;
            if (lw_span_is(directive, ".kernel") && lw_span_is(name, (*puzzle)->name) &&
                cli_offers(learner, *puzzle))
                return LW_OK;
        }
    }
    lw_status status = cli_find_puzzle(learner, input->name, puzzle);
    if (status == LW_USAGE_ERROR)
        cli_fix(learner->report,
                "name the kernel after its puzzle; `lanewise learn list` has the names");
    return status;
}

static void put_quoted(const char *word, lw_bytes *out) {
    bool plain = true;
    for (const char *at = word; *at; at++)
        plain &= (lw_continues_name(*at) && *at != '$') || strchr("/-", *at);
    lw_bytes_puts(out, plain ? "" : "'");
    for (const char *at = word; *at; at++)
        if (*at == '\'')
            lw_bytes_puts(out, "'\\''");
        else
            lw_bytes_putc(out, *at);
    lw_bytes_puts(out, plain ? "" : "'");
}

static cli_layout layout_of(const lw_graded_argument *argument) {
    cli_layout layout = cli_scalar_layout(argument->type);
    for (size_t axis = 0; axis < argument->rank; axis++)
        cli_add_dimension(&layout, argument->shape[axis]);
    return layout;
}

static bool put_argument(cli_learner *learner, const char *folder,
                         const lw_graded_argument *argument, lw_bytes *out) {
    if (!argument->rank) {
        cli_short_text value =
            cli_element_text(argument->type, cli_element(argument->type, argument->given, 0));
        lw_bytes_printf(out, " --arg %s=%s:%s", argument->name, lw_type_name(argument->type),
                        value.text);
        return true;
    }
    const char *path = lw_arena_printf(&learner->arena, "%s/%s.npy", folder, argument->name);
    lw_bytes_printf(out, " --arg %s=@%s", argument->name, path);
    cli_layout layout = layout_of(argument);
    if (cli_write_array(path, &layout, argument->given, learner->report) == LW_OK)
        return true;
    lw_report_last(learner->report)->severity = LW_WARNING;
    return false;
}

/* A wrong element that the kernel wrote is watched. For any other, only its history can be told. */
static void put_debugger_commands(const lw_grade *grade, lw_bytes *out) {
    const lw_graded_argument *wrong = grade->wrong;
    if (grade->verdict != LW_VERDICT_WRONG) {
        lw_bytes_puts(out, " -ex run");
        return;
    }
    bool written = cli_element(wrong->type, wrong->got, grade->first_wrong) !=
                   cli_element(wrong->type, wrong->given, grade->first_wrong);
    cli_layout layout = layout_of(wrong);
    cli_short_text index = cli_index_text(&layout, grade->first_wrong);
    lw_bytes_printf(out, written ? " -ex 'watch %s%s' -ex run" : " -ex run -ex 'history %s%s'",
                    wrong->name, index.text);
}

/* Saves the failed launch's inputs, and prints the command that repeats it. */
static void print_way_in(cli_learner *learner, const lw_puzzle *puzzle, const char *path,
                         const lw_grade *grade) {
    bool costly = grade->verdict == LW_VERDICT_OVER_BUDGET;
    lw_bytes command = {0};
    lw_bytes_printf(&command, "lanewise %s ", costly ? "run --stats" : "debug");
    put_quoted(path, &command);
    const uint32_t *extents[] = {grade->groups, grade->threads};
    for (size_t i = 0; i < 2; i++) {
        lw_bytes_printf(&command, " --%s %u", i ? "threads" : "groups", extents[i][0]);
        if (extents[i][1] > 1)
            lw_bytes_printf(&command, ",%u", extents[i][1]);
    }
    const char *folder = lw_arena_printf(&learner->arena, CLI_LEARN_FOLDER "/%s", puzzle->name);
    mkdir(CLI_LEARN_FOLDER, 0777);
    mkdir(folder, 0777);
    bool saved = true;
    for (size_t i = 0; saved && i < grade->argument_count; i++)
        saved = put_argument(learner, folder, &grade->arguments[i], &command);
    if (!costly)
        put_debugger_commands(grade, &command);
    if (saved)
        printf("\n%s\n  %s\n",
               costly ? "To see what each line costs:" : "To open the debugger there:",
               lw_bytes_text(&command));
    lw_bytes_free(&command);
}

static void record_solved(cli_learner *learner, const lw_puzzle *puzzle, const lw_grade *grade) {
    cli_record record = cli_progress_get(&learner->progress, puzzle);
    record.best = record.best ? LW_MIN(record.best, grade->instructions) : grade->instructions;
    record.par = grade->par;
    cli_progress_save(&learner->progress, puzzle, record, learner->report);
}

static uint64_t fresh_seed(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static lw_status grade_input(cli_learner *learner, const lw_puzzle *puzzle, const char *path,
                             const cli_input *input) {
    lw_grade *grade = NULL;
    lw_status status =
        lw_puzzle_grade(puzzle, input->name, lw_bytes_text(&input->bytes), input->bytes.size,
                        learner->seed ? learner->seed : fresh_seed(), learner->report, &grade);
    cli_print_report(learner->report);
    lw_bytes text = {0};
    lw_grade_format(puzzle, grade, &text);
    const char *verdict = lw_bytes_text(&text);
    int first_line = (int)strcspn(verdict, "\n");
    if (cli_use_colour(stdout))
        printf("\033[1;%dm%.*s\033[0m%s", status == LW_OK ? 32 : 31, first_line, verdict,
               verdict + first_line);
    else
        fputs(verdict, stdout);
    lw_bytes_free(&text);

    if (status == LW_OK) {
        record_solved(learner, puzzle, grade);
        cli_print_next_step(learner);
    } else if (grade->verdict != LW_VERDICT_REJECTED) {
        if (strcmp(path, "-") != 0)
            print_way_in(learner, puzzle, path, grade);
        printf("For a hint:\n  lanewise learn hint %s\n", cli_puzzle_words(learner, puzzle).text);
    }
    lw_grade_destroy(grade);
    return status;
}

lw_status cli_learn_check(cli_learner *learner, const char *path) {
    const char *with_ending = lw_arena_printf(&learner->arena, "%s.s", path);
    if (access(path, F_OK) != 0 && access(with_ending, F_OK) == 0)
        path = with_ending;
    cli_input input = {0};
    const lw_puzzle *puzzle = NULL;
    lw_status status = cli_read_input(path, learner->report, &input);
    if (status == LW_OK)
        status = identify(learner, &input, &puzzle);
    if (status == LW_OK)
        status = grade_input(learner, puzzle, path, &input);
    lw_bytes_free(&input.bytes);
    return status;
}

typedef struct watched {
    const char *path;
    int64_t changed; /* in nanoseconds; 0 until the file is seen */
} watched;

typedef LW_LIST(watched) watched_list;

/* Returns the newest of the files that have changed, or NULL. An editor empties a file for a
 * moment as it saves, so an empty one is passed over. */
static const watched *poll_files(const watched_list *files) {
    const watched *newest = NULL;
    for (watched *file = files->items; file && file < files->items + files->count; file++) {
        struct stat status;
        if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
            continue;
        int64_t changed = (int64_t)status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec;
        if (changed != file->changed && (!newest || changed > newest->changed))
            newest = file;
        file->changed = changed;
    }
    return newest;
}

static void recheck(cli_learner *learner, const char *path) {
    fputs(cli_is_terminal(stdout) ? "\033[H\033[2J" : "\n", stdout);
    /* The time tells one check from the last, which may have ended alike. */
    char clock[16] = "";
    strftime(clock, sizeof clock, "%T", localtime(&(time_t){time(NULL)}));
    printf("%s, at %s\n\n", path, clock);
    fflush(stdout);
    /* Another terminal may have taken hints meanwhile. */
    cli_progress_free(&learner->progress);
    learner->progress = cli_progress_load(learner->report);
    cli_learn_check(learner, path);
    fflush(stdout);
    cli_print_report(learner->report);
}

lw_status cli_learn_watch(cli_learner *learner, const char *path) {
    watched_list files = {0};
    const lw_puzzle *puzzle;
    for (size_t i = 0; !path && (puzzle = lw_course_puzzle(learner->course, i)); i++)
        LW_PUSH(files, (watched){lw_arena_printf(&learner->arena, "%s.s", puzzle->name), 0});
    if (path && access(path, R_OK) != 0)
        return lw_report_fail(learner->report, LW_USAGE_ERROR, NULL,
                              "there is no file `%s` to watch", path);
    if (path)
        LW_PUSH(files, (watched){path, 0});

    for (bool first = true; fflush(stdout) == 0 && !ferror(stdout); first = false) {
        const watched *changed = poll_files(&files);
        if (changed)
            recheck(learner, changed->path);
        else if (first && !path)
            cli_print_next_step(learner);
        if (changed || first)
            printf("\nWatching %s. Ctrl-C stops.\n", path ? path : "the puzzles in this folder");
        else
            nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    LW_LIST_FREE(files);
    return LW_USAGE_ERROR;
}
