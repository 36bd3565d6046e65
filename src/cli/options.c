#include "cli/options.h"

#include <ctype.h>

#include "base/report.h"
#include "base/suggest.h"
#include "cli/output.h"

enum { HELP_COLUMN = 26 };

static unsigned digit_value(char digit) {
    if (lw_is_digit(digit))
        return (unsigned)(digit - '0');
    int letter = tolower((unsigned char)digit);
    return letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a' + 10) : 16;
}

bool cli_parse_unsigned(lw_span text, uint64_t *value) {
    unsigned base = 10;
    if (lw_span_length(text) > 2 && text.start[0] == '0' && strchr("xXbB", text.start[1])) {
        base = tolower((unsigned char)text.start[1]) == 'x' ? 16 : 2;
        text.start += 2;
    }
    *value = 0;
    for (const char *at = text.start; at < text.end; at++)
        if (digit_value(*at) >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit_value(*at), value))
            return false;
    return !lw_span_empty(text);
}

bool cli_parse_integer(lw_span text, uint64_t *value) {
    bool negative = lw_scan_char(&text, '-');
    if (!negative)
        lw_scan_char(&text, '+');
    if (!cli_parse_unsigned(text, value) || (negative && *value > UINT64_C(1) << 63))
        return false;
    if (negative)
        *value = -*value;
    return true;
}

const char *cli_set_flag(void *field, const char *text) {
    (void)text;
    *(bool *)field = true;
    return NULL;
}

const char *cli_set_text(void *field, const char *text) {
    *(const char **)field = text;
    return *text ? NULL : "a value";
}

const char *cli_add_text(void *field, const char *text) {
    cli_texts *texts = field;
    LW_PUSH(*texts, text);
    return *text ? NULL : "a value";
}

const char *cli_set_number(void *field, const char *text) {
    return cli_parse_unsigned(lw_span_of(text), field) ? NULL : "a whole number";
}

static void print_option(const cli_option *option) {
    int width = printf("  %s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                       option->name, option->value ? option->value : "");
    printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
}

static _Noreturn void exit_with_help(const cli_syntax *syntax, lw_report *report) {
    printf("usage: lanewise %s [OPTION...]%s%s\n\n%s\n\n", syntax->command,
           syntax->operand ? " " : "", syntax->operand ? syntax->operand : "", syntax->summary);
    for (size_t i = 0; i < LW_COUNT(syntax->sets); i++)
        for (const cli_option *option = syntax->sets[i].options; option && option->name; option++)
            print_option(option);
    print_option(&(cli_option){.name = "--help", .alias = "-h", .help = "print this help"});
    if (syntax->epilogue)
        printf("\n%s\n", syntax->epilogue);
    exit((int)cli_finish(LW_OK, report));
}

typedef struct option_match {
    const cli_option *option;
    void *field;
    const char *value; /* if the same word holds it */
} option_match;

static bool match_spelling(const char *word, const char *spelling, bool takes_value,
                           const char **value) {
    if (!spelling || !lw_span_starts_with(lw_span_of(word), spelling))
        return false;
    const char *rest = word + strlen(spelling);
    bool joined = takes_value && strlen(spelling) == 2;
    if (*rest && *rest != '=' && !joined)
        return false;
    *value = *rest ? rest + (*rest == '=') : NULL;
    return true;
}

static option_match find_option(const cli_syntax *syntax, const char *word,
                                lw_suggestion *suggestion) {
    for (size_t i = 0; i < LW_COUNT(syntax->sets); i++) {
        const cli_option_set *set = &syntax->sets[i];
        for (const cli_option *option = set->options; option && option->name; option++) {
            const char *value = NULL;
            if (match_spelling(word, option->name, option->value, &value) ||
                match_spelling(word, option->alias, option->value, &value))
                return (option_match){option, (char *)set->settings + option->offset, value};
            lw_suggest_offer(suggestion, option->name);
        }
    }
    return (option_match){0};
}

/* Moves `cursor` on to the last word that the option used. */
static lw_status parse_option(const cli_syntax *syntax, char *const **cursor, lw_report *report) {
    const char *word = **cursor;
    lw_suggestion suggestion = lw_suggest((lw_span){word, strchrnul(word, '=')});
    option_match match = find_option(syntax, word, &suggestion);
    const cli_option *option = match.option;
    if (!option) {
        lw_report_fail(report, LW_USAGE_ERROR, NULL, "unknown option `%.*s`",
                       LW_SPAN_ARGS(suggestion.typed));
        if (suggestion.best)
            cli_fix(report, "did you mean `%s`?", suggestion.best);
        else
            cli_fix(report, "`lanewise %s --help` lists the options", syntax->command);
        return LW_USAGE_ERROR;
    }
    if (!option->value && match.value)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` takes no value", option->name);
    if (option->value && !match.value) {
        if (!(*cursor)[1])
            return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` needs a value: %s %s", word,
                                  word, option->value);
        match.value = *++*cursor;
    }
    const char *wanted = option->set(match.field, match.value);
    if (wanted)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` needs %s, not `%s`", option->name,
                              wanted, match.value ? match.value : "");
    return LW_OK;
}

lw_status cli_parse(const cli_syntax *syntax, char *const *words, lw_report *report,
                    const char **operand) {
    const char *found = NULL;
    bool options_ended = false;
    for (; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-' || !word[1]) {
            if (found || !syntax->operand)
                return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                                      "unexpected `%s`: `%s` takes %s%s", word, syntax->command,
                                      found ? "one " : "only options here",
                                      found ? syntax->operand : "");
            found = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (syntax->summary && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)) {
            exit_with_help(syntax, report);
        } else if (parse_option(syntax, &words, report) != LW_OK) {
            return LW_USAGE_ERROR;
        }
    }
    if (!found && syntax->operand && syntax->operand[0] != '[') {
        lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` needs a %s", syntax->command,
                       syntax->operand);
        cli_fix(report, "`lanewise %s --help` says more", syntax->command);
        return LW_USAGE_ERROR;
    }
    if (operand)
        *operand = found;
    return LW_OK;
}
