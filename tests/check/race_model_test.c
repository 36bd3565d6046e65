/* Random kernels, judged by a naive model of happens-before that keeps sets of accesses. */
#include <stdio.h>

#include "check/one_run.h"

enum { KERNELS = 2500, MOST_STEPS = 24, MOST_WAVES = 4, MOST_GROUPS = 3, MEMORY = 2048 };

typedef enum action { LOAD, STORE, ADD, ADD_RETURNING, WAIT, BARRIER, END } action;

/* One wave does it; all reach a barrier. Lane l is at `start + l * stride`. */
typedef struct step {
    action action;
    unsigned group, wave;
    bool shared;
    unsigned start, stride, bytes;
    uint32_t lanes;
    unsigned line;
} step;

typedef struct kernel {
    unsigned groups, waves, count;
    bool has_sync; /* the screen need not understand it */
    step steps[MOST_STEPS];
} kernel;

/* Sets of steps. */
typedef struct knowledge {
    uint32_t started, ended;
} knowledge;

typedef struct model {
    const kernel *kernel;
    uint32_t done;
    knowledge waves[MOST_WAVES];
    knowledge released[2][MEMORY];
    uint32_t racing, overtaking;
    unsigned first; /* the first step in either set, or MOST_STEPS */
} model;

static bool chance(uint64_t *seed, unsigned one_in) {
    return random_below(seed, one_in) == 0;
}

static void choose_place(uint64_t *seed, step *s) {
    static const unsigned sizes[] = {1, 2, 4, 4, 8, 16};
    s->shared = chance(seed, 2);
    s->bytes = s->action >= ADD ? 4 : sizes[random_below(seed, LW_COUNT(sizes))];
    s->stride = s->bytes * random_below(seed, 3);
    s->start = chance(seed, 2) ? 128 * random_below(seed, 6) : s->bytes * random_below(seed, 40);
    uint64_t bits = random_next(seed);
    s->lanes = chance(seed, 2) ? UINT32_MAX : (uint32_t)(bits & bits >> 32) | 1;
    if (s->action == ADD_RETURNING || (s->action == ADD && chance(seed, 2)))
        *s =
            (step){s->action, s->group, s->wave, s->shared, chance(seed, 8) ? 0 : 2044, 0, 4, 1, 0};
}

static kernel random_kernel(uint64_t *seed) {
    static const action actions[] = {LOAD, LOAD, LOAD, STORE,   STORE,   STORE,
                                     ADD,  WAIT, WAIT, BARRIER, BARRIER, ADD_RETURNING};
    kernel k = {.groups = 1 + random_below(seed, MOST_GROUPS),
                .waves = 2 + random_below(seed, MOST_WAVES - 1),
                .count = 2 + random_below(seed, MOST_STEPS - 1),
                .has_sync = chance(seed, 2)};
    for (unsigned i = 0; i < k.count; i++) {
        step *s = &k.steps[i];
        s->action = chance(seed, 40) ? END : actions[random_below(seed, LW_COUNT(actions))];
        if (k.has_sync && chance(seed, 3))
            s->action = ADD_RETURNING;
        if (!k.has_sync && s->action == ADD_RETURNING)
            s->action = BARRIER;
        s->group = random_below(seed, k.groups);
        s->wave = random_below(seed, k.waves);
        choose_place(seed, s);
    }
    return k;
}

static void write_access(const step *s, unsigned index, lw_bytes *text) {
    static const char *const atomics[2][2] = {
        {"global_atomic_add_u32 v2, v4, s[4:5]", "global_atomic_add_u32 v3, v2, v4, s[4:5] glc"},
        {"ds_add_u32 v2, v4", "ds_add_rtn_u32 v3, v2, v4"}};
    unsigned bits = 8 * s->bytes;
    unsigned first = s->action == STORE ? 4 : 8 + 4 * index;
    const char *data = format_text("v[%u:%u]", first, first + (s->bytes - 1) / 4);
    if (s->action == LOAD)
        lw_bytes_printf(text, "%s_load_%c%u %s, v2%s\n", s->shared ? "ds" : "global",
                        bits < 32 ? 'u' : 'b', bits, data, s->shared ? "" : ", s[4:5]");
    else if (s->action == STORE)
        lw_bytes_printf(text, "%s_store_b%u v2, %s%s\n", s->shared ? "ds" : "global", bits, data,
                        s->shared ? "" : ", s[4:5]");
    else
        lw_bytes_printf(text, "%s\n", atomics[s->shared][s->action == ADD_RETURNING]);
}

