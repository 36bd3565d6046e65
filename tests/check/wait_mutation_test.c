/* Compiler output gets no finding; without any one of its waits that is needed, it gets one. */
#include <glob.h>

#include "base/bits.h"
#include "check/wait_replay.h"
#include "object/program.h"
#include "support/opencl_file.h"

#define KERNELS SOURCE_DIR "/tests/opencl/kernels/"

typedef struct tally {
    unsigned caught, missed, redundant;
} tally;

typedef struct victim {
    const char *source, *object;
    lw_program *program;
} victim;

static victim compile(const char *source, const char *options, unsigned wave_size) {
    victim v = {source,
                compile_opencl(source, format_text("-cl-kernel-arg-info %s", options), wave_size),
                NULL};
    lw_bytes bytes = read_bytes(v.object);
    lw_report *report = lw_report_create();
    assert_int_equal(
        lw_program_load(source, bytes.data, bytes.size, &(lw_load_options){0}, report, &v.program),
        LW_OK);
    lw_report_destroy(report);
    return v;
}

static const char *findings_of(lw_program *program) {
    lw_report *report = lw_report_create();
    lw_program_check(program, NULL, report);
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), false, &text);
    const char *kept = format_text("%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
    lw_report_destroy(report);
    return kept;
}

/* Runs the object with the section's bytes as they are now, and the source's `run:` line. */
static const char *run_mutant(const victim *v, const lw_section *code, const uint8_t *original) {
    lw_bytes file = read_bytes(v->object);
    uint8_t *in_file = memmem(file.data, file.size, original, code->bytes.size);
    const char *launch = strstr((const char *)read_bytes(v->source).data, "// run:");
    assert_true(in_file && launch);
    memcpy(in_file, code->bytes.data, code->bytes.size);
    launch += strlen("// run:");
    return run_command("set -f; lanewise run %s %.*s",
                       write_bytes("mutant.hsaco", file.data, file.size),
                       (int)strcspn(launch, "\n"), launch)
        .err;
}

static bool is_caught(const victim *v, judged_wait wait) {
    const uint32_t s_nop = 0xbf800000;
    lw_section *code =
        &v->program->sections.items[lw_program_section_near(v->program, wait.address)];
    lw_arena arena = {0};
    const uint8_t *original = lw_arena_copy(&arena, code->bytes.data, code->bytes.size);
    lw_store32(code->bytes.data + (wait.address - code->address), s_nop);
    bool caught = strstr(findings_of(v->program), "[missing-wait]");
    if (!caught && (wait.guards & GUARDS_BARRIER))
        caught = strstr(run_mutant(v, code, original), "[missing-wait]");
    memcpy(code->bytes.data, original, code->bytes.size);
    lw_arena_free(&arena);
    return caught;
}

static void mutate(const char *source, const char *options, unsigned wave_size, tally *counts) {
    victim v = compile(source, options, wave_size);
    assert_string_equal(findings_of(v.program), "");
    judged_waits waits = judge_waits(v.object);
    opencl_file file;
    open_opencl_file(&file, source, options, wave_size);
    replay_waits(file.session.device, &file.session.launches.items[0].launch, &waits);
    close_opencl_file(&file);
    for (size_t i = 0; i < waits.count; i++) {
        judged_wait wait = waits.items[i];
        bool caught = is_caught(&v, wait);
        const char *name = format_text("%s %s, wave%u: the wait at %llx", source, options,
                                       wave_size, (unsigned long long)wait.address);
        if (caught && !wait.guards)
            fail_msg("%s is redundant, but there is a finding without it", name);
        if (!caught && wait.guards)
            print_message("%s may guard a %s, but its loss is not caught\n", name,
                          wait.guards & GUARDS_REGISTER ? "register" : "barrier");
        ++*(caught ? &counts->caught : wait.guards ? &counts->missed : &counts->redundant);
    }
    LW_LIST_FREE(waits);
    lw_program_destroy(v.program);
}

static void deleted_waits_are_caught(void **state) {
    (void)state;
    glob_t kernels;
    assert_int_equal(glob(KERNELS "*.cl", 0, NULL, &kernels), 0);
    tally counts = {0};
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2)
        for (size_t i = 0; i < kernels.gl_pathc; i++)
            mutate(kernels.gl_pathv[i], "", wave_size, &counts);
    globfree(&kernels);
    mutate(KERNELS "collatz.cl", "-O0", 32, &counts);
    unsigned needed = counts.caught + counts.missed;
    print_message("%u of %u deleted waits caught; %u more shown to be redundant\n", counts.caught,
                  needed, counts.redundant);
    assert_true(needed > 300);
    assert_true(counts.caught * 100 >= needed * 99);
}

static void unoptimised_code_is_clean(void **state) {
    (void)state;
    static const char *const names[] = {"atomics", "branches", "calls", "halves", "scan"};
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
        for (size_t i = 0; i < LW_COUNT(names); i++) {
            victim v = compile(format_text(KERNELS "%s.cl", names[i]), "-O0", wave_size);
            assert_string_equal(findings_of(v.program), "");
            lw_program_destroy(v.program);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deleted_waits_are_caught),
        cmocka_unit_test(unoptimised_code_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
