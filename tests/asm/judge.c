#include "asm/judge.h"

#include "asm/digest.h"

void assert_same_objects(const char *ours, const char *theirs, bool debug_sections) {
    lw_bytes digests[2] = {0};
    digest_object(scratch_path(ours), debug_sections, &digests[0]);
    digest_object(scratch_path(theirs), debug_sections, &digests[1]);
    write_text("ours.txt", lw_bytes_text(&digests[0]));
    write_text("theirs.txt", lw_bytes_text(&digests[1]));
    bool same = strcmp(lw_bytes_text(&digests[0]), lw_bytes_text(&digests[1])) == 0;
    lw_bytes_free(&digests[0]);
    lw_bytes_free(&digests[1]);
    if (!same)
        fail_msg("< lanewise, > llvm-mc\n%s",
                 run_command("diff ours.txt theirs.txt | head -20").out);
}

void assert_agrees(const char *source) {
    write_text("agree.s", source);
    run_ok("lanewise as -c --target gfx1100 agree.s -o ours.o");
    run_ok(LLVM_MC " agree.s -o theirs.o");
    assert_same_objects("ours.o", "theirs.o", false);
}

static const char *assemble(const char *source, const lw_assemble_options *options,
                            lw_status expected, lw_program **program) {
    static const lw_assemble_options gfx1100 = {.target = "gfx1100"};
    lw_report *report = lw_report_create();
    /* A copy with no zero after it, so that a sanitizer sees any read past the end. */
    size_t size = strlen(source);
    char *exact = lw_allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        exact[i] = source[i];
    lw_status status =
        lw_assemble("test.s", exact, size, options ? options : &gfx1100, report, program);
    free(exact);
    lw_bytes text = {0};
    for (size_t i = 0; i < lw_report_count(report); i++)
        lw_finding_format(lw_report_finding(report, i), false, &text);
    const char *findings = format_text("%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
    lw_report_destroy(report);
    if (status != expected)
        fail_msg("status %d, not %d, for\n%.2000s\n%.2000s", status, expected, source, findings);
    return findings;
}

lw_program *assemble_cleanly(const char *source) {
    lw_program *program = NULL;
    assert_string_equal(assemble(source, NULL, LW_OK, &program), "");
    return program;
}

const char *findings_for(const char *source, const lw_assemble_options *options,
                         lw_status expected) {
    lw_program *program = NULL;
    const char *findings = assemble(source, options, expected, &program);
    lw_program_destroy(program);
    return findings;
}
