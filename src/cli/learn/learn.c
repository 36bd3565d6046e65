#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/suggest.h"
#include "cli/learn/learner.h"

bool cli_offers(const cli_learner *learner, const lw_puzzle *puzzle) {
    const char *target =
        learner->target ? learner->target : lw_course_puzzle(learner->course, 0)->target;
    return strcmp(puzzle->target, target) == 0;
}

lw_status cli_find_puzzle(cli_learner *learner, const char *name, const lw_puzzle **puzzle) {
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    name = lw_arena_text(&learner->arena, name, strcspn(name, "."));
    return lw_course_find(learner->course, name, learner->target, learner->report, puzzle);
}

cli_short_text cli_puzzle_words(const cli_learner *learner, const lw_puzzle *puzzle) {
    bool usual = strcmp(puzzle->target, lw_course_puzzle(learner->course, 0)->target) == 0;
    cli_short_text words;
    snprintf(words.text, sizeof words.text, "%s%s%s", puzzle->name, usual ? "" : " --target ",
             usual ? "" : puzzle->target);
    return words;
}

static int chapter_number(const char *path) {
    return (int)strtol(path, NULL, 10);
}

void cli_print_next_step(const cli_learner *learner) {
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(learner->course, i)); i++) {
        if (cli_offers(learner, puzzle) && !cli_progress_get(&learner->progress, puzzle).best) {
            printf("Next: `lanewise learn start %s`, which goes with `lanewise learn read %d`.\n",
                   cli_puzzle_words(learner, puzzle).text, chapter_number(puzzle->chapter));
            return;
        }
    }
    puts("Every puzzle is solved.");
}

static void list_as_json(const cli_learner *learner) {
    json_t *list = json_array();
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(learner->course, i)); i++) {
        cli_record record = cli_progress_get(&learner->progress, puzzle);
        if (!learner->target || cli_offers(learner, puzzle))
            json_array_append_new(
                list, json_pack("{ss ss ss ss sb so}", "name", puzzle->name, "target",
                                puzzle->target, "title", puzzle->title, "chapter", puzzle->chapter,
                                "solved", record.best != 0, "best",
                                record.best ? json_integer((json_int_t)record.best) : json_null()));
    }
    json_dumpf(list, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(list);
}

static lw_status list(cli_learner *learner, const char *unused) {
    (void)unused;
    if (learner->json) {
        list_as_json(learner);
        return LW_OK;
    }
    puts("chapter  puzzle");
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(learner->course, i)); i++) {
        if (!cli_offers(learner, puzzle))
            continue;
        cli_record record = cli_progress_get(&learner->progress, puzzle);
        printf("%7d  %-12s %-*s", chapter_number(puzzle->chapter), puzzle->name,
               record.best ? 32 : 0, puzzle->title);
        if (record.best)
            printf(" solved in %" PRIu64 ", par %" PRIu64, record.best, record.par);
        putchar('\n');
    }
    putchar('\n');
    cli_print_next_step(learner);
    return LW_OK;
}

