/* Labels, functions and instructions. */
#include "debug/symbols.h"

#include <inttypes.h>

#include "base/bits.h"
#include "emu/memory.h"
#include "isa/directives.h"
#include "object/link.h"

static uint64_t section_start(const lw_section *section) {
    return LW_IMAGE_ADDRESS + section->address;
}

static const lw_section *code_section_at(const lw_program *program, uint64_t address) {
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        if ((section->flags & LW_SECTION_CODE) && (section->flags & LW_SECTION_LOADED) &&
            address - section_start(section) < section->bytes.size)
            return section;
    }
    return NULL;
}

uint64_t lw_symbols_entry(lw_symbols *symbols, const lw_kernel *kernel) {
    return section_start(&symbols->program->sections.items[kernel->section]) + kernel->offset;
}

/* Until sizes are known, `size` holds a rank: of several at one address, the highest names it. */
static void add_function(lw_symbols *symbols, const char *name, uint64_t address, unsigned rank) {
    if (code_section_at(symbols->program, address))
        LW_PUSH(symbols->functions, (lw_label){name, address, rank, true});
}

static int compare_functions(const void *first, const void *second) {
    const lw_label *a = first, *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

static void size_functions(lw_symbols *symbols) {
    lw_label *functions = symbols->functions.items;
    size_t count = symbols->functions.count;
    if (count)
        qsort(functions, count, sizeof *functions, compare_functions);
    for (size_t i = 0; i < count; i++) {
        const lw_section *section = code_section_at(symbols->program, functions[i].address);
        uint64_t end = section_start(section) + section->bytes.size;
        if (i + 1 < count)
            end = LW_MIN(end, functions[i + 1].address);
        functions[i].size = end - functions[i].address;
    }
}

static void find_labels(lw_symbols *symbols) {
    const lw_program *program = symbols->program;
    for (size_t i = 0; i < program->sections.count; i++)
        if (program->sections.items[i].flags & LW_SECTION_CODE)
            add_function(symbols, program->sections.items[i].name,
                         section_start(&program->sections.items[i]), 0);
    for (size_t i = 0; i < program->symbols.count; i++) {
        const lw_symbol *symbol = &program->symbols.items[i];
        if (symbol->section >= program->sections.count || symbol->kind == LW_SYMBOL_SECTION ||
            !symbol->name || !lw_starts_name(*symbol->name))
            continue;
        const lw_section *section = &program->sections.items[symbol->section];
        uint64_t address = section_start(section) + symbol->offset;
        if (section->flags & LW_SECTION_LOADED)
            LW_PUSH(symbols->labels, (lw_label){symbol->name, address, symbol->size,
                                                section->flags & LW_SECTION_CODE});
        if (symbol->kind == LW_SYMBOL_FUNCTION)
            add_function(symbols, symbol->name, address, 1);
    }
    for (size_t i = 0; i < program->kernels.count; i++)
        add_function(symbols, program->kernels.items[i].name,
                     lw_symbols_entry(symbols, &program->kernels.items[i]), 2);
    size_functions(symbols);
}

lw_status lw_symbols_create(lw_program *program, lw_report *report, lw_symbols **created) {
    lw_status status = lw_program_link(program, report);
    if (status != LW_OK)
        return status;
    lw_symbols *symbols = *created = lw_allocate(1, sizeof *symbols);
    symbols->program = program;
    symbols->isa = program->target.chip->isa;
    symbols->sources = lw_allocate(program->sources.count, sizeof *symbols->sources);
    find_labels(symbols);
    return LW_OK;
}

void lw_symbols_destroy(lw_symbols *symbols) {
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->program->sources.count; i++) {
        lw_bytes_free(&symbols->sources[i].text);
        LW_LIST_FREE(symbols->sources[i].starts);
    }
    free(symbols->sources);
    LW_LIST_FREE(symbols->labels);
    LW_LIST_FREE(symbols->functions);
    LW_LIST_FREE(symbols->addresses);
    LW_LIST_FREE(symbols->names);
    LW_LIST_FREE(symbols->registers);
    LW_LIST_FREE(symbols->blocks);
    lw_arena_free(&symbols->arena);
    free(symbols);
}

