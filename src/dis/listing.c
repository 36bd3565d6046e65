/* The listing as a whole: its target, sections, symbols and metadata. */
#include "dis/listing.h"

#include <elf.h>
#include <inttypes.h>

#include "base/bits.h"
#include "isa/addresses.h"
#include "isa/directives.h"
#include "isa/syntax.h"
#include "object/hsa_descriptor.h"
#include "object/hsa_metadata.h"

enum { FLUSH_SIZE = 1 << 16 };

static inline void flush_if_large(lw_listing *listing) {
    if (listing->out->size < FLUSH_SIZE || !listing->options.flush)
        return;
    listing->options.flush(listing->options.context, listing->out);
    lw_bytes_truncate(listing->out, 0);
}

static lw_walk start_walk(lw_listing *listing, uint32_t index) {
    const lw_section *section = &listing->program->sections.items[index];
    return (lw_walk){.listing = listing,
                     .index = index,
                     .section = section,
                     .plan = &listing->sections[index],
                     .target = listing->program->target,
                     .size = lw_section_size(section),
                     .label = lw_listing_next_label(listing, index, 0)};
}

static bool holds_code(const lw_section *section) {
    return (section->flags & LW_SECTION_CODE) && section->type != LW_SECTION_ZEROS;
}

static const lw_symbol *symbol_of(const lw_walk *walk, const lw_mark *mark) {
    return &walk->listing->program->symbols.items[mark->symbol];
}

/* The next mark that the walk has reached, or NULL. A data object's mark moves `data_end`. */
static const lw_mark *take_mark(lw_walk *walk, uint64_t *data_end) {
    if (walk->mark == walk->plan->marks.count ||
        walk->plan->marks.items[walk->mark].offset > walk->at)
        return NULL;
    const lw_mark *mark = &walk->plan->marks.items[walk->mark++];
    const lw_symbol *symbol = symbol_of(walk, mark);
    uint64_t size = symbol->kind == LW_SYMBOL_OBJECT ? symbol->size : 0;
    if (walk->listing->symbols[mark->symbol].is_descriptor)
        size = sizeof(lw_hsa_descriptor);
    *data_end = LW_MAX(*data_end, mark->offset + LW_MIN(size, walk->size - mark->offset));
    if (mark->starts)
        walk->target.wave_size = mark->starts->wave_size;
    return mark;
}

/* No instruction runs across a symbol. */
static uint64_t next_mark(const lw_walk *walk) {
    return walk->mark < walk->plan->marks.count ? walk->plan->marks.items[walk->mark].offset
                                                : walk->size;
}

/* Code has an end label for its size, so that the size follows an edit. */
static bool has_end_label(const lw_walk *walk, const lw_symbol *symbol) {
    return holds_code(walk->section) && symbol->kind != LW_SYMBOL_OBJECT && symbol->size &&
           symbol->size <= walk->size - symbol->offset;
}

static void plan_code(lw_listing *listing, uint32_t index) {
    lw_walk walk = start_walk(listing, index);
    uint64_t data_end = 0;
    do {
        for (const lw_mark *mark; (mark = take_mark(&walk, &data_end));)
            if (has_end_label(&walk, symbol_of(&walk, mark)) &&
                (!mark->starts || listing->isa->directives->print_short_kernel))
                lw_listing_add_label(listing, index, mark->offset + symbol_of(&walk, mark)->size);
        walk.at = LW_MAX(walk.at, LW_MIN(data_end, next_mark(&walk)));
        lw_walk_find_branches(&walk, next_mark(&walk));
    } while (walk.mark < walk.plan->marks.count);
}

