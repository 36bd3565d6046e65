/* Compiled kernels pass the screen as they are. Then each barrier in turn becomes a no-op, and the
 * checker must object, unless a naive record of every byte shows that the barrier parted nothing.
 */
#include "base/bits.h"
#include "check/one_run.h"
#include "object/program.h"
#include "support/opencl_file.h"

static const uint32_t barrier_word = 0xbfbd0000, no_op_word = 0xbf800000;

static struct {
    unsigned caught, missed, redundant;
} tally;

/* Since a barrier last opened, the waves that have loaded, stored and updated each byte. */
typedef struct recorder {
    lw_observer observer;
    lw_map places;
    LW_LIST(struct { uint64_t waves[3]; }) uses;
    bool conflict;
} recorder;

static void record_byte(recorder *self, const lw_wave *wave, const lw_touch *touch, uint64_t at) {
    uint64_t address = at + (touch->region ? touch->region->address : 0);
    lw_span key = {(const char *)&address, (const char *)(&address + 1)};
    if (!lw_map_find(&self->places, key)) {
        lw_map_put(&self->places, key, self->uses.count);
        LW_PUSH(self->uses, (__typeof__(*self->uses.items)){0});
    }
    uint64_t *waves = self->uses.items[*lw_map_find(&self->places, key)].waves;
    uint64_t own = UINT64_C(1) << wave->index;
    unsigned opcode = touch->op->opcode;
    for (unsigned other = LW_LOAD; other <= LW_ATOMIC; other++) {
        self->conflict |= (other != opcode || opcode == LW_STORE) && waves[other - LW_LOAD] & ~own;
        if (other == opcode)
            waves[other - LW_LOAD] |= own;
    }
}

static void record(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    for (unsigned lane = 0; touch->space != LW_PRIVATE && lane < LW_PASS_LANES; lane++)
        for (unsigned i = 0; touch->lanes >> lane & 1 && i < touch->op->access.bytes; i++)
            record_byte((recorder *)observer, wave, touch,
                        (uint64_t)touch->start + touch->offsets[lane] + i);
}

static void forget(lw_observer *observer, lw_group *group) {
    (void)group;
    recorder *self = (recorder *)observer;
    for (size_t i = 0; i < self->uses.count; i++)
        memset(&self->uses.items[i], 0, sizeof self->uses.items[i]);
}

/* The session's buffers are about to be run on, and the file's copies hold their first values. */
static const lw_launch *fresh_launch(opencl_file *file) {
    const lw_launch *launch = &file->session.launches.items[0].launch;
    for (size_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].buffer)
            memcpy(lw_buffer_data(launch->arguments[i].buffer), file->launch.arguments[i].data,
                   file->launch.arguments[i].size);
    return launch;
}

static bool has_conflict(opencl_file *file) {
    recorder naive = {
        .observer = {.touch = record, .group_starts = forget, .barrier_opens = forget}};
    run_observed(file->session.device, fresh_launch(file), &naive.observer);
    lw_map_free(&naive.places);
    LW_LIST_FREE(naive.uses);
    return naive.conflict;
}

static bool finds_race(opencl_file *file) {
    lw_report *report = lw_report_create();
    lw_device_launch(file->session.device, fresh_launch(file), report, NULL);
    bool found = false;
    for (size_t i = 0; i < lw_report_count(report); i++) {
        const lw_finding *finding = lw_report_finding(report, i);
        found |= finding->severity == LW_ERROR && finding->id && strcmp(finding->id, "race") == 0;
    }
    lw_report_destroy(report);
    return found;
}

static void judge_mutant(opencl_file *file, size_t offset) {
    bool found = finds_race(file);
    if (!has_conflict(file)) {
        assert_false(found);
        tally.redundant++;
    } else if (found) {
        tally.caught++;
    } else {
        print_message("missed: %s at 0x%zx\n", file->path, offset);
        tally.missed++;
    }
}

static void mutate(const char *path, const char *options, unsigned wave_size) {
    opencl_file file;
    open_opencl_file(&file, path, options, wave_size);
    assert_true(passes_screen(file.session.device, fresh_launch(&file), 2));
    const lw_program *program = file.session.program;
    const lw_section *code = &program->sections.items[program->kernels.items[0].section];
    for (size_t offset = 0; offset + 4 <= code->bytes.size; offset += 4) {
        uint8_t *word = program->image + code->address + offset;
        if (lw_load32(word) != barrier_word)
            continue;
        lw_store32(word, no_op_word);
        judge_mutant(&file, offset);
        lw_store32(word, barrier_word);
    }
    close_opencl_file(&file);
}

static void loses_no_barrier_unnoticed(void **path) {
    mutate(*path, "", 32);
    mutate(*path, "", 64);
    if (strstr(*path, "/barriers/"))
        mutate(*path, "-mcumode", 32);
}

int main(void) {
    int failures =
        test_each_file("tests/{check/barriers,opencl/kernels}/*.cl", loses_no_barrier_unnoticed);
    unsigned needed = tally.caught + tally.missed;
    print_message("barriers deleted: %u of %u caught, and %u more shown to be redundant\n",
                  tally.caught, needed, tally.redundant);
    return failures || needed < 50 || tally.caught * 100 < needed * 99;
}
