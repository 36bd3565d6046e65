/* `.target`, `.kernel`, `.shared`, `.private` and `.reg`. A kernel's start, end and descriptor are
 * assembled from the vendor's text that they stand for, so `as -S` cannot disagree with `as`. */
#include "asm/assembler.h"

enum { POINTER_SIZE = 8, WIDEST_ACCESS = 16 };

static lw_kernel *current_kernel(const lw_assembler *as) {
    return &as->program->kernels.items[as->scope - 1];
}

static bool target(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_scan_blanks(text);
    lw_span name = {text->start, text->start};
    while (text->start < text->end && (lw_continues_name(*text->start) || *text->start == '-'))
        name.end = ++text->start;
    if (lw_span_empty(name))
        return lw_asm_expected(as, *text, "a target's name") || lw_asm_stop(as);
    if (!lw_asm_select_chip(as, name))
        return false;
    uint32_t wave_size = as->isa->default_wave_size;
    if (lw_scan_char(text, ',')) {
        lw_span before = *text;
        lw_span word = lw_scan_name(text);
        if (!lw_span_is(word, "wave32") && !lw_span_is(word, "wave64"))
            return lw_asm_expected(as, before, "`wave32` or `wave64`");
        wave_size = lw_span_is(word, "wave64") ? 64 : 32;
    }
    if (!as->options->wave64)
        as->host.parse.target.wave_size = wave_size;
    as->wave_size_stated = true;
    return true;
}

const lw_local *lw_asm_find_local(const lw_assembler *as, lw_span name) {
    if (!as->locals.count)
        return NULL;
    const size_t *index = lw_map_find(&as->kernel_names, name);
    index = index ? index : lw_map_find(&as->file_names, name);
    return index ? &as->locals.items[*index] : NULL;
}

static lw_local *add_local(lw_assembler *as, lw_local_kind kind, lw_span name) {
    lw_map_put(as->scope ? &as->kernel_names : &as->file_names, name, as->locals.count);
    LW_PUSH(as->locals,
            (lw_local){.kind = kind,
                       .name = lw_arena_text(&as->program->arena, name.start, lw_span_length(name)),
                       .scope = as->scope});
    return &LW_LAST(as->locals);
}

/* The vendor's text calls it `.Lkernel.name`, which stays out of the symbol table. */
static const char *add_offset(lw_assembler *as, lw_local_kind kind, lw_span name, uint32_t offset) {
    lw_local *local = add_local(as, kind, name);
    local->offset = offset;
    local->spelling = lw_arena_printf(&as->arena, ".L%s.%s", current_kernel(as)->name, local->name);
    if (as->echoing)
        lw_bytes_printf(&as->echo, ".set %s, %u\n", local->spelling, offset);
    return local->name;
}

static lw_local *add_register(lw_assembler *as, lw_local_kind kind, lw_span name, lw_register reg) {
    lw_local *local = add_local(as, kind, name);
    lw_bytes spelling = {0};
    as->isa->syntax->print_register(as->host.parse.target, reg, &spelling);
    local->spelling = lw_arena_string(&as->arena, lw_bytes_text(&spelling));
    lw_bytes_free(&spelling);
    uint64_t from = as->scope ? as->program->sections.items[current_kernel(as)->section].bytes.size
                              : as->program->sections.items[0].bytes.size;
    local->name_of = (lw_register_name){local->name, reg, from, UINT64_MAX};
    return local;
}

bool lw_asm_is_register(lw_assembler *as, lw_span name) {
    lw_register reg;
    as->muted = true;
    bool found = as->isa->syntax->parse_register(&as->host.parse, &name, &reg);
    as->muted = false;
    return found && lw_span_empty(name);
}

