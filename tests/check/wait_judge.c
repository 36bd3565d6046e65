#include "check/wait_judge.h"

#include "base/span.h"

enum { NO_WAIT = 64, VGPRS = 128, REGISTERS = VGPRS + 256 };

typedef struct line {
    uint64_t address, function, target;
    const char *text;
    bool starts_kernel, starts_function, is_wait, in_order;
    unsigned counters, waits[COUNTERS], guards;
    /* Each has a bit for either half of the register. */
    uint8_t loaded[REGISTERS], named[REGISTERS];
} line;

typedef struct listing {
    LW_LIST(line) lines;
    unsigned *seen[2], searches; /* for each line and count, the search that came there last */
} listing;

static bool starts(const line *l, const char *prefix) {
    return strncmp(l->text, prefix, strlen(prefix)) == 0;
}

static bool mnemonic_has(const line *l, const char *part) {
    const char *found = strstr(l->text, part);
    return found && (size_t)(found - l->text) < strcspn(l->text, " ");
}

static void mark_register(const char *word, uint8_t halves, uint8_t *marks) {
    enum { VCC = 106 };
    if (!strncmp(word, "vcc", 3))
        marks[VCC] = marks[VCC + 1] = halves;
    const char *digits = word + 1 + (word[1] == '[');
    if ((*word != 's' && *word != 'v') || !lw_is_digit(*digits))
        return;
    char *end = NULL;
    unsigned long first = strtoul(digits, &end, 10);
    unsigned long last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
    if (*end == '.')
        halves = end[1] == 'l' ? 1 : 2;
    for (; first <= last; first++)
        marks[first + (*word == 'v' ? VGPRS : 0)] |= halves;
}

static void parse_operands(line *l) {
    bool loads = l->counters && (mnemonic_has(l, "load") || mnemonic_has(l, "_rtn") ||
                                 mnemonic_has(l, "permute") || mnemonic_has(l, "swizzle") ||
                                 (mnemonic_has(l, "atomic") && strstr(l->text, " glc")));
    if (!loads && (l->counters & 1 << VM))
        l->counters ^= 1 << VM | 1 << VS;
    for (const char *at = l->text; (at = strpbrk(at, " -|(")) && at[1];) {
        uint8_t halves = !loads || !mnemonic_has(l, "d16") ? 3 : mnemonic_has(l, "_hi") ? 2 : 1;
        mark_register(++at, halves, loads ? l->loaded : l->named);
        loads = false;
    }
    if (mnemonic_has(l, "vcc") || mnemonic_has(l, "div_fmas") || strstr(l->text, "dual_cndmask"))
        mark_register("vcc", 3, l->named);
}

static unsigned count_after(const line *l, const char *name) {
    const char *found = l->is_wait ? strstr(l->text, name) : NULL;
    return found ? (unsigned)strtoul(found + strlen(name), NULL, 0) : NO_WAIT;
}

static void parse_instruction(line *l) {
    l->is_wait = starts(l, "s_waitcnt ") || starts(l, "s_waitcnt_vscnt");
    l->waits[VM] = count_after(l, "vmcnt(");
    l->waits[VS] = count_after(l, "vscnt null, ");
    l->waits[LGKM] = count_after(l, "lgkmcnt(");
    l->in_order = !starts(l, "s_");
    if (starts(l, "global_") || starts(l, "scratch_") || starts(l, "flat_"))
        l->counters = 1 << VM;
    if (starts(l, "ds_") || starts(l, "s_load") || starts(l, "flat_"))
        l->counters |= 1 << LGKM;
    if (starts(l, "s_branch") || starts(l, "s_cbranch"))
        l->target = l->address + 4 + (uint64_t)(4 * (int16_t)strtol(strchr(l->text, ' '), NULL, 0));
    parse_operands(l);
}

static void parse_listing(const char *text, listing *code) {
    const char *symbols = text, *label = NULL;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        const char *comment = memmem(text, (size_t)(end - text), "// ", 3);
        if (*text == '\t' && comment) {
            line l = {.address = strtoull(comment + 3, NULL, 16),
                      .text = format_text("%.*s", (int)(comment - text - 1), text + 1),
                      .starts_function = label};
            l.starts_kernel =
                label &&
                strstr(symbols, format_text(" %.*s.kd", (int)strcspn(label + 1, ">"), label + 1));
            parse_instruction(&l);
            LW_PUSH(code->lines, l);
        }
        label = memchr(text, '<', (size_t)(end - text));
        label = label && end[-1] == ':' ? label : NULL;
    }
}

/* A call's target is made from s_getpc_b64 and the last addition to the call's register. */
static uint64_t call_target(const line *call) {
    unsigned long reg = strtoul(strrchr(call->text, '[') + 1, NULL, 10);
    const line *addition = call, *getpc = NULL;
    for (const char *start = format_text("s_add_u32 s%lu,", reg); !starts(addition, start);
         addition--)
        assert_false(addition->starts_function);
    for (getpc = addition; !starts(getpc, "s_getpc"); getpc--)
        assert_false(getpc->starts_function);
    return (uint32_t)(getpc->address + 4 + strtoull(strrchr(addition->text, ',') + 1, NULL, 0));
}