static unsigned next_line(const lw_bytes *text) {
    unsigned line = 1;
    for (size_t i = 0; i < text->size; i++)
        line += text->data[i] == '\n';
    return line;
}

/* Every store has a value of its own. An atomic waits for shared memory before and for all after.
 */
static void write_kernel(kernel *k, bool waits_at_barriers, lw_bytes *text) {
    static const char wait[] = "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_waitcnt_vscnt null, 0\n";
    lw_bytes_printf(text,
                    ".target gfx1100\n.kernel k, out: u32*\n.shared tile, %u\n"
                    "s_load_b64 s[4:5], args, out\nv_readfirstlane_b32 s6, v0\n"
                    "v_and_b32 v1, 31, v0\ns_lshl_b32 s7, group_x, 10\ns_or_b32 s6, s6, s7\n%s",
                    MEMORY, wait);
    for (unsigned i = 0; i < k->count; i++) {
        step *s = &k->steps[i];
        if (s->action == BARRIER) {
            lw_bytes_printf(text, "%ss_barrier\n", waits_at_barriers ? wait : "");
            continue;
        }
        lw_bytes_printf(text, "s_cmp_eq_u32 s6, %u\ns_cbranch_scc0 after%u\n",
                        s->group << 10 | s->wave * 32, i);
        if (s->action < WAIT) {
            lw_bytes_printf(text,
                            "s_mov_b32 exec_lo, %u\nv_mul_u32_u24 v2, %u, v1\n"
                            "v_add_nc_u32 v2, %u, v2\n%s",
                            s->lanes, s->stride, s->start,
                            s->action >= ADD ? "s_waitcnt lgkmcnt(0)\n" : "");
            for (unsigned word = 0; word < 4; word++)
                lw_bytes_printf(text, "v_mov_b32 v%u, %u\n", 4 + word, 0x01010101 * (i + 1));
            s->line = next_line(text);
            write_access(s, i, text);
        }
        lw_bytes_printf(text, "%safter%u:\n",
                        s->action == END   ? "s_endpgm\n"
                        : s->action >= ADD ? wait
                                           : "",
                        i);
    }
    lw_bytes_puts(text, "s_endpgm\n");
}

static bool covers(const step *s, unsigned byte) {
    for (unsigned lane = 0; lane < 32; lane++)
        if (s->lanes >> lane & 1 && byte - (s->start + lane * s->stride) < s->bytes)
            return true;
    return false;
}

static bool conflict(const step *a, const step *b) {
    if (a->shared != b->shared || (a->group == b->group ? a->wave == b->wave : a->shared) ||
        (a->action == LOAD && b->action == LOAD) || (a->action >= ADD && b->action >= ADD))
        return false;
    for (unsigned lane = 0; lane < 32; lane++)
        for (unsigned i = 0; a->lanes >> lane & 1 && i < a->bytes; i++)
            if (covers(b, a->start + lane * a->stride + i))
                return true;
    return false;
}

static void learn(knowledge *to, knowledge from) {
    to->started |= from.started;
    to->ended |= from.ended;
}

static void finish_accesses(model *m, unsigned group, unsigned wave, bool only_shared) {
    for (unsigned i = 0; i < m->kernel->count; i++) {
        const step *s = &m->kernel->steps[i];
        if (m->done >> i & 1 && s->group == group && s->wave == wave && (s->shared || !only_shared))
            m->waves[wave].ended |= 1U << i;
    }
}

static void model_access(model *m, unsigned index) {
    const step *s = &m->kernel->steps[index];
    knowledge *own = &m->waves[s->wave];
    knowledge *released = m->released[s->shared];
    if (s->action >= ADD)
        finish_accesses(m, s->group, s->wave, true);
    for (unsigned i = 0; i < m->kernel->count; i++) {
        if (!((m->done & ~own->ended) >> i & 1) || !conflict(&m->kernel->steps[i], s))
            continue;
        *(own->started >> i & 1 ? &m->overtaking : &m->racing) |= 1U << index;
        m->first = m->first == MOST_STEPS ? index : m->first;
    }
    if (s->action == ADD_RETURNING)
        learn(own, released[s->start]);
    m->done |= 1U << index;
    own->started |= 1U << index;
    own->ended |= s->action >= ADD ? 1U << index : 0;
    for (unsigned byte = 0; s->action != LOAD && byte < MEMORY; byte += 4) {
        if (covers(s, byte) && s->action == STORE)
            released[byte] = (knowledge){0};
        else if (covers(s, byte))
            learn(&released[byte], *own);
    }
}

