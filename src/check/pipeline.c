#include "check/pipeline.h"

#include "check/descriptor.h"

void lw_pipeline_step(lw_pipeline *pipeline, const lw_subject *subject,
                      const lw_instruction *instruction, lw_mistakes *mistakes) {
    lw_check_grant(subject, instruction, mistakes);
    lw_step_loads(&pipeline->loads, subject, instruction, mistakes);
    lw_step_sequences(&pipeline->sequences, subject, instruction, mistakes);
}

void lw_pipeline_copy(lw_pipeline *to, const lw_pipeline *from) {
    to->loads.count = to->sequences.count = 0;
    for (size_t i = 0; i < from->loads.count; i++)
        LW_PUSH(to->loads, from->loads.items[i]);
    for (size_t i = 0; i < from->sequences.count; i++)
        LW_PUSH(to->sequences, from->sequences.items[i]);
}

bool lw_pipeline_join(lw_pipeline *to, const lw_pipeline *from) {
    bool changed = false;
    for (size_t i = 0; i < from->loads.count; i++)
        changed |= lw_add_load(&to->loads, &from->loads.items[i]);
    for (size_t i = 0; i < from->sequences.count; i++)
        changed |= lw_add_sequence(&to->sequences, &from->sequences.items[i]);
    return changed;
}

/* Field by field, since the bytes between fields can be anything. */
static void put_use(lw_bytes *key, lw_register_use use) {
    uint16_t fields[] = {use.kind, use.words, use.slot, use.halves};
    lw_bytes_append(key, fields, sizeof fields);
}

void lw_pipeline_key(const lw_pipeline *pipeline, lw_bytes *key) {
    lw_bytes_append(key, &pipeline->loads.count, sizeof pipeline->loads.count);
    for (size_t i = 0; i < pipeline->loads.count; i++) {
        const lw_load *load = &pipeline->loads.items[i];
        put_use(key, load->reg);
        lw_bytes_append(key, &load->place, sizeof load->place);
        lw_bytes_append(key, &load->counters, sizeof load->counters);
        lw_bytes_append(key, load->later, sizeof load->later);
    }
    for (size_t i = 0; i < pipeline->sequences.count; i++) {
        const lw_sequence *sequence = &pipeline->sequences.items[i];
        put_use(key, sequence->held[0]);
        put_use(key, sequence->held[1]);
        lw_bytes_append(key, sequence->places, sizeof sequence->places);
        lw_bytes_append(key, (uint8_t[]){sequence->rule, sequence->steps_taken}, 2);
        lw_bytes_append(key, sequence->between, sizeof sequence->between);
    }
}

void lw_pipeline_free(lw_pipeline *pipeline) {
    LW_LIST_FREE(pipeline->loads);
    LW_LIST_FREE(pipeline->sequences);
}