static void print_attributes(const lw_listing *listing, uint32_t index) {
    static const char *const visibilities[] = {
        [LW_INTERNAL] = "internal", [LW_HIDDEN] = "hidden", [LW_PROTECTED] = "protected"};
    const lw_symbol *symbol = &listing->program->symbols.items[index];
    const char *name = listing->symbols[index].name;
    if (symbol->binding != LW_BIND_LOCAL || symbol->section == LW_UNDEFINED)
        lw_bytes_printf(listing->out, ".%s %s\n",
                        symbol->binding == LW_BIND_WEAK ? "weak" : "globl", name);
    if (symbol->visibility != LW_VISIBLE && !listing->symbols[index].made_protected)
        lw_bytes_printf(listing->out, ".%s %s\n", visibilities[symbol->visibility], name);
    if (symbol->kind != LW_SYMBOL_PLAIN)
        lw_bytes_printf(listing->out, ".type %s, @%s\n", name,
                        symbol->kind == LW_SYMBOL_FUNCTION ? "function" : "object");
}

/* Follows a name. A place inside an instruction or a pointer is defined after it. */
static void define_here(const lw_walk *walk, uint64_t offset) {
    if (offset == walk->at)
        lw_bytes_puts(walk->listing->out, ":\n");
    else
        lw_bytes_printf(walk->listing->out, " = . - %" PRIu64 "\n", walk->at - offset);
}

static void put_alignment(lw_bytes *out, uint64_t alignment) {
    if (alignment > 1)
        lw_bytes_printf(out, ".p2align %u\n", lw_first_bit(alignment));
}

/* Only an alignment that the place has already, so that it adds no byte. */
static void print_alignment(const lw_walk *walk, uint64_t alignment) {
    if (walk->at && walk->at % alignment == 0 && alignment <= walk->section->alignment)
        put_alignment(walk->listing->out, alignment);
}

static void print_wave_size(lw_listing *listing, lw_target target) {
    if (target.wave_size != listing->wave_size)
        lw_bytes_printf(listing->out, ".target %s, wave%u\n", target.chip->name, target.wave_size);
    listing->wave_size = target.wave_size;
}

/* Where kernels have no descriptors, only the short form can describe one. */
static void print_short_form(const lw_kernel *kernel, lw_bytes *out) {
    lw_bytes_printf(out, ".kernel %s", kernel->name);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const lw_parameter *parameter = &kernel->parameters.items[i];
        lw_bytes_printf(out, ", %s: %s%s", parameter->name, lw_type_name(parameter->type),
                        parameter->kind == LW_ARGUMENT_BUFFER ? "*" : "");
    }
    lw_bytes_putc(out, '\n');
    for (size_t i = 0; i < kernel->shared_blocks.count; i++) {
        const lw_shared_block *block = &kernel->shared_blocks.items[i];
        lw_bytes_printf(out, ".shared %s, %u", block->name, block->size);
        if (block->offset)
            lw_bytes_printf(out, ", %u", 1U << lw_first_bit(block->offset));
        lw_bytes_putc(out, '\n');
    }
    if (kernel->private_bytes)
        lw_bytes_printf(out, ".private .Lstack, %u\n", kernel->private_bytes);
}

static void print_mark(lw_walk *walk, const lw_mark *mark) {
    lw_listing *listing = walk->listing;
    const lw_symbol *symbol = symbol_of(walk, mark);
    const char *name = listing->symbols[mark->symbol].name;
    if (symbol->kind != LW_SYMBOL_PLAIN || mark->starts)
        lw_bytes_putc(listing->out, '\n');
    if (mark->starts && !listing->isa->directives->print_short_kernel) {
        print_short_form(mark->starts, listing->out);
        return;
    }
    if (mark->starts) {
        print_wave_size(listing, walk->target);
        print_alignment(walk, listing->isa->directives->kernel_alignment);
    }
    if (listing->symbols[mark->symbol].is_descriptor)
        print_alignment(walk, sizeof(lw_hsa_descriptor));
    if (mark->descriptor && mark->offset == walk->at) {
        print_wave_size(listing, (lw_target){walk->target.chip, mark->describes->wave_size});
        lw_bytes_puts(listing->out, mark->descriptor);
        walk->at += sizeof(lw_hsa_descriptor);
        return;
    }
    print_attributes(listing, mark->symbol);
    if (has_end_label(walk, symbol)) {
        lw_bytes_printf(listing->out, ".size %s, ", name);
        lw_listing_put_label(listing, walk->index, symbol->offset + symbol->size, listing->out);
        lw_bytes_printf(listing->out, "-%s\n", name);
    } else if (symbol->size) {
        lw_bytes_printf(listing->out, ".size %s, %" PRIu64 "\n", name, symbol->size);
    }
    lw_bytes_puts(listing->out, name);
    define_here(walk, mark->offset);
}

