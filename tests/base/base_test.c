#include "support/support.h"

#include "base/map.h"
#include "base/report.h"
#include "base/suggest.h"

static void map_keeps_every_key_as_it_grows(void **state) {
    (void)state;
    lw_map map = {0};
    for (size_t i = 0; i < 1000; i++)
        lw_map_put(&map, lw_span_of(format_text("key%zu", i)), i);
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(*lw_map_find(&map, lw_span_of(format_text("key%zu", i))), i);
    assert_null(lw_map_find(&map, lw_span_of("key")));
    lw_map_free(&map);
}

static void suggestion_is_the_nearest_name_or_none(void **state) {
    (void)state;
    lw_suggestion swapped = lw_suggest(lw_span_of("v_fmca_f32"));
    lw_suggest_offer(&swapped, "v_max_f32");
    lw_suggest_offer(&swapped, "v_fmac_f32");
    assert_string_equal(swapped.best, "v_fmac_f32");

    lw_suggestion far = lw_suggest(lw_span_of("x"));
    lw_suggest_offer(&far, "y");
    assert_null(far.best);
}

static void finding_shows_line_caret_lanes_and_fix(void **state) {
    (void)state;
    lw_report *report = lw_report_create();
    lw_place place = {.file = "k.s", .line = 3, .column = 6, .length = 2, .text = "\tadd v1, v2"};
    lw_finding *finding = lw_report_add(report, LW_ERROR, "race", &place, "too %s", "late");
    finding->has_wave = true;
    finding->wave = (lw_wave_id){{2, 1, 0}, 1};
    finding->lanes = 0x8f;
    lw_report_note(report, finding, &(lw_place){.file = "k.o", .symbol = "k", .offset = 28},
                   "here");
    lw_report_fix(report, finding, "wait");
    lw_bytes text = {0};
    lw_finding_format(finding, false, &text);
    assert_string_equal(lw_bytes_text(&text), "k.s:3:6: error: too late [race]\n"
                                              "\tadd v1, v2\n"
                                              "\t    ^~\n"
                                              "  in group (2,1,0), wave 1, lanes 0-3, 7\n"
                                              "k.o:k+0x1c: note: here\n"
                                              "  fix: wait\n");
    lw_bytes_free(&text);
    lw_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_keeps_every_key_as_it_grows),
        cmocka_unit_test(suggestion_is_the_nearest_name_or_none),
        cmocka_unit_test(finding_shows_line_caret_lanes_and_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
