/* Filling in the bytes whose values came later, or leaving relocations for them. */
#include <inttypes.h>

#include "asm/assembler.h"

void lw_asm_add_fixup(lw_assembler *as, lw_field_kind kind, uint64_t offset, unsigned size,
                      lw_kept value) {
    LW_PUSH(as->fixups, (lw_fixup){value, as->section.current, (uint32_t)offset, as->scope,
                                   (uint8_t)size, kind, 0});
}

bool lw_asm_add_descriptor(lw_assembler *as, const lw_descriptor_request *request) {
    lw_span name = request->kernel;
    lw_pending_descriptor pending = {
        .request = *request,
        .target = as->host.parse.target,
        .section = as->section.current,
        .offset = (uint32_t)lw_asm_section(as)->bytes.size,
        .code = lw_asm_symbol_named(as, name),
        .origin = lw_asm_origin(as, name),
    };
    lw_symbol_id symbol = lw_asm_define_label(
        as, lw_span_of(lw_arena_printf(&as->arena, "%.*s%s", LW_SPAN_ARGS(name), request->suffix)));
    uint8_t *bytes = NULL;
    if (!symbol || !lw_asm_grow(as, request->size, &bytes) || !(bytes || lw_asm_only_zeros(as)))
        return false;

    /* The descriptor is seen as the code was declared, and the code cannot be interposed. */
    lw_asm_symbol *code = lw_asm_symbol_at(as, pending.code);
    lw_symbol *out = &lw_asm_symbol_at(as, symbol)->out;
    out->binding = code->bound || code->state != LW_UNSET ? code->out.binding : LW_BIND_GLOBAL;
    out->visibility = code->out.visibility;
    out->kind = LW_SYMBOL_OBJECT;
    out->size = request->size;
    if (code->out.visibility == LW_VISIBLE)
        code->out.visibility = LW_PROTECTED;
    pending.entry = lw_asm_keep_term(as, lw_asm_symbol_term(as, pending.code, name), name);
    pending.symbol = symbol;
    LW_PUSH(as->descriptors, pending);
    return true;
}

static lw_origin_id origin_of(const lw_assembler *as, const lw_fixup *fixup) {
    return as->kept.items[fixup->value].origin;
}

static void put(lw_assembler *as, const lw_fixup *fixup, int64_t value) {
    if (lw_fits(value, fixup->size))
        memcpy(as->program->sections.items[fixup->section].bytes.data + fixup->offset, &value,
               fixup->size);
    else
        lw_asm_misfit(as, value, fixup->size, origin_of(as, fixup));
}

static void relocate(lw_assembler *as, const lw_fixup *fixup, lw_relocation_kind kind,
                     const lw_value *value) {
    lw_relocation relocation = {fixup->offset, kind, lw_asm_export_symbol(as, value->plus),
                                value->number};
    LW_PUSH(as->program->sections.items[fixup->section].relocations, relocation);
}

/* The distance from the fixup, if no linker can change it. */
static bool find_distance(const lw_assembler *as, const lw_fixup *fixup, const lw_value *value,
                          int64_t *out) {
    const lw_symbol *symbol = &lw_asm_symbol_at(as, value->plus)->out;
    *out = (int64_t)(symbol->offset + (uint64_t)value->number - fixup->offset);
    return symbol->section == fixup->section && symbol->binding == LW_BIND_LOCAL;
}

static void warn_of_other_kernel(lw_assembler *as, const lw_fixup *fixup, lw_symbol_id id) {
    const lw_asm_symbol *label = lw_asm_symbol_at(as, id);
    if (!fixup->scope || label->scope == fixup->scope || !lw_asm_belongs_to_a_kernel(label))
        return;
    lw_asm_report(as, LW_WARNING, origin_of(as, fixup), "this branch goes into kernel `%s`",
                  as->program->kernels.items[label->scope - 1].name);
    lw_asm_note(as, label->defined, "the label is here");
    lw_asm_fix(as, "define the label in this kernel; or, if the code is shared, declare it with "
                   "`.type NAME, @function`");
}