/* Only a name from `.reg` may be given again, and only to another register. */
static bool take_new_name(lw_assembler *as, lw_span *text, lw_local_kind kind, lw_span *name) {
    *name = lw_scan_name(text);
    if (lw_span_empty(*name))
        return lw_asm_expected(as, *text, "a name");
    const lw_local *old = lw_asm_find_local(as, *name);
    if (old && kind == LW_LOCAL_REGISTER && old->kind == kind && !old->given)
        return true;
    if (old && old->kind != LW_LOCAL_REGISTER)
        lw_asm_error(as, *name, "this kernel already has something named `%s`", old->name);
    else if (old || lw_asm_is_register(as, *name))
        lw_asm_error(as, *name, "`%.*s` is the name of a register", LW_SPAN_ARGS(*name));
    else if (lw_is_among(*name, as->isa->directives->keywords))
        lw_asm_error(as, *name, "instructions would read this name as a modifier");
    else
        return true;
    return lw_asm_fix(as, "choose another name");
}

static bool take_type(lw_assembler *as, lw_span *text, lw_parameter *parameter) {
    lw_span before = *text;
    lw_span word = lw_scan_name(text);
    parameter->type = lw_type_from_name(word.start, lw_span_length(word));
    if (parameter->type == LW_TYPE_UNKNOWN) {
        lw_asm_expected(as, before, "a type");
        return lw_asm_fix(as, "use u8 to u64, i8 to i64, f16, bf16, f32 or f64; a `*` after it "
                              "makes a pointer");
    }
    bool pointer = lw_scan_char(text, '*');
    parameter->kind = pointer ? LW_ARGUMENT_BUFFER : LW_ARGUMENT_VALUE;
    parameter->size = pointer ? POINTER_SIZE : (uint32_t)lw_type_size(parameter->type);
    return true;
}

/* No register is narrower than two bytes. */
static bool put_in_register(lw_assembler *as, lw_span name, lw_parameter *parameter) {
    lw_register reg;
    parameter->offset += parameter->offset % 2;
    bool fits = as->isa->directives->parameter_register(parameter, &reg);
    lw_local *local = add_register(as, LW_LOCAL_PARAMETER, name, reg);
    local->offset = parameter->offset;
    parameter->name = local->name;
    return fits || lw_asm_error(as, name, "no register is left for this parameter");
}

/* A parameter with a bad type is still defined, so that its uses give no further errors. */
static bool take_parameter(lw_assembler *as, lw_span *text) {
    lw_span name;
    lw_parameter parameter = {.size = POINTER_SIZE};
    if (!take_new_name(as, text, LW_LOCAL_PARAMETER, &name))
        return false;
    bool good = (lw_scan_char(text, ':') ||
                 lw_asm_expected(as, *text, "`:` and a type, as in `x: f32*`")) &&
                take_type(as, text, &parameter);
    lw_kernel *kernel = current_kernel(as);
    parameter.offset = (uint32_t)lw_align_up(kernel->argument_bytes, parameter.size);
    if (as->isa->directives->parameter_register)
        good &= put_in_register(as, name, &parameter);
    else
        parameter.name = add_offset(as, LW_LOCAL_PARAMETER, name, parameter.offset);
    kernel->argument_bytes = parameter.offset + parameter.size;
    LW_PUSH(kernel->parameters, parameter);
    return good;
}

static void take_parameters(lw_assembler *as, lw_span *text) {
    while (lw_scan_peek(text)) {
        if ((lw_scan_char(text, ',') || lw_asm_expected(as, *text, "a comma and a parameter")) &&
            take_parameter(as, text))
            continue;
        while (text->start < text->end && *text->start != ',')
            text->start++;
    }
    /* Arguments are loaded in whole words. */
    current_kernel(as)->argument_bytes =
        (uint32_t)lw_align_up(current_kernel(as)->argument_bytes, 4);
}

void lw_asm_end_kernel(lw_assembler *as) {
    if (!as->scope)
        return;
    const lw_kernel *kernel = current_kernel(as);
    /* First, since a parameter may have the kernel's own name. */
    lw_map_free(&as->kernel_names);
    bool elsewhere = as->section.current != kernel->section;
    lw_bytes text = {0};
    lw_bytes_printf(&text, "%s.size %s, . - %s\n%s", elsewhere ? ".pushsection .text\n" : "",
                    kernel->name, kernel->name, elsewhere ? ".popsection\n" : "");
    lw_asm_echo_before(as, lw_bytes_text(&text));
    bool echoing = as->echoing;
    as->echoing = false;
    lw_asm_run_generated(as, &text, as->scopes.items[as->scope].origin);
    as->echoing = echoing;
    as->scopes.items[as->scope].end = as->program->sections.items[kernel->section].bytes.size;
    as->scope = 0;
}

