/* From a file's bytes to a program: finding the code in it, and choosing among several targets. */
#include "base/bits.h"
#include "base/report.h"
#include "isa/directives.h"
#include "object/bundle.h"
#include "object/container.h"
#include "object/elf_file.h"
#include "object/hsa_elf.h"

typedef enum fit { UNFIT, GENERIC_FIT, EXACT_FIT } fit;

struct holding {
    const char *name;
    uint32_t count;
};

/* Picks one code object out of those that a file holds. */
typedef struct chooser {
    lw_span target;  /* empty: any that is supported */
    uint32_t wanted; /* N of TARGET@N, or 0 */
    lw_arena arena;
    LW_LIST(struct holding) holdings;
    bool any_supported;
    fit best;
    uint32_t fitting; /* how many fit that well */
    lw_bytes chosen;
} chooser;

bool lw_is_object(const void *bytes, size_t size) {
    return lw_is_elf(bytes, size) || lw_is_bundle(bytes, size) || lw_is_container(bytes, size);
}

static const lw_chip *supported_chip(lw_span name) {
    const lw_chip *chip = NULL;
    lw_bytes why = {0};
    lw_status status = lw_find_chip(name, &chip, &why);
    lw_bytes_free(&why);
    return status == LW_OK ? chip : NULL;
}

static lw_status require_chip(const char *file, lw_span name, lw_report *report,
                              const lw_chip **chip) {
    lw_bytes why = {0};
    lw_status status = lw_find_chip(name, chip, &why);
    if (status != LW_OK)
        lw_report_fail(report, status, file, "%s", lw_bytes_text(&why));
    lw_bytes_free(&why);
    return status;
}

static lw_program *create_program(const char *name, const lw_chip *chip, bool wave64) {
    lw_program *program = lw_program_create(name);
    program->target = (lw_target){chip, wave64 ? 64 : chip->isa->default_wave_size};
    return program;
}

/* Gives the program to the caller, or destroys it. */
static lw_status hand_over(lw_program *program, lw_status status, lw_report *report,
                           lw_program **out) {
    status = status == LW_OK ? lw_check_wave_size(program, report) : status;
    *out = status == LW_OK ? program : NULL;
    if (status != LW_OK)
        lw_program_destroy(program);
    return status;
}

static lw_status load_container(const char *name, const void *bytes, size_t size,
                                const char *wanted, lw_report *report, lw_program **out) {
    lw_program *program = lw_program_create(name);
    const char *chip = NULL;
    lw_status status = lw_container_read(program, bytes, size, report, &chip);
    if (status == LW_OK)
        status = require_chip(name, lw_span_of(chip), report, &program->target.chip);
    if (status == LW_OK && !program->target.chip->isa->uses_container)
        status = lw_report_damage(report, name, "its target does not use this format");
    if (status == LW_OK && wanted && strcmp(wanted, chip) != 0)
        status = lw_report_fail(report, LW_USAGE_ERROR, name, "it has no code for %s", wanted);
    return hand_over(program, status, report, out);
}

static lw_status load_raw(const char *name, const void *bytes, size_t size,
                          const lw_load_options *options, lw_report *report, lw_program **out) {
    if (!options->target) {
        lw_report_fail(report, LW_USAGE_ERROR, name, "bare machine code does not say its target");
        lw_report_fix(report, lw_report_last(report), "name one, as in --target gfx1100");
        return LW_USAGE_ERROR;
    }
    const lw_chip *chip;
    lw_status status = require_chip(name, lw_span_of(options->target), report, &chip);
    if (status != LW_OK)
        return status;
    *out = create_program(name, chip, options->wave64);
    lw_program_add_section(*out, ".text", LW_SECTION_DATA, LW_SECTION_LOADED | LW_SECTION_CODE);
    lw_bytes_append(&LW_LAST((*out)->sections).bytes, bytes, size);
    /* With no descriptor, it starts as a short-form kernel does, and may use every register. */
    if (size)
        LW_PUSH((*out)->kernels, (lw_kernel){.name = ".text",
                                             .descriptor = LW_UNDEFINED,
                                             .wave_size = (*out)->target.wave_size,
                                             .scalar_registers = 106,
                                             .vector_registers = 256});
    if (size && chip->isa->directives->describe_bare_code)
        chip->isa->directives->describe_bare_code(bytes, size, (*out)->kernels.items);
    return hand_over(*out, LW_OK, report, out);
}

static lw_status load_code_object(const char *name, const void *bytes, size_t size, bool wave64,
                                  lw_report *report, lw_program **out) {
    lw_arena arena = {0};
    const lw_chip *chip = supported_chip(lw_span_of(lw_hsa_chip_name(bytes, size, &arena)));
    lw_arena_free(&arena);
    lw_program *program = create_program(name, chip, wave64);
    lw_status status = lw_hsa_read(program, bytes, size, report);
    if (status != LW_OK) {
        lw_program_destroy(program);
        return status;
    }
    if (program->kernels.count)
        program->target.wave_size = program->kernels.items[0].wave_size;
    *out = program;
    return LW_OK;
}

static fit fit_of(const chooser *c, const char *name, const lw_chip *chip) {
    if (!chip)
        return UNFIT;
    if (lw_span_empty(c->target) || lw_span_is(c->target, name))
        return EXACT_FIT;
    const lw_chip *wanted = supported_chip(c->target);
    return wanted && strstr(name, "-generic") && wanted->isa == chip->isa &&
                   wanted->generation == chip->generation
               ? GENERIC_FIT
               : UNFIT;
}

