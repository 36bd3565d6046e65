/* What the listing calls things: symbols, and labels for places that have none. */
#include "dis/listing.h"

#include "base/bits.h"
#include "isa/directives.h"

const char *lw_listing_quote(lw_listing *listing, const char *name) {
    lw_span text = lw_span_of(name);
    if (lw_span_length(lw_scan_name(&text)) == strlen(name) && *name && strcmp(name, ".") != 0)
        return name;
    char *quoted = lw_arena_printf(&listing->arena, "\"%s\"", name);
    for (char *at = quoted + 1; at[1]; at++)
        if ((uint8_t)*at < ' ' || *at == '"' || *at == '\\')
            *at = '_';
    return quoted;
}

/* What is not loaded describes the code as it was, and would be wrong after an edit. The GOT of a
 * linked program is made again from the loads that use it. */
static void choose_sections(lw_listing *listing) {
    const lw_program *program = listing->program;
    uint64_t free_from = 0;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        lw_listed_section *plan = &listing->sections[i];
        plan->listed = (section->flags & (LW_SECTION_LOADED | LW_SECTION_CODE)) &&
                       !(program->linked && strcmp(section->name, ".got") == 0);
        if (!plan->listed)
            continue;
        plan->label_base = LW_MAX(section->address, free_from);
        free_from = plan->label_base + lw_section_size(section) + 1;
    }
}

static bool no_named_register(lw_parse_host *host, lw_span name, lw_register *out) {
    (void)host, (void)name, (void)out;
    return false;
}

static void ignore_report(lw_parse_host *host, lw_severity severity, lw_span at,
                          const char *message, const char *fix) {
    (void)host, (void)severity, (void)at, (void)message, (void)fix;
}

static bool reads_as_register(const lw_listing *listing, const char *name) {
    lw_parse_host host = {.target = listing->program->target,
                          .named_register = no_named_register,
                          .report = ignore_report};
    lw_span text = lw_span_of(name);
    lw_register reg;
    return *name != '"' && listing->isa->syntax->parse_register(&host, &text, &reg);
}

static bool is_listed(const lw_listing *listing, const lw_symbol *symbol) {
    if (!*symbol->name || symbol->kind == LW_SYMBOL_SECTION)
        return false;
    if (symbol->section == LW_UNDEFINED)
        return true;
    if (symbol->temporary || strncmp(symbol->name, ".L", 2) == 0)
        return false;
    if (symbol->section == LW_ABSOLUTE) /* those with a dot are the assembler's own */
        return symbol->name[0] != '.';
    return listing->sections[symbol->section].listed &&
           symbol->offset <= lw_section_size(&listing->program->sections.items[symbol->section]);
}

/* A linked object may have local symbols of one name from several sources. */
static void name_symbol(lw_listing *listing, uint32_t index, lw_map *taken) {
    const lw_symbol *symbol = &listing->program->symbols.items[index];
    const char *name = lw_listing_quote(listing, symbol->name);
    for (unsigned suffix = index; lw_map_find(taken, lw_span_of(name)); suffix++)
        name = lw_listing_quote(listing,
                                lw_arena_printf(&listing->arena, "%s.%u", symbol->name, suffix));
    lw_map_put(taken, lw_span_of(name), index);
    listing->symbols[index].name = name;
    listing->symbols[index].is_operand = !reads_as_register(listing, name);
    if (symbol->section < listing->program->sections.count)
        LW_PUSH(listing->sections[symbol->section].marks,
                (lw_mark){.offset = symbol->offset, .symbol = index});
}