bool lw_symbols_label_at(lw_symbols *symbols, size_t index, lw_label *label) {
    if (index < symbols->labels.count)
        *label = symbols->labels.items[index];
    return index < symbols->labels.count;
}

bool lw_symbols_function(lw_symbols *symbols, uint64_t address, lw_label *function) {
    for (size_t i = 0; i < symbols->functions.count; i++) {
        if (address - symbols->functions.items[i].address < symbols->functions.items[i].size) {
            *function = symbols->functions.items[i];
            return true;
        }
    }
    return false;
}

bool lw_symbols_find_label(lw_symbols *symbols, const char *name, uint64_t near, lw_label *label) {
    lw_label function = {0};
    lw_symbols_function(symbols, near, &function);
    bool found = false;
    for (size_t i = 0; i < symbols->labels.count; i++) {
        const lw_label *candidate = &symbols->labels.items[i];
        if (strcmp(candidate->name, name) == 0 &&
            (!found || candidate->address - function.address < function.size)) {
            *label = *candidate;
            found = true;
        }
    }
    return found;
}

const char *lw_symbols_name_address(lw_symbols *symbols, uint64_t address) {
    for (size_t i = 0; i < symbols->labels.count; i++)
        if (symbols->labels.items[i].address == address)
            return symbols->labels.items[i].name;
    return NULL;
}

const lw_kernel *lw_symbols_kernel_at(lw_symbols *symbols, uint64_t address) {
    const lw_kernel *best = NULL;
    for (size_t i = 0; i < symbols->program->kernels.count; i++) {
        const lw_kernel *kernel = &symbols->program->kernels.items[i];
        if (!best ||
            address - lw_symbols_entry(symbols, kernel) < address - lw_symbols_entry(symbols, best))
            best = kernel;
    }
    return best;
}

lw_target lw_symbols_target_at(lw_symbols *symbols, uint64_t address) {
    lw_target target = symbols->program->target;
    const lw_kernel *kernel = lw_symbols_kernel_at(symbols, address);
    target.wave_size = kernel ? kernel->wave_size : target.wave_size;
    return target;
}

void lw_symbols_lift(lw_symbols *symbols, uint64_t from, uint64_t to, lw_instruction_visitor *visit,
                     void *context) {
    const lw_section *section = code_section_at(symbols->program, from);
    if (!section)
        return;
    lw_target target = lw_symbols_target_at(symbols, from);
    lw_arena arena = {0};
    lw_builder *builder = lw_builder_create(&arena, target.wave_size);
    uint64_t start = section_start(section), end = start + section->bytes.size;
    for (uint64_t at = from; at < LW_MIN(to, end);) {
        lw_ir_begin(builder, at, 0);
        symbols->isa->meaning->lift(builder, target, section->bytes.data + (at - start),
                                    (size_t)(end - at));
        lw_instruction instruction = lw_ir_finish(builder);
        if (!instruction.size)
            instruction.size = (uint8_t)symbols->isa->directives->instruction_alignment;
        instruction.size = (uint8_t)LW_MIN(instruction.size, end - at);
        visit(context, &instruction);
        at += instruction.size;
    }
    lw_builder_destroy(builder);
    lw_arena_free(&arena);
}

static lw_type computed_type(const lw_instruction *instruction) {
    static const lw_type types[LW_IR_TYPE_COUNT] = {[LW_U32] = LW_TYPE_I32,
                                                    [LW_I32] = LW_TYPE_I32,
                                                    [LW_F32] = LW_TYPE_F32,
                                                    [LW_F64] = LW_TYPE_F64};
    lw_type found = LW_TYPE_UNKNOWN;
    for (size_t i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        if (lw_is_memory(op->opcode))
            return LW_TYPE_UNKNOWN;
        if (!(op->opcode >= LW_ADD && op->opcode <= LW_MUL_HIGH) &&
            !(op->opcode >= LW_DIV && op->opcode <= LW_CONVERT))
            continue;
        if (!types[op->type] || (found && found != types[op->type]))
            return LW_TYPE_UNKNOWN;
        found = types[op->type];
    }
    return found;
}