static void count_holding(chooser *c, const char *name) {
    for (size_t i = 0; i < c->holdings.count; i++) {
        if (strcmp(c->holdings.items[i].name, name) == 0) {
            c->holdings.items[i].count++;
            return;
        }
    }
    LW_PUSH(c->holdings, (struct holding){name, 1});
}

static void consider(void *context, lw_span label, const uint8_t *bytes, size_t size) {
    chooser *c = context;
    const char *name = lw_hsa_chip_name(bytes, size, &c->arena);
    const lw_chip *chip = name ? supported_chip(lw_span_of(name)) : NULL;
    if (!name)
        name = lw_arena_printf(&c->arena, "%s%s%.*s",
                               size >= 2 && memcmp(bytes, "BC", 2) == 0 ? "LLVM bitcode"
                                                                        : "code of another kind",
                               lw_span_empty(label) ? "" : " for ", LW_SPAN_ARGS(label));
    count_holding(c, name);
    c->any_supported |= chip != NULL;
    fit quality = fit_of(c, name, chip);
    if (quality == UNFIT || quality < c->best)
        return;
    if (quality > c->best)
        c->fitting = 0;
    c->best = quality;
    if (++c->fitting == LW_MAX(c->wanted, 1)) {
        lw_bytes_truncate(&c->chosen, 0);
        lw_bytes_append(&c->chosen, bytes, size);
    }
}

static const char *list_holdings(chooser *c) {
    const char *list = "";
    for (size_t i = 0; i < c->holdings.count; i++) {
        const struct holding *holding = &c->holdings.items[i];
        list = lw_arena_printf(&c->arena, "%s%s%s", list, i ? ", " : "", holding->name);
        if (holding->count > 1)
            list = lw_arena_printf(&c->arena, "%s@1 to %s@%u", list, holding->name, holding->count);
    }
    return list;
}

static lw_status report_absent(lw_span target, const char *name, lw_report *report) {
    const lw_chip *chip;
    lw_status status = require_chip(name, target, report, &chip);
    if (status != LW_OK)
        return status;
    return lw_report_fail(report, LW_USAGE_ERROR, name, "it has no code for %s", chip->name);
}

static lw_status explain_choice(chooser *c, const char *name, lw_report *report) {
    if (!c->holdings.count)
        return lw_report_fail(report, LW_USAGE_ERROR, name,
                              "it holds no AMD code object and no HIP fat binary");
    const char *list = list_holdings(c);
    if (!c->any_supported)
        return lw_report_fail(report, LW_UNSUPPORTED, name,
                              "its code is for %s, which is not supported", list);
    lw_status status = LW_USAGE_ERROR;
    if (c->fitting > 1 && !c->wanted)
        lw_report_fail(report, status, name, "%u of its code objects fit", c->fitting);
    else if (c->fitting)
        lw_report_fail(report, status, name, "it has no %.*s@%u", LW_SPAN_ARGS(c->target),
                       c->wanted);
    else
        status = report_absent(c->target, name, report);
    lw_report_fix(report, lw_report_last(report), "choose one with --target: %s", list);
    return status;
}

/* Features after a colon, as in `gfx1100:xnack-`, make no difference to the choice. */
static bool parse_choice(chooser *c, const char *target) {
    c->target = (lw_span){target, target + strcspn(target, ":@")};
    const char *number = strchr(target, '@');
    if (!number)
        return true;
    char *end;
    unsigned long wanted = strtoul(number + 1, &end, 10);
    c->wanted = (uint32_t)wanted;
    return !*end && wanted && wanted == c->wanted;
}

static lw_status choose(chooser *c, const char *name, const void *bytes, size_t size,
                        lw_report *report) {
    const char *problem = NULL;
    if (lw_hsa_chip_name(bytes, size, &c->arena))
        consider(c, lw_span_of(""), bytes, size);
    else
        problem = lw_bundle_visit(bytes, size, consider, c);
    if (problem)
        return lw_report_damage(report, name, problem);
    return (c->wanted ? c->fitting >= c->wanted : c->fitting == 1)
               ? LW_OK
               : explain_choice(c, name, report);
}

static bool is_cubin(const void *bytes, size_t size) {
    Elf64_Ehdr header = {0};
    memcpy(&header, bytes, LW_MIN(size, sizeof header));
    return lw_is_elf(bytes, size) && header.e_machine == EM_CUDA;
}

lw_status lw_program_load(const char *name, const void *bytes, size_t size,
                          const lw_load_options *options, lw_report *report, lw_program **program) {
    lw_load_options given = options ? *options : (lw_load_options){0};
    *program = NULL;
    if (given.raw)
        return load_raw(name, bytes, size, &given, report, program);
    if (lw_is_container(bytes, size))
        return load_container(name, bytes, size, given.target, report, program);
    if (!lw_is_object(bytes, size)) {
        lw_report_fail(report, LW_USAGE_ERROR, name,
                       "it is not a code object, an offload bundle or a HIP program");
        lw_report_fix(report, lw_report_last(report),
                      "for bare machine code, use --raw and --target");
        return LW_USAGE_ERROR;
    }
    if (is_cubin(bytes, size))
        return lw_report_fail(report, LW_UNSUPPORTED, name, "NVIDIA's cubins are not supported");
    chooser c = {0};
    if (!parse_choice(&c, given.target ? given.target : ""))
        return lw_report_fail(report, LW_USAGE_ERROR, name,
                              "in the target `%s`, a number from 1 must follow the `@`",
                              given.target);
    lw_status status = choose(&c, name, bytes, size, report);
    if (status == LW_OK)
        status =
            load_code_object(name, c.chosen.data, c.chosen.size, given.wave64, report, program);
    lw_bytes_free(&c.chosen);
    LW_LIST_FREE(c.holdings);
    lw_arena_free(&c.arena);
    return status;
}