static int compare_marks(const void *left, const void *right) {
    const lw_mark *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static lw_mark *mark_of(const lw_listing *listing, uint32_t index) {
    if (index == LW_UNDEFINED || !listing->symbols[index].name)
        return NULL;
    const lw_symbol *symbol = &listing->program->symbols.items[index];
    if (symbol->section >= listing->program->sections.count)
        return NULL;
    const lw_listed_section *plan = &listing->sections[symbol->section];
    return bsearch(&(lw_mark){.offset = symbol->offset, .symbol = index}, plan->marks.items,
                   plan->marks.count, sizeof(lw_mark), compare_marks);
}

/* The directives make the descriptor's symbol, with the binding and visibility that the kernel's
 * has at the time. Then they make the kernel's protected, if it was visible. */
static void describe_kernel(lw_listing *listing, const lw_kernel *kernel) {
    const lw_program *program = listing->program;
    lw_mark *code = mark_of(listing, lw_program_find_symbol(program, lw_span_of(kernel->name)));
    lw_mark *descriptor = mark_of(listing, kernel->descriptor);
    const lw_symbol *entry = code ? &program->symbols.items[code->symbol] : NULL;
    if (descriptor)
        listing->symbols[descriptor->symbol].is_descriptor = true;
    if (!entry || entry->section != kernel->section || entry->offset != kernel->offset)
        return;
    code->starts = kernel;
    if (!descriptor || listing->symbols[code->symbol].name != entry->name)
        return;
    const lw_symbol *symbol = &program->symbols.items[descriptor->symbol];
    const uint8_t *bytes = program->sections.items[symbol->section].bytes.data + symbol->offset;
    lw_bytes_truncate(&listing->operand, 0);
    if (symbol->binding != entry->binding ||
        !listing->isa->directives->print_descriptor(
            (lw_target){program->target.chip, kernel->wave_size}, kernel, bytes, &listing->operand))
        return;
    descriptor->describes = kernel;
    descriptor->descriptor = lw_arena_string(&listing->arena, lw_bytes_text(&listing->operand));
    listing->symbols[code->symbol].made_protected =
        entry->visibility == LW_PROTECTED && symbol->visibility == LW_VISIBLE;
}

void lw_listing_name(lw_listing *listing) {
    const lw_program *program = listing->program;
    choose_sections(listing);
    lw_map taken = {0};
    for (int locals = 0; locals <= 1; locals++)
        for (uint32_t i = 0; i < program->symbols.count; i++)
            if ((program->symbols.items[i].binding == LW_BIND_LOCAL) == locals &&
                is_listed(listing, &program->symbols.items[i]))
                name_symbol(listing, i, &taken);
    lw_map_free(&taken);
    for (size_t i = 0; i < program->sections.count; i++)
        if (listing->sections[i].marks.count)
            qsort(listing->sections[i].marks.items, listing->sections[i].marks.count,
                  sizeof(lw_mark), compare_marks);
    for (size_t i = 0; i < program->kernels.count; i++)
        describe_kernel(listing, &program->kernels.items[i]);
}

const lw_mark *lw_listing_mark_before(const lw_listing *listing, uint32_t section, uint64_t offset,
                                      bool (*test)(const lw_listing *listing, uint32_t symbol)) {
    const lw_mark *marks = listing->sections[section].marks.items;
    size_t low = 0, high = listing->sections[section].marks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (marks[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i > 0 && marks[i - 1].offset == marks[low - 1].offset; i--)
        if (listing->symbols[marks[i - 1].symbol].is_operand && test(listing, marks[i - 1].symbol))
            return &marks[i - 1];
    return NULL;
}

static bool is_local(const lw_listing *listing, uint32_t symbol) {
    return listing->program->symbols.items[symbol].binding == LW_BIND_LOCAL;
}

uint32_t lw_listing_local_at(const lw_listing *listing, uint32_t section, uint64_t offset) {
    const lw_mark *mark = lw_listing_mark_before(listing, section, offset, is_local);
    return mark && mark->offset == offset ? mark->symbol : LW_UNDEFINED;
}

static size_t label_words(const lw_listing *listing, uint32_t section) {
    return lw_section_size(&listing->program->sections.items[section]) / 64 + 1;
}

void lw_listing_add_label(lw_listing *listing, uint32_t section, uint64_t offset) {
    lw_listed_section *plan = &listing->sections[section];
    if (!plan->labels)
        plan->labels = lw_allocate(label_words(listing, section), sizeof *plan->labels);
    plan->labels[offset / 64] |= UINT64_C(1) << offset % 64;
}

uint64_t lw_listing_next_label(const lw_listing *listing, uint32_t section, uint64_t from) {
    const uint64_t *labels = listing->sections[section].labels;
    uint64_t passed = lw_low_bits(from % 64);
    for (size_t i = from / 64, count = label_words(listing, section); labels && i < count;
         i++, passed = 0)
        if (labels[i] & ~passed)
            return i * 64 + lw_first_bit(labels[i] & ~passed);
    return UINT64_MAX;
}

void lw_listing_put_label(const lw_listing *listing, uint32_t section, uint64_t offset,
                          lw_bytes *out) {
    lw_bytes_puts(out, ".L");
    lw_put_hex(out, listing->sections[section].label_base + offset, 1);
}