static void note_decoded(void *context, const lw_instruction *instruction) {
    lw_decoded *decoded = context;
    const lw_op *control = lw_control_of(instruction);
    bool jumps = control && control->opcode == LW_JUMP;
    decoded->size = instruction->size;
    decoded->computes = computed_type(instruction);
    decoded->is_call = jumps && instruction->write_count;
    decoded->is_return = jumps && !decoded->is_call && control->sources[0].kind != LW_CONSTANT;
}

static void print_instruction(lw_symbols *symbols, uint64_t address, const lw_decoded *decoded,
                              lw_bytes *text) {
    const lw_isa_syntax *syntax = symbols->isa->syntax;
    lw_target target = lw_symbols_target_at(symbols, address);
    lw_printing printing = {0};
    if (!syntax->disassemble(target, decoded->bytes, decoded->size, &printing, NULL)) {
        for (uint32_t i = 0; i < decoded->size; i++)
            lw_bytes_printf(text, "%s0x%02x", i ? ", " : ".byte ", decoded->bytes[i]);
        return;
    }
    lw_bytes destination = {0};
    if (printing.branches) {
        uint64_t to = address + (uint64_t)printing.branch_distance;
        lw_place place = lw_symbols_place(symbols, to);
        printing.branch_text = lw_symbols_name_address(symbols, to);
        if (!printing.branch_text && place.symbol) {
            lw_bytes_printf(&destination, "%s+0x%" PRIx64, place.symbol, place.offset);
            printing.branch_text = lw_bytes_text(&destination);
        }
    }
    syntax->disassemble(target, decoded->bytes, decoded->size, &printing, text);
    lw_bytes_free(&destination);
}

/* The printed mnemonic may have a suffix that the source leaves out. */
static bool spells_instruction(const char *line, const char *printed) {
    lw_span rest = lw_span_of(line), word = lw_scan_name(&rest);
    while (lw_scan_char(&rest, ':'))
        word = lw_scan_name(&rest);
    size_t length = lw_span_length(word);
    return length > 1 && strncmp(printed, word.start, length) == 0 && strchr("_ ", printed[length]);
}

bool lw_symbols_decode(lw_symbols *symbols, uint64_t address, lw_decoded *decoded, lw_bytes *text) {
    const lw_section *section = code_section_at(symbols->program, address);
    if (!section)
        return false;
    *decoded = (lw_decoded){.bytes = section->bytes.data + (address - section_start(section))};
    lw_symbols_lift(symbols, address, address + 1, note_decoded, decoded);
    lw_bytes printed = {0};
    print_instruction(symbols, address, decoded, &printed);
    const char *line = lw_symbols_place(symbols, address).text;
    decoded->is_line = line && spells_instruction(line, lw_bytes_text(&printed));
    if (text)
        lw_bytes_puts(text, lw_bytes_text(&printed));
    lw_bytes_free(&printed);
    return true;
}

typedef LW_LIST(uint64_t) address_list;

static void note_address(void *context, const lw_instruction *instruction) {
    LW_PUSH(*(address_list *)context, instruction->address);
}

uint64_t lw_symbols_back(lw_symbols *symbols, uint64_t address, size_t count) {
    lw_label function;
    if (!count || !lw_symbols_function(symbols, address, &function))
        return address;
    address_list before = {0};
    lw_symbols_lift(symbols, function.address, address, note_address, &before);
    uint64_t found = count < before.count ? before.items[before.count - count] : function.address;
    LW_LIST_FREE(before);
    return found;
}
