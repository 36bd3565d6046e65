#include "object/elf_dynamic.h"

#include "base/bits.h"
#include "object/hsa_elf.h"
#include "object/link.h"

enum { RANK_LOCAL, RANK_UNDEFINED, RANK_FIRST_BUCKET };
enum { BLOOM_BITS_PER_SYMBOL = 12, BLOOM_SHIFT = 26, SYMBOLS_PER_BUCKET = 4 };

static uint32_t gnu_hash(const char *name) {
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (uint8_t)*name;
    return hash;
}

static uint32_t sysv_hash(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (uint8_t)*name;
        hash ^= (hash >> 24) & 0xf0;
    }
    return hash & 0x0fffffff;
}

bool lw_elf_is_dynamic(const lw_program *program, const lw_section *section,
                       const lw_relocation *relocation) {
    uint32_t home = program->symbols.items[relocation->symbol].section;
    if (!(section->flags & LW_SECTION_LOADED) || !lw_relocation_is_absolute(relocation->kind))
        return false;
    return home == LW_UNDEFINED ||
           (home != LW_ABSOLUTE && (program->sections.items[home].flags & LW_SECTION_LOADED));
}

/* Otherwise the loader only adds the image's base. */
static bool names_symbol(const lw_elf_draft *draft, const lw_relocation *relocation) {
    const lw_symbol *symbol = &draft->program->symbols.items[relocation->symbol];
    return relocation->kind != LW_ABS64 || symbol->section == LW_UNDEFINED ||
           (!lw_elf_is_local(draft, symbol) && symbol->visibility == LW_VISIBLE);
}

static int compare_exports(const void *left, const void *right) {
    const struct lw_elf_export *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->symbol < b->symbol ? -1 : 1;
}

static void choose_exports(lw_elf_dynamic *tables, const lw_elf_draft *draft) {
    const lw_program *program = draft->program;
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        for (size_t i = 0; i < section->relocations.count; i++) {
            const lw_relocation *relocation = &section->relocations.items[i];
            if (lw_elf_is_dynamic(program, section, relocation) && names_symbol(draft, relocation))
                tables->numbers[relocation->symbol] = 1;
        }
    }
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const lw_symbol *symbol = &program->symbols.items[i];
        uint32_t rank = symbol->section == LW_UNDEFINED  ? RANK_UNDEFINED
                        : lw_elf_is_local(draft, symbol) ? RANK_LOCAL
                                                         : RANK_FIRST_BUCKET;
        bool needed = tables->numbers[i];
        if (!needed && (rank != RANK_FIRST_BUCKET || symbol->temporary))
            continue;
        LW_PUSH(tables->exports, (struct lw_elf_export){i, gnu_hash(symbol->name), rank, needed});
        tables->first_hashed += rank != RANK_FIRST_BUCKET;
    }
    uint32_t hashed = (uint32_t)tables->exports.count - tables->first_hashed;
    tables->bucket_count = LW_MAX(hashed / SYMBOLS_PER_BUCKET, 1);
    for (size_t i = 0; i < tables->exports.count; i++)
        if (tables->exports.items[i].rank == RANK_FIRST_BUCKET)
            tables->exports.items[i].rank += tables->exports.items[i].hash % tables->bucket_count;
    if (tables->exports.count)
        qsort(tables->exports.items, tables->exports.count, sizeof *tables->exports.items,
              compare_exports);
}