static void begin_kernel(lw_assembler *as, lw_span name, lw_origin_id origin) {
    const lw_isa_directives *isa = as->isa->directives;
    lw_kernel kernel = {
        .name = lw_arena_text(&as->program->arena, name.start, lw_span_length(name)),
        .descriptor = LW_UNDEFINED,
        .wave_size = as->host.parse.target.wave_size,
        .parameters_known = true,
        .declared = lw_asm_origin_line(as, origin),
    };
    lw_bytes text = {0};
    lw_bytes_printf(&text, ".text\n.globl %s\n.balign %u\n.type %s, @function\n%s:\n", kernel.name,
                    isa->kernel_alignment, kernel.name, kernel.name);
    lw_asm_run_generated(as, &text, origin);
    kernel.section = as->section.current;
    kernel.offset = lw_asm_section(as)->bytes.size;
    LW_PUSH(as->program->kernels, kernel);

    lw_scope scope = {.origin = origin, .vector_registers = 1};
    as->scope = (uint32_t)as->scopes.count;
    lw_register reg;
    const char *given = NULL;
    for (size_t i = 0; (given = isa->entry_register(as->host.parse.target, i, &reg)); i++) {
        add_register(as, LW_LOCAL_REGISTER, lw_span_of(given), reg)->given = true;
        uint32_t *count = reg.vector ? &scope.vector_registers : &scope.scalar_registers;
        *count = LW_MAX(*count, (uint32_t)reg.index + reg.count);
    }
    LW_PUSH(as->scopes, scope);
}

static bool kernel(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_span name = lw_scan_name(text);
    if (!lw_asm_need_chip(as, (lw_span){0}))
        return false;
    if (lw_span_empty(name) || lw_span_is(name, ".") || lw_scan_peek(text) == ':') {
        lw_asm_expected(as, lw_span_empty(name) ? *text : name, "the kernel's name first");
        lw_asm_fix(as, "write it as `.kernel name, x: f32*, n: u32`");
        return lw_asm_stop(as);
    }
    lw_asm_end_kernel(as);
    as->wave_size_stated = true;
    begin_kernel(as, name, lw_asm_origin(as, name));
    take_parameters(as, text);
    return true;
}

/* A block is aligned for the widest access that divides its size, unless the source says how. */
static bool reserve(lw_assembler *as, lw_span *text, int is_shared) {
    if (!as->scope) {
        lw_asm_error(as, (lw_span){0}, "this memory belongs to no kernel");
        return lw_asm_fix(as, "move the line below its `.kernel`");
    }
    lw_span name;
    int64_t size = 0;
    if (!take_new_name(as, text, LW_LOCAL_BLOCK, &name) || !lw_asm_comma(as, text) ||
        !lw_asm_constant_in(as, text, 0, UINT32_MAX, "a size", &size))
        return false;
    uint64_t alignment = UINT64_C(1) << lw_first_bit((uint64_t)size | WIDEST_ACCESS);
    if (lw_scan_char(text, ',') && !lw_asm_alignment(as, text, false, &alignment))
        return false;
    lw_kernel *owner = current_kernel(as);
    uint32_t *used = is_shared ? &owner->shared_bytes : &owner->private_bytes;
    uint32_t most = is_shared ? as->isa->directives->most_shared_bytes
                              : as->isa->directives->most_private_bytes;
    uint64_t offset = lw_align_up(*used, alignment);
    const char *kept = add_offset(as, LW_LOCAL_BLOCK, name, (uint32_t)offset);
    if (offset + (uint64_t)size > most)
        return lw_asm_error(as, (lw_span){0}, "that makes %llu bytes of %s memory; %s has %u",
                            (unsigned long long)offset + (unsigned long long)size,
                            is_shared ? "shared" : "private", is_shared ? "a group" : "a thread",
                            most);
    *used = (uint32_t)offset + (uint32_t)size;
    if (is_shared)
        LW_PUSH(owner->shared_blocks, (lw_shared_block){kept, (uint32_t)offset, (uint32_t)size});
    return true;
}

