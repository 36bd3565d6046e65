/* The names of registers, parameters and blocks of shared memory. */
#include "debug/symbols.h"

#include "base/bits.h"
#include "emu/memory.h"
#include "isa/directives.h"

static lw_location slots_location(lw_value slots) {
    return (lw_location){.storage = slots.kind == LW_VECTOR ? LW_IN_VECTOR : LW_IN_SCALAR,
                         .address = 4 * (uint64_t)slots.slot,
                         .size = 4U * slots.words};
}

static bool slots_are_called(const lw_symbols *symbols, lw_value slots, const lw_bytes *name) {
    lw_bytes own = {0};
    symbols->isa->meaning->name_slots(symbols->program->target, slots, &own);
    bool same = strcmp(lw_bytes_text(&own), lw_bytes_text(name)) == 0;
    lw_bytes_free(&own);
    return same;
}

/* A register's number is its slot, unless it is part of the mask of active lanes. */
static lw_location register_location(const lw_symbols *symbols, lw_register reg) {
    lw_value slots = reg.vector ? lw_vector(reg.index, reg.count) : lw_scalar(reg.index, reg.count);
    lw_register whole = {.vector = reg.vector, .index = reg.index, .count = reg.count};
    lw_bytes name = {0};
    symbols->isa->syntax->print_register(symbols->program->target, whole, &name);
    for (unsigned slot = LW_SLOT_EXEC; slot + reg.count <= LW_SLOT_MODE; slot++)
        if (slots_are_called(symbols, lw_scalar(slot, reg.count), &name))
            slots = lw_scalar(slot, reg.count);
    lw_bytes_free(&name);
    lw_location location = slots_location(slots);
    if (reg.half) {
        location.address += reg.half == 2 ? 2 : 0;
        location.size = 2;
    }
    return location;
}

static bool holds_at(lw_symbols *symbols, const lw_kernel *kernel, const lw_register_name *name,
                     uint64_t pc) {
    uint64_t offset = pc - lw_symbols_entry(symbols, kernel) + kernel->offset;
    return offset >= name->from && offset < name->to;
}

typedef struct register_host {
    lw_parse_host host;
    lw_symbols *symbols;
    uint64_t pc;
} register_host;

/* Other kernels choose their own first registers. */
static bool is_short_form(lw_symbols *symbols, const lw_kernel *kernel) {
    const lw_program *program = symbols->program;
    if (kernel->declared.file >= program->sources.count)
        return false;
    const char *line = lw_symbols_line_text(
        symbols, program->sources.items[kernel->declared.file].name, kernel->declared.line);
    return line && strstr(line, ".kernel");
}

/* A name that holds only elsewhere in the kernel is better than none. */
static bool find_named_register(lw_parse_host *host, lw_span name, lw_register *out) {
    const register_host *own = (register_host *)host;
    const lw_kernel *kernel = lw_symbols_kernel_at(own->symbols, own->pc);
    bool found = false;
    for (size_t i = 0; kernel && i < kernel->register_names.count; i++) {
        const lw_register_name *given = &kernel->register_names.items[i];
        if (lw_span_is(name, given->name) &&
            (!found || holds_at(own->symbols, kernel, given, own->pc))) {
            *out = given->reg;
            found = true;
        }
    }
    if (found || !kernel || !is_short_form(own->symbols, kernel))
        return found;
    const char *entry = NULL;
    for (size_t i = 0;
         (entry = own->symbols->isa->directives->entry_register(host->target, i, out)); i++)
        if (lw_span_is(name, entry))
            return true;
    return false;
}

static bool scan_decimal(lw_parse_host *host, lw_span *text, bool stop_at_bar, lw_expression *out) {
    (void)host;
    (void)stop_at_bar;
    if (!lw_is_digit(lw_scan_peek(text)))
        return false;
    char *end = NULL;
    *out = (lw_expression){.kind = LW_INTEGER, .integer = strtoll(text->start, &end, 10)};
    out->text = (lw_span){text->start, end};
    text->start = end;
    return true;
}

static void report_nothing(lw_parse_host *host, lw_severity severity, lw_span at,
                           const char *message, const char *fix) {
    (void)host, (void)severity, (void)at, (void)message, (void)fix;
}

bool lw_symbols_parse_register(lw_symbols *symbols, uint64_t pc, const char **text,
                               lw_location *location) {
    register_host own = {
        {lw_symbols_target_at(symbols, pc), scan_decimal, find_named_register, report_nothing},
        symbols,
        pc};
    lw_span whole = lw_span_of(*text), after = whole, name = lw_scan_name(&after), rest = name;
    lw_register reg, part;
    bool is_name = symbols->isa->syntax->parse_register(&own.host, &rest, &reg);
    /* Brackets after a vector register's name pick a lane, and not a part of its range. */
    if (!(is_name && reg.vector) &&
        symbols->isa->syntax->parse_register(&own.host, &whole, &part)) {
        *location = register_location(symbols, part);
        *text = whole.start;
        return true;
    }
    if (!is_name && !lw_span_is(name, "pc"))
        return false;
    *location = is_name ? register_location(symbols, reg)
                        : (lw_location){.storage = LW_IN_PC, .size = sizeof(uint64_t)};
    *text = name.end;
    return true;
}

