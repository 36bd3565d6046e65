#include "check/one_run.h"

#include "check/checker.h"
#include "device/device.h"

typedef struct single_run {
    lw_report *ending;
    lw_grid grid;
    lw_machine *machine;
} single_run;

static void begin(lw_device *device, const lw_launch *launch, single_run *run) {
    *run = (single_run){.ending = lw_report_create()};
    assert_int_equal(lw_plan_grid(device, launch, run->ending, &run->grid), LW_OK);
    assert_int_equal(
        lw_machine_create(&device->memory, &run->grid, launch, run->ending, &run->machine), LW_OK);
}

static void end(single_run *run) {
    lw_machine_destroy(run->machine);
    lw_bytes_free(&run->grid.arguments);
    lw_report_destroy(run->ending);
}

bool passes_screen(lw_device *device, const lw_launch *launch, unsigned jobs) {
    single_run run;
    begin(device, launch, &run);
    lw_checker *checker = lw_checker_create(run.machine, launch, true, false);
    assert_int_equal(lw_machine_run(run.machine, launch, jobs, run.ending, NULL), LW_OK);
    bool passed = !checker->suspicious;
    lw_checker_destroy(checker);
    end(&run);
    return passed;
}

void run_precisely(lw_device *device, const lw_launch *launch, lw_report *report) {
    single_run run;
    begin(device, launch, &run);
    lw_checker *checker = lw_checker_create(run.machine, launch, false, false);
    assert_int_equal(lw_machine_run(run.machine, launch, 1, run.ending, NULL), LW_OK);
    lw_findings_publish(checker->findings, report);
    lw_checker_destroy(checker);
    end(&run);
}

void run_observed(lw_device *device, const lw_launch *launch, lw_observer *observer) {
    single_run run;
    begin(device, launch, &run);
    lw_machine_observe(run.machine, observer);
    lw_machine_run(run.machine, launch, 1, run.ending, NULL);
    end(&run);
}