/* Only this call's own new file is ever written or removed. Returns 0 or an errno. */
static int create_file(const char *path, const char *text) {
    FILE *stream = fopen(path, "wx");
    if (!stream)
        return errno;
    int error = fputs(text, stream) < 0 ? errno : 0;
    if (fclose(stream) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    return error;
}

static lw_status start(cli_learner *learner, const char *name) {
    const lw_puzzle *puzzle;
    lw_status status = cli_find_puzzle(learner, name, &puzzle);
    if (status != LW_OK)
        return status;
    const char *path = lw_arena_printf(&learner->arena, "%s.s", puzzle->name);
    int error = create_file(path, puzzle->starter);
    if (error == EEXIST) {
        lw_report_fail(learner->report, LW_USAGE_ERROR, NULL,
                       "`%s` is already here, and stays as it is", path);
        cli_fix(learner->report,
                "go on with `lanewise learn check %s`, or move the file away to start again", path);
        return LW_USAGE_ERROR;
    }
    if (error)
        return lw_report_fail(learner->report, LW_USAGE_ERROR, NULL, "cannot write `%s`: %s", path,
                              strerror(error));
    printf("%s\n\n%s\nWrote %s. Edit it, then type `lanewise learn check %s`.\n"
           "`lanewise learn read %d` teaches what it needs.\n",
           puzzle->title, puzzle->task, path, path, chapter_number(puzzle->chapter));
    return LW_OK;
}

static lw_status hint(cli_learner *learner, const char *name) {
    const lw_puzzle *puzzle;
    lw_status status = cli_find_puzzle(learner, name, &puzzle);
    if (status != LW_OK)
        return status;
    cli_record record = cli_progress_get(&learner->progress, puzzle);
    record.hints = learner->all ? puzzle->hint_count : LW_MIN(record.hints + 1, puzzle->hint_count);
    cli_progress_save(&learner->progress, puzzle, record, learner->report);
    for (size_t i = 0; i < record.hints; i++)
        printf("Hint %zu of %zu: %s\n\n", i + 1, puzzle->hint_count, puzzle->hints[i]);
    if (record.hints < puzzle->hint_count)
        puts("Ask again for the next one.");
    else
        printf("`lanewise learn solution %s` prints an answer.\n",
               cli_puzzle_words(learner, puzzle).text);
    return LW_OK;
}

static lw_status solution(cli_learner *learner, const char *name) {
    const lw_puzzle *puzzle;
    lw_status status = cli_find_puzzle(learner, name, &puzzle);
    if (status == LW_OK)
        fputs(puzzle->solution, stdout);
    return status;
}

/* A page goes by its number, its file's name, or that name without the number and the ending. */
static bool names_page(const char *name, const char *path) {
    uint64_t number = 0;
    if (strchr(path, '/'))
        return false;
    if (cli_parse_unsigned(lw_span_of(name), &number))
        return number && number == (uint64_t)chapter_number(path);
    const char *words = path + strspn(path, "0123456789-");
    return strcmp(name, path) == 0 ||
           lw_span_is((lw_span){words, words + strcspn(words, ".")}, name);
}

static lw_status read_page(cli_learner *learner, const char *name) {
    for (const lw_course_file *file = lw_course_files(); file->path; file++) {
        if (names_page(name ? name : "README", file->path)) {
            fputs(file->text, stdout);
            return LW_OK;
        }
    }
    lw_report_fail(learner->report, LW_USAGE_ERROR, NULL, "the book has no page `%s`", name);
    cli_fix(learner->report, "`lanewise learn read` lists them");
    return LW_USAGE_ERROR;
}

static const struct action {
    const char *name, *operand;
    lw_status (*run)(cli_learner *learner, const char *operand);
} actions[] = {
    {"list", NULL, list},
    {"read", "[CHAPTER]", read_page},
    {"start", "NAME", start},
    {"check", "FILE", cli_learn_check},
    {"watch", "[FILE]", cli_learn_watch},
    {"hint", "NAME", hint},
    {"solution", "NAME", solution},
};

static const char summary[] = "Takes the course: GPUs for the assembly programmer.\n\n"
                              "  list             the puzzles, and which are solved\n"
                              "  read [CHAPTER]   print a chapter of the book, or its contents\n"
                              "  start NAME       write a puzzle's starter to NAME.s\n"
                              "  check FILE       grade an answer\n"
                              "  watch [FILE]     grade answers whenever they are saved\n"
                              "  hint NAME        show one more hint\n"
                              "  solution NAME    print an answer";

static const cli_option options[] = {
    {"--json", NULL, NULL, cli_set_flag, offsetof(cli_learner, json), "list: print JSON"},
    {"--all", NULL, NULL, cli_set_flag, offsetof(cli_learner, all), "hint: show them all"},
    {"--seed", NULL, "N", cli_set_number, offsetof(cli_learner, seed),
     "check: draw the same random inputs each time"},
    {"--target", NULL, "T", cli_set_text, offsetof(cli_learner, target), "the GPU to learn"},
    {0},
};

static lw_status find_action(const char *name, lw_report *report, const struct action **action) {
    lw_suggestion suggestion = lw_suggest(lw_span_of(name));
    for (*action = actions; *action < actions + LW_COUNT(actions); ++*action) {
        if (strcmp(name, (*action)->name) == 0)
            return LW_OK;
        lw_suggest_offer(&suggestion, (*action)->name);
    }
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "unknown command `learn %s`", name);
    if (suggestion.best)
        cli_fix(report, "did you mean `%s`?", suggestion.best);
    else
        cli_fix(report, "`lanewise learn --help` lists the commands");
    return LW_USAGE_ERROR;
}

static lw_status check_options(const cli_learner *learner, const struct action *action) {
    if ((learner->json && action->run != list) || (learner->all && action->run != hint))
        return lw_report_fail(learner->report, LW_USAGE_ERROR, NULL,
                              "`learn %s` does not take `%s`", action->name,
                              learner->json && action->run != list ? "--json" : "--all");
    const lw_puzzle *puzzle;
    for (size_t i = 0; (puzzle = lw_course_puzzle(learner->course, i)); i++)
        if (cli_offers(learner, puzzle))
            return LW_OK;
    return lw_report_fail(learner->report, LW_UNSUPPORTED, NULL,
                          "the course has no puzzles for `%s`", learner->target);
}

lw_status cli_learn(char *const *words, lw_report *report) {
    const struct action *action = actions;
    bool named = words[0] && words[0][0] != '-';
    if (named && find_action(words[0], report, &action) != LW_OK)
        return LW_USAGE_ERROR;
    cli_learner learner = {.report = report};
    const cli_syntax syntax = {
        .command = named ? lw_arena_printf(&learner.arena, "learn %s", action->name) : "learn",
        .operand = action->operand,
        .summary = summary,
        .epilogue = "Progress is kept in " CLI_LEARN_FOLDER "/, in the current folder.",
        .sets = {{options, &learner}},
    };
    const char *operand = NULL;
    lw_status status = cli_parse(&syntax, words + named, report, &operand);
    if (status == LW_OK)
        status = lw_course_open(lw_course_files(), report, &learner.course);
    if (status == LW_OK)
        status = check_options(&learner, action);
    if (status == LW_OK) {
        learner.progress = cli_progress_load(report);
        status = action->run(&learner, operand);
    }
    cli_progress_free(&learner.progress);
    lw_course_close(learner.course);
    lw_arena_free(&learner.arena);
    return status;
}
