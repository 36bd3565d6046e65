#include "check/checker.h"

static lw_check *(*const makers[])(lw_checker *) = {
    lw_check_paths,         lw_check_descriptor, lw_check_barriers,      lw_check_nesting,
    lw_check_uninitialized, lw_check_races,      lw_check_shared_blocks, NULL,
};

lw_checker *lw_checker_create(lw_machine *machine, const lw_launch *launch, bool screening,
                              bool thorough) {
    lw_checker *checker = lw_allocate(1, sizeof *checker);
    checker->machine = machine;
    checker->findings =
        lw_findings_create(machine->program, launch->allowed, launch->allowed_count);
    checker->screening = screening;
    checker->thorough = thorough;
    pthread_mutex_init(&checker->lock, NULL);
    for (size_t i = 0; makers[i]; i++) {
        lw_check *check = makers[i](checker);
        if (!check)
            continue;
        check->checker = checker;
        checker->checks[checker->check_count++] = check;
        lw_machine_observe(machine, &check->observer);
    }
    return checker;
}

void lw_checker_destroy(lw_checker *checker) {
    if (!checker)
        return;
    for (unsigned i = 0; i < checker->check_count; i++)
        checker->checks[i]->destroy(checker->checks[i]);
    lw_findings_destroy(checker->findings);
    pthread_mutex_destroy(&checker->lock);
    free(checker);
}

static bool repeats_latest(const lw_checker *checker, const lw_wave *wave, const lw_site *site) {
    const lw_site *latest = &checker->latest.site;
    return latest->id && latest->address == site->address && latest->severity == site->severity &&
           checker->latest.steps == wave->steps && checker->latest.wave == wave->index &&
           checker->latest.group == wave->group->number && strcmp(latest->id, site->id) == 0;
}

lw_finding *lw_checker_find(lw_checker *checker, const lw_wave *wave, uint64_t lanes,
                            const char *id, lw_severity severity, uint64_t address) {
    lw_site site = {id, severity, lw_image_address(address)};
    if (checker->screening) {
        if (checker->suspicious)
            return NULL;
        pthread_mutex_lock(&checker->lock);
        if (!lw_findings_allow(checker->findings, &site))
            lw_checker_suspect(checker);
        pthread_mutex_unlock(&checker->lock);
        return NULL;
    }
    if (repeats_latest(checker, wave, &site)) {
        if (checker->latest.first)
            checker->latest.first->lanes |= lanes;
        return NULL;
    }
    lw_finding *finding = lw_findings_add(checker->findings, &site);
    checker->latest.site = site;
    checker->latest.group = wave->group->number;
    checker->latest.wave = wave->index;
    checker->latest.steps = wave->steps;
    checker->latest.first = finding;
    if (finding) {
        finding->has_wave = true;
        finding->wave = lw_wave_identify(wave);
        finding->lanes = lanes;
        if (checker->found)
            checker->found(checker->found_context, wave, finding, address);
    }
    return finding;
}

bool lw_checker_report(lw_checker *checker, const lw_wave *wave, uint64_t lanes,
                       const lw_mistake *mistake, const lw_subject *subject) {
    const lw_site *site = &mistake->site;
    lw_finding *finding = lw_checker_find(checker, wave, lanes, site->id, site->severity,
                                          LW_IMAGE_ADDRESS + site->address);
    if (finding)
        mistake->word(mistake, subject, checker->findings, finding);
    return finding != NULL;
}