void lw_symbols_print_register(lw_symbols *symbols, const lw_location *location, lw_bytes *out) {
    unsigned slot = (unsigned)(location->address / 4);
    unsigned words = (unsigned)((location->address + location->size + 3) / 4) - slot;
    if (location->storage == LW_IN_PC)
        lw_bytes_puts(out, "pc");
    else
        symbols->isa->meaning->name_slots(
            symbols->program->target,
            location->storage == LW_IN_VECTOR ? lw_vector(slot, words) : lw_scalar(slot, words),
            out);
}

size_t lw_symbols_register_names(lw_symbols *symbols, uint64_t pc,
                                 const lw_named_location **names) {
    const lw_kernel *kernel = lw_symbols_kernel_at(symbols, pc);
    symbols->names.count = 0;
    for (size_t i = kernel ? kernel->register_names.count : 0; i-- > 0;) {
        const lw_register_name *name = &kernel->register_names.items[i];
        if (holds_at(symbols, kernel, name, pc))
            LW_PUSH(symbols->names,
                    (lw_named_location){name->name, register_location(symbols, name->reg)});
    }
    *names = symbols->names.items;
    return symbols->names.count;
}

bool lw_symbols_given_name(lw_symbols *symbols, uint64_t pc, const lw_location *location,
                           lw_named_location *name) {
    const lw_kernel *kernel = lw_symbols_kernel_at(symbols, pc);
    for (size_t i = kernel ? kernel->register_names.count : 0; i-- > 0;) {
        const lw_register_name *given = &kernel->register_names.items[i];
        if (!holds_at(symbols, kernel, given, pc))
            continue;
        lw_location named = register_location(symbols, given->reg);
        if (named.storage == location->storage && named.address <= location->address &&
            location->address + location->size <= named.address + named.size) {
            *name = (lw_named_location){given->name, named};
            return true;
        }
    }
    return false;
}

typedef struct register_census {
    bool scalars[LW_SCALAR_REGISTERS], vectors[LW_VECTOR_REGISTERS];
    bool calls;
} register_census;

static void count_uses(register_census *census, const lw_register_use *uses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool vector = uses[i].kind == LW_VECTOR;
        unsigned limit = vector ? LW_COUNT(census->vectors) : LW_COUNT(census->scalars);
        for (unsigned slot = uses[i].slot; slot < uses[i].slot + uses[i].words && slot < limit;
             slot++)
            (vector ? census->vectors : census->scalars)[slot] = true;
    }
}

static void count_registers(void *context, const lw_instruction *instruction) {
    register_census *census = context;
    const lw_op *control = lw_control_of(instruction);
    census->calls |= control && control->opcode == LW_JUMP && instruction->write_count;
    count_uses(census, instruction->reads, instruction->read_count);
    count_uses(census, instruction->writes, instruction->write_count);
}

static void take_census(lw_symbols *symbols, const lw_kernel *kernel, register_census *census) {
    lw_label own = {0};
    lw_symbols_function(symbols, lw_symbols_entry(symbols, kernel), &own);
    lw_symbols_lift(symbols, own.address, own.address + own.size, count_registers, census);
    for (size_t i = 0; census->calls && i < symbols->functions.count; i++) {
        uint64_t from = symbols->functions.items[i].address;
        if (lw_symbols_entry(symbols, lw_symbols_kernel_at(symbols, from)) != from)
            lw_symbols_lift(symbols, from, from + symbols->functions.items[i].size, count_registers,
                            census);
    }
}

static void list_register(lw_symbols *symbols, lw_value slots) {
    lw_named_location listed = {.location = slots_location(slots)};
    lw_bytes name = {0};
    lw_symbols_print_register(symbols, &listed.location, &name);
    listed.name = lw_arena_string(&symbols->arena, lw_bytes_text(&name));
    lw_bytes_free(&name);
    LW_PUSH(symbols->registers, listed);
}

size_t lw_symbols_registers(lw_symbols *symbols, const lw_kernel *kernel,
                            const lw_named_location **registers) {
    if (symbols->registers_of != kernel) {
        register_census census = {0};
        take_census(symbols, kernel, &census);
        symbols->registers_of = kernel;
        symbols->registers.count = 0;
        list_register(symbols, lw_scalar(LW_SLOT_EXEC, kernel->wave_size / 32));
        for (unsigned slot = 0; slot < LW_SCALAR_REGISTERS; slot++)
            if (census.scalars[slot])
                list_register(symbols, lw_scalar(slot, 1));
        for (unsigned slot = 0; slot < LW_VECTOR_REGISTERS; slot++)
            if (census.vectors[slot])
                list_register(symbols, lw_vector(slot, 1));
    }
    *registers = symbols->registers.items;
    return symbols->registers.count;
}

const lw_parameter *lw_symbols_parameter_at(const lw_kernel *kernel, uint64_t address,
                                            uint32_t *offset) {
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const lw_parameter *parameter = &kernel->parameters.items[i];
        uint64_t within = address - LW_ARGUMENTS_ADDRESS - parameter->offset;
        if (within < parameter->size) {
            *offset = (uint32_t)within;
            return parameter;
        }
    }
    return NULL;
}

size_t lw_symbols_shared_blocks(lw_symbols *symbols, const lw_kernel *kernel,
                                const lw_named_location **blocks) {
    symbols->blocks.count = 0;
    for (size_t i = 0; i < kernel->shared_blocks.count; i++) {
        const lw_shared_block *block = &kernel->shared_blocks.items[i];
        lw_location location = {
            .storage = LW_IN_SHARED, .address = block->offset, .size = block->size};
        LW_PUSH(symbols->blocks, (lw_named_location){block->name, location});
    }
    *blocks = symbols->blocks.items;
    return symbols->blocks.count;
}