static inline void print_labels(lw_walk *walk) {
    while (walk->label <= walk->at) {
        lw_listing_put_label(walk->listing, walk->index, walk->label, walk->listing->out);
        define_here(walk, walk->label);
        walk->label = lw_listing_next_label(walk->listing, walk->index, walk->label + 1);
    }
}

static void print_section_start(const lw_walk *walk) {
    const lw_section *section = walk->section;
    lw_bytes *out = walk->listing->out;
    bool merged = (section->flags & SHF_MERGE) && section->entry_size;
    const char *type = section->type == LW_SECTION_ZEROS  ? "nobits"
                       : section->type == LW_SECTION_NOTE ? "note"
                       : section->type == SHT_INIT_ARRAY  ? "init_array"
                       : section->type == SHT_FINI_ARRAY  ? "fini_array"
                                                          : "progbits";
    if (strcmp(section->name, ".text") == 0)
        lw_bytes_puts(out, "\n.text");
    else
        lw_bytes_printf(out, "\n.section %s, \"%s%s%s%s%s\", @%s",
                        lw_listing_quote(walk->listing, section->name),
                        section->flags & LW_SECTION_LOADED ? "a" : "",
                        section->flags & LW_SECTION_WRITE ? "w" : "",
                        section->flags & LW_SECTION_CODE ? "x" : "", merged ? "M" : "",
                        merged && (section->flags & SHF_STRINGS) ? "S" : "", type);
    if (merged)
        lw_bytes_printf(out, ", %" PRIu64, section->entry_size);
    lw_bytes_putc(out, '\n');
    put_alignment(out, section->alignment);
}

/* The gap before a kernel is left to `.p2align`, if that fills it with the same bytes. */
static bool skip_padding(lw_walk *walk, uint64_t end) {
    const lw_isa_directives *directives = walk->listing->isa->directives;
    uint64_t size = end - walk->at, alignment = directives->kernel_alignment;
    if (size >= alignment || end % alignment || walk->label <= end ||
        walk->mark == walk->plan->marks.count || !walk->plan->marks.items[walk->mark].starts ||
        walk->section->alignment < alignment)
        return false;
    const lw_reference *reference = lw_walk_reference(walk);
    lw_bytes *padding = &walk->listing->operand;
    lw_bytes_truncate(padding, 0);
    lw_bytes_fill(padding, 0, size);
    directives->pad_code(padding->data, size);
    if ((reference && reference->offset < end) ||
        memcmp(padding->data, walk->section->bytes.data + walk->at, size) != 0)
        return false;
    walk->at = end;
    return true;
}

static void print_code(lw_walk *walk, uint64_t end) {
    while (walk->at < end) {
        print_labels(walk);
        if (end - walk->at < walk->listing->isa->directives->kernel_alignment &&
            skip_padding(walk, end))
            return;
        if (!lw_walk_print_instruction(walk, end))
            lw_walk_print_data(walk,
                               LW_MIN(LW_MIN(end, walk->label),
                                      lw_align_up(walk->at + 1, lw_listing_unit(walk->listing))));
        flush_if_large(walk->listing);
    }
}

static void print_section(lw_listing *listing, uint32_t index) {
    lw_walk walk = start_walk(listing, index);
    uint64_t data_end = holds_code(walk.section) ? 0 : walk.size;
    print_section_start(&walk);
    for (;;) {
        print_labels(&walk);
        const lw_mark *mark = take_mark(&walk, &data_end);
        if (mark) {
            print_mark(&walk, mark);
        } else if (walk.at >= walk.size) {
            break;
        } else if (walk.at < data_end) {
            lw_walk_print_data(&walk, LW_MIN(LW_MIN(data_end, walk.label), next_mark(&walk)));
        } else {
            print_wave_size(listing, walk.target);
            print_code(&walk, next_mark(&walk));
        }
        flush_if_large(listing);
    }
}