static void apply_branch(lw_assembler *as, const lw_fixup *fixup, const lw_value *value) {
    enum { WORD = 4 };
    int64_t distance = 0;
    if (value->specifier || value->minus) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup), "a branch goes to a plain label");
        return;
    }
    if (!find_distance(as, fixup, value, &distance)) {
        put(as, fixup, -1); /* as llvm-mc leaves it */
        relocate(as, fixup, LW_REL16, value);
        return;
    }
    int64_t words = distance / WORD - 1;
    if (distance % WORD) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup),
                      "the branch's distance is not a multiple of %d bytes", WORD);
    } else if (words < INT16_MIN || words > INT16_MAX) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup),
                      "the label is %" PRId64 " bytes away, and a branch reaches 128 KiB",
                      distance);
        lw_asm_fix(as, "compute the address, and jump to that");
    } else {
        put(as, fixup, words);
        warn_of_other_kernel(as, fixup, value->plus);
    }
}

static void apply_distance(lw_assembler *as, const lw_fixup *fixup, const lw_value *value) {
    const lw_symbol *label = &lw_asm_symbol_at(as, value->plus)->out;
    uint64_t target = (value->plus ? label->offset : 0) + (uint64_t)value->number;
    int64_t distance = (int64_t)(target - fixup->offset + fixup->lead);
    if (value->specifier || value->minus || (value->plus && label->section != fixup->section)) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup),
                      "a branch goes to a label in its section");
    } else if (lw_sign_extend((uint64_t)distance, 8U * fixup->size) != distance) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup),
                      "the label is %" PRId64 " bytes away, too far for this branch", distance);
    } else {
        put(as, fixup, distance);
        if (value->plus)
            warn_of_other_kernel(as, fixup, value->plus);
    }
}

static void apply_specified(lw_assembler *as, const lw_fixup *fixup, const lw_value *value) {
    const lw_specifier *specifier = value->specifier;
    if (value->minus || (!value->plus && specifier->relative))
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup), "`@%s` needs one address",
                      specifier->name);
    else if (specifier->size > fixup->size)
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup), "`@%s` needs %u bytes, and has %u here",
                      specifier->name, specifier->size, fixup->size);
    else if (value->plus)
        relocate(as, fixup, specifier->kind, value);
    else if (specifier->kind == LW_ABS64)
        put(as, fixup, value->number);
    else
        put(as, fixup,
            lw_bit_field((uint64_t)value->number, specifier->kind == LW_ABS32_HI ? 32 : 0, 32));
}

static void apply_address(lw_assembler *as, const lw_fixup *fixup, lw_value value) {
    const lw_symbol *minus = &lw_asm_symbol_at(as, value.minus)->out;
    bool relative = fixup->kind == LW_FIELD_LITERAL &&
                    as->nodes.items[as->kept.items[fixup->value].term.node].relative;
    int64_t distance = 0;
    if (!value.plus || (value.minus && (relative || minus->section != fixup->section))) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup),
                      "the distance between two sections is not known until they are linked");
    } else if (fixup->size < 4) {
        lw_asm_report(as, LW_ERROR, origin_of(as, fixup), "an address needs 4 or 8 bytes");
    } else if (relative && find_distance(as, fixup, &value, &distance)) {
        put(as, fixup, distance);
    } else if (relative || value.minus) {
        if (value.minus)
            value.number = (int64_t)((uint64_t)value.number + fixup->offset - minus->offset);
        relocate(as, fixup, fixup->size == 8 ? LW_REL64 : LW_REL32, &value);
    } else {
        relocate(as, fixup, fixup->size == 8 ? LW_ABS64 : LW_ABS32, &value);
    }
}

/* A name that this source does not define must be one that the user expects from elsewhere. Debug
 * sections are exempt: a compiler's refer to variables in shared memory, which have no symbol. */