static bool name_register(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_span name;
    lw_register reg;
    if (!lw_asm_need_chip(as, (lw_span){0}) || !take_new_name(as, text, LW_LOCAL_REGISTER, &name) ||
        !lw_asm_comma(as, text))
        return false;
    lw_span before = *text;
    if (!as->isa->syntax->parse_register(&as->host.parse, text, &reg))
        return lw_asm_expected(as, before, "a register or a range of registers");
    const size_t *old = lw_map_find(as->scope ? &as->kernel_names : &as->file_names, name);
    size_t replaced = old ? *old : SIZE_MAX;
    uint64_t from = add_register(as, LW_LOCAL_REGISTER, name, reg)->name_of.from;
    if (old)
        as->locals.items[replaced].name_of.to = from;
    return true;
}

/* A kernel that refers to other code may run any of it, and so needs the most registers that any
 * of it needs. An address of code in a table could be anyone's. */
static void find_reach(lw_assembler *as) {
    const lw_section *sections = as->program->sections.items;
    for (size_t i = 0; i < as->fixups.count; i++) {
        const lw_fixup *fixup = &as->fixups.items[i];
        lw_value value = lw_asm_evaluate(as, as->kept.items[fixup->value].term);
        const lw_asm_symbol *label = lw_asm_symbol_at(as, value.plus);
        if (label->state != LW_LABEL || !(sections[label->out.section].flags & LW_SECTION_CODE) ||
            !(sections[fixup->section].flags & LW_SECTION_LOADED))
            continue;
        if (!(sections[fixup->section].flags & LW_SECTION_CODE))
            as->scopes.items[0].reaches_out = true;
        else if (fixup->scope && label->scope != fixup->scope)
            as->scopes.items[fixup->scope].reaches_out = true;
    }
}

void lw_asm_describe_kernels(lw_assembler *as) {
    if (!as->program->kernels.count)
        return;
    find_reach(as);
    lw_scope all = {0};
    for (size_t i = 0; i < as->scopes.count; i++) {
        all.scalar_registers = LW_MAX(all.scalar_registers, as->scopes.items[i].scalar_registers);
        all.vector_registers = LW_MAX(all.vector_registers, as->scopes.items[i].vector_registers);
    }
    for (size_t i = 0; i < as->program->kernels.count; i++) {
        lw_kernel *described = &as->program->kernels.items[i];
        const lw_scope *own = &as->scopes.items[i + 1];
        const lw_scope *counts = own->reaches_out || as->scopes.items[0].reaches_out ? &all : own;
        described->scalar_registers = counts->scalar_registers;
        described->vector_registers = counts->vector_registers;
        if (!as->isa->directives->print_short_kernel)
            continue;
        lw_bytes text = {0};
        lw_bytes_putc(&text, '\n');
        as->isa->directives->print_short_kernel(described, &text);
        lw_asm_run_generated(as, &text, own->origin);
    }
}

void lw_asm_export_register_names(lw_assembler *as, lw_kernel *owner, uint32_t scope) {
    for (size_t i = 0; i < as->locals.count; i++) {
        const lw_local *local = &as->locals.items[i];
        if (local->kind != LW_LOCAL_REGISTER || local->given ||
            (local->scope && local->scope != scope))
            continue;
        lw_register_name name = local->name_of;
        name.from = LW_MAX(name.from, owner->offset);
        name.to = scope ? LW_MIN(name.to, as->scopes.items[scope].end) : name.to;
        if (name.from < name.to)
            LW_PUSH(owner->register_names, name);
    }
}

const lw_asm_directive lw_short_form_directives[] = {
    {".target", target, .echo = LW_ECHO_DROP},
    {".kernel", kernel, .echo = LW_ECHO_COMMENT},
    {".shared", reserve, true, .echo = LW_ECHO_COMMENT},
    {".private", reserve, false, .echo = LW_ECHO_COMMENT},
    {".reg", name_register, .echo = LW_ECHO_COMMENT},
    {0},
};