static void print_heading(lw_listing *listing) {
    const lw_program *program = listing->program;
    listing->isa->directives->print_target(program->target, NULL, listing->out);
    if (program->target.wave_size != listing->wave_size) {
        lw_bytes_puts(listing->out, ".ifdef .lanewise\n");
        print_wave_size(listing, program->target);
        lw_bytes_puts(listing->out, ".endif\n");
    }
    if (program->object_version)
        lw_bytes_printf(listing->out, listing->isa->addresses->version_directive,
                        program->object_version);
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const lw_symbol *symbol = &program->symbols.items[i];
        if (!listing->symbols[i].name || symbol->section < program->sections.count)
            continue;
        print_attributes(listing, i);
        if (symbol->section == LW_ABSOLUTE)
            lw_bytes_printf(listing->out, ".set %s, %" PRId64 "\n", listing->symbols[i].name,
                            (int64_t)symbol->offset);
        flush_if_large(listing);
    }
}

static void print_program(lw_listing *listing) {
    const lw_program *program = listing->program;
    lw_listing_find_references(listing);
    for (uint32_t i = 0; i < program->sections.count; i++)
        if (holds_code(&program->sections.items[i]))
            plan_code(listing, i);
    print_heading(listing);
    /* Code goes first: a descriptor's directives read the attributes of its kernel's symbol. */
    for (int code = 1; code >= 0; code--)
        for (uint32_t i = 0; i < program->sections.count; i++)
            if (listing->sections[i].listed && holds_code(&program->sections.items[i]) == code)
                print_section(listing, i);
    if (!program->metadata)
        return;
    lw_bytes_printf(listing->out, "\n%s\n", listing->isa->directives->metadata_start);
    lw_hsa_print_metadata(program, listing->out);
    lw_bytes_printf(listing->out, "%s\n", listing->isa->directives->metadata_end);
}

static void print_plain_section(lw_listing *listing, uint32_t index) {
    lw_walk walk = start_walk(listing, index);
    for (uint64_t data_end = 0; walk.at < walk.size; flush_if_large(listing)) {
        while (take_mark(&walk, &data_end))
            continue;
        uint64_t end = next_mark(&walk);
        uint32_t size = 0;
        if (walk.at >= data_end && walk.at % lw_listing_unit(listing) == 0)
            size = listing->isa->syntax->disassemble(
                walk.target, walk.section->bytes.data + walk.at, end - walk.at,
                &(lw_printing){.as_vendor = true}, listing->out);
        if (size)
            lw_bytes_putc(listing->out, '\n');
        else
            lw_walk_print_data(&walk,
                               LW_MIN(end, lw_align_up(walk.at + 1, lw_listing_unit(listing))));
        walk.at += size;
    }
}

lw_status lw_disassemble(const lw_program *program, const lw_disassemble_options *options,
                         lw_report *report, lw_bytes *out) {
    (void)report;
    lw_listing listing = {
        .program = program,
        .isa = program->target.chip->isa,
        .options = options ? *options : (lw_disassemble_options){0},
        .out = out,
        .sections = lw_allocate(program->sections.count + 1, sizeof *listing.sections),
        .symbols = lw_allocate(program->symbols.count + 1, sizeof *listing.symbols),
        .wave_size = program->target.chip->isa->default_wave_size};
    lw_bytes_reserve(out, 0);
    lw_listing_name(&listing);
    if (!listing.options.plain)
        print_program(&listing);
    for (uint32_t i = 0; i < program->sections.count; i++) {
        if (listing.options.plain && holds_code(&program->sections.items[i]))
            print_plain_section(&listing, i);
        free(listing.sections[i].labels);
        LW_LIST_FREE(listing.sections[i].marks);
        LW_LIST_FREE(listing.sections[i].references);
    }
    free(listing.sections);
    free(listing.symbols);
    lw_bytes_free(&listing.operand);
    lw_arena_free(&listing.arena);
    return LW_OK;
}