/* Waves run in turn from one barrier to the next, as they do on the emulator. */
static void model_group(model *m, unsigned group, bool waits_at_barriers) {
    const kernel *k = m->kernel;
    bool ended[MOST_WAVES] = {0};
    memset(m->waves, 0, sizeof m->waves);
    memset(m->released[true], 0, sizeof m->released[true]);
    for (unsigned from = 0, to = 0; from < k->count; from = ++to) {
        while (to < k->count && k->steps[to].action != BARRIER)
            to++;
        knowledge all = {0};
        for (unsigned wave = 0; wave < k->waves; wave++) {
            for (unsigned i = from; i < to && !ended[wave]; i++) {
                const step *s = &k->steps[i];
                if (s->group != group || s->wave != wave)
                    continue;
                if (s->action < WAIT)
                    model_access(m, i);
                if (s->action >= ADD)
                    finish_accesses(m, group, wave, false);
                ended[wave] = s->action == END;
            }
            if (waits_at_barriers)
                finish_accesses(m, group, wave, false);
            learn(&all, m->waves[wave]);
        }
        for (unsigned wave = 0; wave < k->waves; wave++)
            m->waves[wave] = all;
    }
}

/* Past the first mistake the checker may keep quiet about its echoes, but it may invent nothing. */
static const char *judge_findings(const model *m, const lw_report *report) {
    uint32_t found = 0;
    for (size_t i = 0; i < lw_report_count(report); i++) {
        const lw_finding *finding = lw_report_finding(report, i);
        unsigned index = 0;
        while (index < MOST_STEPS && m->kernel->steps[index].line != finding->place.line)
            index++;
        if (!((strcmp(finding->id, "race") == 0 ? m->racing : m->overtaking) >> index & 1))
            return format_text("line %u: %s", finding->place.line, finding->message);
        found |= 1U << index;
    }
    if (m->first < MOST_STEPS && !(found >> m->first & 1))
        return format_text("nothing was found at line %u", m->kernel->steps[m->first].line);
    return NULL;
}

static const char *judge_runs(const model *m, const lw_bytes *text, bool screen_is_exact) {
    static const char *const allowed[] = {"uninitialized"};
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    lw_argument out = {.kind = LW_ARGUMENT_BUFFER};
    lw_launch launch = {.groups = {m->kernel->groups},
                        .threads = {32 * m->kernel->waves},
                        .arguments = &out,
                        .argument_count = 1,
                        .allowed = allowed,
                        .allowed_count = 1};
    assert_int_equal(
        lw_assemble("k.s", lw_bytes_text(text), text->size, NULL, report, &launch.program), LW_OK);
    launch.kernel = lw_program_kernel(launch.program, 0);
    assert_int_equal(lw_device_open(NULL, report, &device), LW_OK);
    assert_int_equal(lw_buffer_create(device, "out", MEMORY, report, &out.buffer), LW_OK);

    lw_report_clear(report);
    run_precisely(device, &launch, report);
    const char *fault = judge_findings(m, report);
    bool passed = passes_screen(device, &launch, 1);
    if (passed && m->first < MOST_STEPS)
        fault = "the screen passed a race";
    if (!passed && m->first == MOST_STEPS && screen_is_exact)
        fault = "the screen suspected a correct kernel";
    lw_device_close(device);
    lw_program_destroy(launch.program);
    lw_report_destroy(report);
    return fault;
}

static void both_runs_agree_with_the_model(void **state) {
    (void)state;
    unsigned clean = 0, racing = 0, overtaking = 0;
    for (uint64_t i = 0, seed = 4; i < KERNELS; i++) {
        kernel k = random_kernel(&seed);
        bool waits_at_barriers = chance(&seed, 2);
        lw_bytes text = {0};
        write_kernel(&k, waits_at_barriers, &text);
        model m = {.kernel = &k, .first = MOST_STEPS};
        for (unsigned group = 0; group < k.groups; group++)
            model_group(&m, group, waits_at_barriers);
        const char *fault = judge_runs(&m, &text, waits_at_barriers && !k.has_sync);
        if (fault) {
            fputs(lw_bytes_text(&text), stderr);
            fail_msg("%s, with %u groups of %u waves", fault, k.groups, k.waves);
        }
        clean += m.first == MOST_STEPS;
        racing += m.racing != 0;
        overtaking += m.overtaking != 0;
        lw_bytes_free(&text);
    }
    print_message("%u clean, %u with a race, %u with a missing wait\n", clean, racing, overtaking);
    assert_true(clean > KERNELS / 5 && racing > KERNELS / 5 && overtaking > KERNELS / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_runs_agree_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
