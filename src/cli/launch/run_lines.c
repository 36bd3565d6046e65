/* Launch options in comments: `; run: ...` and `; expect: ...`. */
#include "base/report.h"
#include "base/text.h"
#include "cli/launch/plan.h"

typedef LW_LIST(char *) word_list;

typedef struct line_reader {
    lw_arena *arena;
    lw_report *report;
    cli_plan *plan;
    lw_place place;
} line_reader;

/* Leaves what follows the colon in `line`. Empty if the line is not such a comment. */
static lw_span scan_keyword(lw_span *line) {
    lw_span none = {line->start, line->start};
    char marker = lw_scan_peek(line);
    if (marker != ';' && !lw_span_starts_with(*line, "//"))
        return none;
    while (lw_scan_char(line, marker))
        continue;
    lw_span keyword = lw_scan_name(line);
    return lw_scan_char(line, ':') ? keyword : none;
}

/* As in a shell, but a list may have a blank after each comma. False if a quote stays open. */
static bool scan_word(lw_span *text, lw_bytes *word) {
    char quote = 0, last = 0;
    for (; text->start < text->end; text->start++) {
        char next = *text->start;
        if (!quote && lw_is_space(next) && last != ',')
            break;
        if (quote ? next == quote : next == '"' || next == '\'')
            quote = (char)(quote ? 0 : next);
        else
            lw_bytes_putc(word, next);
        if (!lw_is_space(next))
            last = next;
    }
    return !quote;
}

static lw_status split_words(const line_reader *reader, lw_span text, bool expectations,
                             word_list *words) {
    bool closed = true;
    lw_bytes word = {0};
    while (closed && lw_scan_peek(&text) && *text.start != ';' &&
           !lw_span_starts_with(text, "//")) {
        lw_bytes_truncate(&word, 0);
        closed = scan_word(&text, &word);
        bool follows_option =
            words->count && LW_LAST(*words)[0] == '-' && !strchr(LW_LAST(*words), '=');
        if (expectations && lw_bytes_text(&word)[0] != '-' && !follows_option)
            LW_PUSH(*words, "--expect");
        LW_PUSH(*words, lw_arena_string(reader->arena, lw_bytes_text(&word)));
    }
    lw_bytes_free(&word);
    LW_PUSH(*words, NULL);
    if (!closed)
        return lw_report_fail(reader->report, LW_USAGE_ERROR, NULL, "a quote is not closed");
    if (expectations && words->count == 1)
        return lw_report_fail(reader->report, LW_USAGE_ERROR, NULL, "`expect:` needs NAME=SPEC");
    return LW_OK;
}

static void place_items(cli_items *items, const lw_place *line) {
    for (cli_item *item = items->items; item && item < items->items + items->count; item++) {
        if (item->place.file)
            continue;
        item->place = *line;
        const char *found = strstr(line->text, item->text);
        if (found) {
            item->place.column = (uint32_t)(found - line->text) + 1;
            item->place.length = (uint32_t)strlen(item->text);
        }
    }
}

static void place_launch(cli_launch_options *launch, const lw_place *line) {
    if (!launch->place.file)
        launch->place = *line;
    place_items(&launch->arguments, line);
    place_items(&launch->saves, line);
    place_items(&launch->expectations, line);
}

static lw_status parse_options(const line_reader *reader, lw_span text, bool expectations) {
    cli_plan *plan = reader->plan;
    if (!expectations && plan->next.place.file)
        cli_plan_end_launch(plan);
    size_t first = plan->launches.count;
    cli_syntax syntax = {.command = "run"};
    cli_plan_add_options(plan, &syntax);
    word_list words = {0};
    lw_status status = split_words(reader, text, expectations, &words);
    if (status == LW_OK)
        status = cli_parse(&syntax, words.items, reader->report, NULL);
    LW_LIST_FREE(words);
    for (size_t i = first; i < plan->launches.count; i++)
        place_launch(&plan->launches.items[i], &reader->place);
    place_launch(&plan->next, &reader->place);
    return cli_blame(status, &reader->place, reader->report);
}

static lw_status read_lines(const char *name, lw_span rest, lw_arena *arena, lw_report *report,
                            cli_plan *plan) {
    line_reader reader = {arena, report, plan, {.file = name}};
    if (lw_span_starts_with(rest, "\xef\xbb\xbf"))
        rest.start += 3;
    bool seen_run = false;
    while (!lw_span_empty(rest)) {
        lw_span line = cli_take_line(&rest), options = line;
        reader.place.line++;
        lw_span keyword = scan_keyword(&options);
        bool is_run = lw_span_is(keyword, "run");
        if (!is_run && !lw_span_is(keyword, "expect"))
            continue;
        reader.place.text = lw_arena_text(arena, line.start, lw_span_length(line));
        reader.place.column = (uint32_t)(keyword.start - line.start) + 1;
        reader.place.length = (uint32_t)lw_span_length(keyword);
        if (is_run && !seen_run && plan->next.place.file) {
            lw_report_add(report, LW_ERROR, NULL, &plan->next.place,
                          "an `expect:` line belongs below its `run:` line");
            return LW_USAGE_ERROR;
        }
        seen_run |= is_run;
        if (parse_options(&reader, options, !is_run) != LW_OK)
            return LW_USAGE_ERROR;
    }
    if (plan->next.place.file)
        cli_plan_end_launch(plan);
    return LW_OK;
}

lw_status cli_read_run_lines(const cli_input *input, lw_arena *arena, lw_report *report,
                             cli_plan *plan) {
    const char *bytes = lw_bytes_text(&input->bytes);
    lw_bytes converted = {0};
    lw_span text = lw_plain_text((lw_span){bytes, bytes + input->bytes.size}, &converted);
    lw_status status = read_lines(input->name, text, arena, report, plan);
    lw_bytes_free(&converted);
    return status;
}