static bool evaluate_address(lw_assembler *as, const lw_fixup *fixup, lw_value *value) {
    lw_kept kept = fixup->value;
    const char *section = as->program->sections.items[fixup->section].name;
    *value = lw_asm_evaluate(as, as->kept.items[kept].term);
    const lw_asm_symbol *plus = lw_asm_symbol_at(as, value->plus);
    bool external = value->plus && plus->state == LW_UNSET && !plus->out.temporary &&
                    (plus->declared || value->specifier ||
                     lw_span_starts_with(lw_span_of(section), ".debug_")) &&
                    (!value->minus || lw_asm_symbol_at(as, value->minus)->state == LW_LABEL);
    if (external)
        value->missing = 0;
    return (!value->problem && !value->missing) ||
           lw_asm_explain(as, value, as->kept.items[kept].origin);
}

static void apply(lw_assembler *as, const lw_fixup *fixup) {
    lw_value value;
    if (!evaluate_address(as, fixup, &value))
        return;
    if (fixup->kind == LW_FIELD_DISTANCE)
        apply_distance(as, fixup, &value);
    else if (lw_is_number(&value))
        put(as, fixup, value.number);
    else if (fixup->kind == LW_FIELD_BRANCH)
        apply_branch(as, fixup, &value);
    else if (value.specifier)
        apply_specified(as, fixup, &value);
    else
        apply_address(as, fixup, value);
}

static void link_descriptor(lw_assembler *as, const lw_pending_descriptor *pending) {
    uint32_t field = pending->request.entry_field;
    lw_fixup entry = {
        .value = pending->entry, pending->section, pending->offset + field, .size = 8};
    lw_value code;
    if (!evaluate_address(as, &entry, &code))
        return;
    code.number = (int64_t)((uint64_t)code.number + field);
    if (code.plus && !code.minus)
        relocate(as, &entry, LW_REL64, &code);
    else
        lw_asm_report(as, LW_ERROR, pending->origin, "a kernel's name must be a label");
}

static void encode_descriptor(lw_assembler *as, const lw_pending_descriptor *pending) {
    const lw_descriptor_request *request = &pending->request;
    int64_t values[LW_MOST_DESCRIPTOR_VALUES] = {0};
    uint64_t given = 0;
    for (size_t i = 0; i < LW_MOST_DESCRIPTOR_VALUES; i++) {
        if (request->values[i] && !lw_asm_resolve(as, request->values[i], &values[i]))
            return;
        given |= (uint64_t)(request->values[i] != 0) << i;
    }
    lw_objection objection;
    uint8_t *bytes = as->program->sections.items[pending->section].bytes.data + pending->offset;
    if (request->encode(pending->target, values, given, bytes, &objection))
        return;
    lw_kept culprit = request->values[objection.value];
    lw_asm_report(as, LW_ERROR, culprit ? as->kept.items[culprit].origin : pending->origin, "%s",
                  objection.message);
}

static int compare_relocations(const void *a, const void *b) {
    uint64_t x = ((const lw_relocation *)a)->offset;
    uint64_t y = ((const lw_relocation *)b)->offset;
    return (x > y) - (x < y);
}

void lw_asm_apply_fixups(lw_assembler *as) {
    for (size_t i = 0; i < as->fixups.count && !as->stopped; i++)
        apply(as, &as->fixups.items[i]);
    for (size_t i = 0; i < as->descriptors.count && !as->stopped; i++) {
        encode_descriptor(as, &as->descriptors.items[i]);
        link_descriptor(as, &as->descriptors.items[i]);
    }
    for (size_t i = 0; i < as->program->sections.count; i++) {
        lw_section *section = &as->program->sections.items[i];
        if (section->relocations.count)
            qsort(section->relocations.items, section->relocations.count, sizeof(lw_relocation),
                  compare_relocations);
    }
}
