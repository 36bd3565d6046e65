#include "emu/rig.h"

#include "base/bits.h"

rig *rig_create(unsigned lanes) {
    rig *test = lw_allocate(1, sizeof *test);
    test->region = (lw_region){RIG_ADDRESS, RIG_BYTES, test->buffer, "x", LW_REGION_BUFFER, true};
    lw_memory_map(&test->memory, &test->region);
    test->machine = (lw_machine){.memory = &test->memory,
                                 .group_threads = lanes,
                                 .group_waves = 1,
                                 .dispatch = {.target = {.wave_size = lanes},
                                              .threads = {lanes, 1, 1},
                                              .shared_bytes = RIG_BYTES,
                                              .private_bytes = RIG_PRIVATE_BYTES}};
    test->worker = lw_worker_create(&test->machine, NULL, 0);
    test->group = lw_group_create(test->worker);
    test->wave = test->group->waves[0];
    return test;
}

void rig_destroy(rig *test) {
    lw_group_destroy(&test->machine, test->group);
    lw_worker_destroy(test->worker);
    LW_LIST_FREE(test->memory.regions);
    free(test);
}

uint32_t awkward_word(uint64_t *seed) {
    static const uint32_t edges[] = {
        0,          1,          31,         32,         0x3ff,      0x400,      0x3c00,
        0x7bff,     0x7c00,     0x7c01,     0x7e00,     0x8000,     0xfc00,     0x007fffff,
        0x00800000, 0x33000000, 0x387fe000, 0x3f000000, 0x3f800000, 0x477ff000, 0x4f000000,
        0x4f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff, 0x7ff00000,
        0x7ff80000, 0x3ff00000, 0x41e00000, 0x41f00000, 0x000fffff, 0xffffffff};
    uint32_t random = (uint32_t)random_next(seed);
    switch (random_below(seed, 4)) {
    case 0: return random;
    case 1: return (random & 0x87ffffff) | 0x38000000;
    default: return edges[random % LW_COUNT(edges)] ^ (random & 0x80000000);
    }
}

void rig_scramble(rig *test, uint64_t seed) {
    lw_wave *wave = test->wave;
    for (unsigned slot = 0; slot < RIG_REGISTERS; slot++) {
        wave->file[slot] = awkward_word(&seed);
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            lw_wave_vector(wave, slot)[lane] = awkward_word(&seed);
    }
    uint64_t exec = random_below(&seed, 2) ? UINT64_MAX : random_next(&seed);
    lw_store64(&wave->file[LW_SLOT_EXEC],
               random_below(&seed, 16) ? exec & lw_low_bits(wave->lanes) : 0);
    for (size_t at = 0; at < RIG_BYTES; at += 8) {
        lw_store64(test->buffer + at, random_next(&seed));
        lw_store64(test->group->shared + at, random_next(&seed));
    }
    for (size_t at = 0; at < RIG_PRIVATE_BYTES * wave->lanes; at += 8)
        lw_store64(wave->private_memory + at, random_next(&seed));
    wave->private_used = 0;
    test->worker->fault = (lw_fault){0};
}

static lw_exit run_plainly(rig *test, const lw_instruction *instruction) {
    for (unsigned i = 0; i < instruction->op_count; i++) {
        lw_origin origin = {&instruction->ops[i], instruction, 0};
        lw_step steps[] = {{.run = lw_step_any, .origin = &origin},
                           {.run = lw_find_exit_step(NULL)}};
        if (lw_step_any(steps, test->wave) == LW_EXIT_FAULT)
            return LW_EXIT_FAULT;
    }
    return LW_EXIT_NEXT;
}

lw_exit rig_run(rig *test, const lw_path *path, const lw_instruction *instruction) {
    if (!path)
        return run_plainly(test, instruction);
    lw_lowering lowering = {.path = path, .lanes = test->wave->lanes, .arena = &test->arena};
    lw_block block = {.instructions = instruction, .instruction_count = 1};
    lw_lower_block(&lowering, &block, &(lw_hooks){0});
    lw_constants_fill(&lowering.constants, 0, block.constant_count, test->wave->file);
    for (unsigned i = 0; i < LW_WINDOWS; i++)
        test->worker->windows[i] = &test->region;
    lw_exit exit = block.steps->run(block.steps, test->wave);
    LW_LIST_FREE(lowering.steps);
    lw_arena_free(&test->arena);
    return exit;
}

bool rigs_agree(const rig *a, const rig *b) {
    size_t lanes = a->wave->lanes;
    return memcmp(a->wave->file, b->wave->file, LW_SLOT_GROUP * sizeof(uint32_t)) == 0 &&
           memcmp(lw_wave_vector(a->wave, 0), lw_wave_vector(b->wave, 0),
                  RIG_REGISTERS * lanes * sizeof(uint32_t)) == 0 &&
           memcmp(a->buffer, b->buffer, RIG_BYTES) == 0 &&
           memcmp(a->group->shared, b->group->shared, RIG_BYTES) == 0 &&
           memcmp(a->wave->private_memory, b->wave->private_memory, RIG_PRIVATE_BYTES * lanes) ==
               0 &&
           a->wave->private_used == b->wave->private_used;
}