void lw_elf_dynamic_begin(lw_elf_dynamic *tables, lw_elf_draft *draft) {
    *tables = (lw_elf_dynamic){
        .numbers = lw_allocate(draft->program->symbols.count + 1, sizeof *tables->numbers)};
    choose_exports(tables, draft);
    uint32_t strings = lw_elf_add_table(draft, ".dynstr", SHT_STRTAB, SHF_ALLOC, LW_UNDEFINED);
    uint32_t symbols = lw_elf_add_table(draft, ".dynsym", SHT_DYNSYM, SHF_ALLOC, strings);
    tables->strings = strings;
    tables->symbols = symbols;
    tables->gnu_hash = lw_elf_add_table(draft, ".gnu.hash", SHT_GNU_HASH, SHF_ALLOC, symbols);
    tables->hash = lw_elf_add_table(draft, ".hash", SHT_HASH, SHF_ALLOC, symbols);
    tables->relocations = lw_elf_add_table(draft, ".rela.dyn", SHT_RELA, SHF_ALLOC, symbols);
    tables->dynamic =
        lw_elf_add_table(draft, ".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, strings);
}

void lw_elf_dynamic_free(lw_elf_dynamic *tables) {
    LW_LIST_FREE(tables->exports);
    free(tables->numbers);
}

static lw_bytes *restart(lw_elf_draft *draft, uint32_t section, size_t kept) {
    lw_bytes *bytes = &lw_elf_section_at(draft, section)->bytes;
    lw_bytes_truncate(bytes, kept);
    return bytes;
}

static void fill_symbols(lw_elf_dynamic *tables, lw_elf_draft *draft) {
    restart(draft, tables->strings, 1);
    restart(draft, tables->symbols, sizeof(Elf64_Sym));
    draft->slots.items[tables->symbols].info = 1;
    for (size_t i = 0; i < tables->exports.count; i++) {
        const struct lw_elf_export *export = &tables->exports.items[i];
        lw_symbol symbol = draft->program->symbols.items[export->symbol];
        /* ROCm's loader takes a symbol without a type for one that is defined elsewhere. */
        if (export->needed && symbol.section != LW_UNDEFINED && symbol.kind != LW_SYMBOL_FUNCTION)
            symbol.kind = LW_SYMBOL_OBJECT;
        tables->numbers[export->symbol] = lw_elf_put_symbol(draft, tables->symbols, &symbol);
    }
}

static void fill_gnu_hash(const lw_elf_dynamic *tables, lw_bytes *out) {
    uint32_t first = tables->first_hashed, count = (uint32_t)tables->exports.count - first;
    uint32_t words = 1;
    while (words <= (uint64_t)count * BLOOM_BITS_PER_SYMBOL / 64)
        words *= 2;
    uint32_t header[] = {tables->bucket_count, first + 1, words, BLOOM_SHIFT};
    lw_bytes_append(out, header, sizeof header);
    lw_bytes_fill(out, 0, words * 8 + (tables->bucket_count + count) * 4);
    uint8_t *bloom = out->data + sizeof header, *buckets = bloom + words * 8;
    uint8_t *chain = buckets + tables->bucket_count * 4;
    for (uint32_t i = 0; i < count; i++) {
        const struct lw_elf_export *export = &tables->exports.items[first + i];
        uint8_t *word = bloom + export->hash / 64 % words * 8;
        lw_store64(word, lw_load64(word) | UINT64_C(1) << export->hash % 64 |
                             UINT64_C(1) << (export->hash >> BLOOM_SHIFT) % 64);
        if (!i || export[-1].rank != export->rank)
            lw_store32(buckets + (export->rank - RANK_FIRST_BUCKET) * 4, first + i + 1);
        bool last = i + 1 == count || export[1].rank != export->rank;
        lw_store32(chain + i * 4, (export->hash & ~1U) | last);
    }
}

static void fill_hash(const lw_elf_dynamic *tables, const lw_program *program, lw_bytes *out) {
    uint32_t count = (uint32_t)tables->exports.count + 1;
    uint32_t header[] = {count, count};
    lw_bytes_append(out, header, sizeof header);
    lw_bytes_fill(out, 0, count * 8);
    uint8_t *buckets = out->data + sizeof header, *chain = buckets + count * 4;
    for (uint32_t i = 1; i < count; i++) {
        const char *name = program->symbols.items[tables->exports.items[i - 1].symbol].name;
        uint8_t *bucket = buckets + sysv_hash(name) % count * 4;
        lw_store32(chain + i * 4, lw_load32(bucket));
        lw_store32(bucket, i);
    }
}

static void put_relocations(const lw_elf_dynamic *tables, const lw_elf_draft *draft, bool named,
                            lw_bytes *out) {
    const lw_program *program = draft->program;
    for (size_t s = 0; s < program->sections.count; s++) {
        const lw_section *section = &program->sections.items[s];
        for (size_t i = 0; i < section->relocations.count; i++) {
            const lw_relocation *relocation = &section->relocations.items[i];
            if (!lw_elf_is_dynamic(program, section, relocation) ||
                names_symbol(draft, relocation) != named)
                continue;
            Elf64_Rela entry = {section->address + relocation->offset, LW_HSA_RELATIVE64,
                                relocation->addend};
            if (named)
                entry.r_info = ELF64_R_INFO(tables->numbers[relocation->symbol],
                                            lw_hsa_relocation_type(relocation->kind));
            else
                entry.r_addend = (int64_t)lw_symbol_address(
                    program, &program->symbols.items[relocation->symbol], (uint64_t)entry.r_addend);
            lw_bytes_append(out, &entry, sizeof entry);
        }
    }
}

static void put_tag(lw_bytes *out, int64_t tag, uint64_t value) {
    lw_bytes_append(out, &(Elf64_Dyn){tag, {value}}, sizeof(Elf64_Dyn));
}

void lw_elf_dynamic_fill(lw_elf_dynamic *tables, lw_elf_draft *draft) {
    fill_symbols(tables, draft);
    fill_gnu_hash(tables, restart(draft, tables->gnu_hash, 0));
    fill_hash(tables, draft->program, restart(draft, tables->hash, 0));
    lw_bytes *relocations = restart(draft, tables->relocations, 0);
    put_relocations(tables, draft, false, relocations);
    size_t relative = relocations->size / sizeof(Elf64_Rela);
    put_relocations(tables, draft, true, relocations);

    const lw_section *sections = draft->program->sections.items;
    lw_bytes *out = restart(draft, tables->dynamic, 0);
    if (relocations->size) {
        put_tag(out, DT_RELA, sections[tables->relocations].address);
        put_tag(out, DT_RELASZ, relocations->size);
        put_tag(out, DT_RELAENT, sizeof(Elf64_Rela));
    }
    if (relative)
        put_tag(out, DT_RELACOUNT, relative);
    put_tag(out, DT_SYMTAB, sections[tables->symbols].address);
    put_tag(out, DT_SYMENT, sizeof(Elf64_Sym));
    put_tag(out, DT_STRTAB, sections[tables->strings].address);
    put_tag(out, DT_STRSZ, sections[tables->strings].bytes.size);
    put_tag(out, DT_GNU_HASH, sections[tables->gnu_hash].address);
    put_tag(out, DT_HASH, sections[tables->hash].address);
    put_tag(out, DT_NULL, 0);
}