static bool is_called(const listing *code, uint64_t function) {
    for (size_t i = 0; i < code->lines.count; i++)
        if (starts(&code->lines.items[i], "s_swappc") && code->lines.items[i].target == function)
            return true;
    return false;
}

/* clang leaves a copy of each kernel as a function, which only unoptimised code calls. */
static void link_functions(listing *code) {
    for (line *l = code->lines.items; l < code->lines.items + code->lines.count; l++) {
        l->function = l->starts_function ? l->address : l[-1].function;
        if (starts(l, "s_swappc"))
            l->target = call_target(l);
    }
    listing used = {0};
    bool keeping = false;
    for (const line *l = code->lines.items; l < code->lines.items + code->lines.count; l++) {
        if (l->starts_function)
            keeping = l->starts_kernel || is_called(code, l->address);
        if (keeping)
            LW_PUSH(used.lines, *l);
    }
    LW_LIST_FREE(code->lines);
    *code = used;
}

/* A function may return to any of its callers: paths that do not exist can make a redundant wait
 * seem needed, but never the reverse. */
static bool leads_to(const listing *code, const line *from, size_t index) {
    const line *to = &code->lines.items[index];
    if (starts(from, "s_setpc"))
        return index && starts(to - 1, "s_swappc") && to[-1].target == from->function;
    return to->address == from->target;
}

/* An access on one of its counters, with how many that complete after it have been issued. */
typedef struct place {
    size_t index;
    unsigned later;
} place;

typedef LW_LIST(place) places;

static void step(const listing *code, const line *access, unsigned counter, place at,
                 places *to_do) {
    const line *l = &code->lines.items[at.index];
    bool jumps = starts(l, "s_swappc") || starts(l, "s_setpc") || starts(l, "s_branch");
    if (l->in_order && access->in_order && (l->counters >> counter & 1) && at.later < NO_WAIT - 1)
        at.later++;
    if (!jumps && !starts(l, "s_endpgm") && at.index + 1 < code->lines.count)
        LW_PUSH(*to_do, (place){at.index + 1, at.later});
    for (size_t i = 0; (jumps || l->target) && i < code->lines.count; i++)
        if (leads_to(code, l, i))
            LW_PUSH(*to_do, (place){i, at.later});
}

static unsigned endangers(const line *l, const line *access) {
    if (starts(l, "s_barrier"))
        return access->in_order && !starts(access, "scratch_") ? GUARDS_BARRIER : 0;
    bool lands_later =
        l->in_order && access->in_order && l->counters == access->counters && !starts(l, "flat_");
    for (unsigned r = 0; r < REGISTERS; r++)
        if (access->loaded[r] & (l->named[r] | (lands_later ? 0 : l->loaded[r])))
            return GUARDS_REGISTER;
    return 0;
}

/* Goes on from `start` until waits complete the access, and searches again from each of those as
 * though it were `deleted`. */
static void search(listing *code, const line *access, unsigned counter, place start,
                   line *deleted) {
    unsigned this_search = ++code->searches;
    places to_do = {0};
    step(code, access, counter, start, &to_do);
    if (!deleted) /* an access does not come after itself */
        for (size_t i = 0; i < to_do.count; i++)
            to_do.items[i].later = 0;
    while (to_do.count) {
        place at = to_do.items[--to_do.count];
        line *l = &code->lines.items[at.index];
        unsigned *seen = &code->seen[deleted != NULL][at.index * NO_WAIT + at.later];
        if (*seen == this_search)
            continue;
        *seen = this_search;
        if (l != deleted && l->waits[counter] <= at.later) {
            if (!deleted && !(l->guards & GUARDS_REGISTER))
                search(code, access, counter, at, l);
            continue;
        }
        if (deleted)
            deleted->guards |= endangers(l, access);
        if (deleted && (deleted->guards & GUARDS_REGISTER))
            break;
        step(code, access, counter, at, &to_do);
    }
    LW_LIST_FREE(to_do);
}

static judged_wait describe_wait(const line *l) {
    judged_wait wait = {.address = l->address, .guards = l->guards};
    for (unsigned counter = 0; counter < COUNTERS; counter++) {
        wait.empties |= l->waits[counter] ? 0 : 1U << counter;
        wait.partial |= l->waits[counter] && l->waits[counter] != NO_WAIT;
    }
    return wait;
}

judged_waits judge_waits(const char *object_path) {
    listing code = {0};
    parse_listing(run_ok("llvm-objdump-22 -t -d --mattr=+real-true16 '%s'", object_path).out,
                  &code);
    link_functions(&code);
    for (unsigned i = 0; i < 2; i++)
        code.seen[i] = lw_allocate(code.lines.count * NO_WAIT + 1, sizeof(unsigned));
    for (size_t i = 0; i < code.lines.count; i++)
        for (unsigned counter = 0; counter < COUNTERS; counter++)
            if (code.lines.items[i].counters >> counter & 1)
                search(&code, &code.lines.items[i], counter, (place){i, 0}, NULL);
    judged_waits waits = {0};
    for (size_t i = 0; i < code.lines.count; i++)
        if (code.lines.items[i].is_wait)
            LW_PUSH(waits, describe_wait(&code.lines.items[i]));
    free(code.seen[0]);
    free(code.seen[1]);
    LW_LIST_FREE(code.lines);
    return waits;
}
