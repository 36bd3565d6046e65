/* One description of the layout serves reading and writing. */
#include "object/container.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/link.h"

static const char magic[8] = "\177LWOBJ\r\n";

enum { VERSION = 1, MOST_REGISTERS = 256, MOST_BYTES = 1 << 20, WIDEST_PARAMETER = 8 };

typedef struct stream {
    lw_program *program;
    lw_bytes *out; /* NULL while reading */
    const uint8_t *end;
    size_t left;
    bool damaged;
} stream;

static const uint8_t *take(stream *s, uint64_t size) {
    s->damaged |= size > s->left;
    if (s->damaged)
        return NULL;
    s->left -= size;
    return s->end - s->left - size;
}

/* Seven bits a byte, lowest first. After damage, every number reads as zero. */
static uint64_t number(stream *s, uint64_t value, uint64_t most) {
    if (s->out) {
        for (uint64_t rest = value, more = 1; more; rest = more) {
            more = rest >> 7;
            lw_bytes_putc(s->out, (char)((rest & 0x7f) | (more ? 0x80 : 0)));
        }
        return value;
    }
    value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = take(s, 1);
        value |= byte ? (uint64_t)(*byte & 0x7f) << shift : 0;
        if (!byte || *byte < 0x80)
            break;
    }
    s->damaged |= value > most;
    return s->damaged ? 0 : value;
}

#define NUMBER(s, field, most) ((field) = (__typeof__(field))number(s, (uint64_t)(field), most))

static void block(stream *s, lw_bytes *bytes) {
    size_t size = number(s, bytes->size, s->left);
    const uint8_t *data = s->out ? bytes->data : take(s, size);
    if (data && size)
        lw_bytes_append(s->out ? s->out : bytes, data, size);
}

static void text(stream *s, const char **string) {
    if (s->out) {
        const char *given = *string ? *string : "";
        lw_bytes_append(s->out, given, number(s, strlen(given), 0));
        return;
    }
    size_t size = number(s, 0, s->left);
    const char *data = (const char *)take(s, size);
    *string = data ? lw_arena_text(&s->program->arena, data, size) : "";
}

static void require(stream *s, bool condition) {
    s->damaged |= !condition;
}

/* A count, and then each item. */
#define LIST(s, list, transfer, ...) \
    for (size_t i = 0, count = number(s, (list).count, (s)->left); \
         i < count && ((s)->out || !(s)->damaged); i++) { \
        if (!(s)->out) \
            LW_PUSH(list, (__typeof__(*(list).items)){0}); \
        transfer(s, &(list).items[i], ##__VA_ARGS__); \
    }

static void source(stream *s, lw_source *item) {
    text(s, &item->name);
    block(s, &item->text);
}

static void line(stream *s, lw_line *item) {
    NUMBER(s, item->offset, UINT32_MAX);
    NUMBER(s, item->file, UINT32_MAX);
    NUMBER(s, item->line, UINT32_MAX);
    NUMBER(s, item->column, UINT32_MAX);
    require(s, item->file < s->program->sources.count || !(item->file | item->line));
}

static void relocation(stream *s, lw_relocation *item, const lw_section *owner) {
    NUMBER(s, item->offset, owner->bytes.size);
    NUMBER(s, item->kind, LW_GOT_REL32_HI);
    NUMBER(s, item->symbol, UINT32_MAX);
    NUMBER(s, item->addend, UINT64_MAX);
    require(s, item->offset + lw_relocation_size(item->kind) <= owner->bytes.size);
}

static void section(stream *s, lw_section *item) {
    text(s, &item->name);
    NUMBER(s, item->type, UINT32_MAX);
    NUMBER(s, item->flags, UINT64_MAX);
    NUMBER(s, item->alignment, LW_LARGEST_IMAGE);
    NUMBER(s, item->entry_size, UINT64_MAX);
    NUMBER(s, item->zero_size, LW_LARGEST_IMAGE);
    block(s, &item->bytes);
    require(s, __builtin_popcountll(item->alignment) == 1 &&
                   !(item->type == LW_SECTION_ZEROS && item->bytes.size));
    LIST(s, item->relocations, relocation, item)
    LIST(s, item->lines, line)
}

static void symbol(stream *s, lw_symbol *item) {
    text(s, &item->name);
    NUMBER(s, item->section, UINT32_MAX);
    NUMBER(s, item->offset, UINT64_MAX);
    NUMBER(s, item->size, UINT64_MAX);
    NUMBER(s, item->binding, LW_BIND_WEAK);
    NUMBER(s, item->kind, LW_SYMBOL_SECTION);
    NUMBER(s, item->visibility, LW_PROTECTED);
    NUMBER(s, item->temporary, 1);
    require(s, item->section < s->program->sections.count || item->section >= LW_ABSOLUTE);
}

static void parameter(stream *s, lw_parameter *item, const lw_kernel *owner) {
    text(s, &item->name);
    const char *type = s->out ? lw_type_name(item->type) : "";
    text(s, &type);
    item->type = lw_type_from_name(type, strlen(type));
    bool pointer = number(s, item->kind == LW_ARGUMENT_BUFFER, 1);
    item->kind = pointer ? LW_ARGUMENT_BUFFER : LW_ARGUMENT_VALUE;
    item->size = pointer ? WIDEST_PARAMETER : (uint32_t)lw_type_size(item->type);
    NUMBER(s, item->offset, owner->argument_bytes);
    require(s, item->type != LW_TYPE_UNKNOWN && item->offset + item->size <= owner->argument_bytes);
}

static void shared_block(stream *s, lw_shared_block *item, const lw_kernel *owner) {
    text(s, &item->name);
    NUMBER(s, item->offset, owner->shared_bytes);
    NUMBER(s, item->size, owner->shared_bytes - item->offset);
}

static void register_name(stream *s, lw_register_name *item) {
    text(s, &item->name);
    NUMBER(s, item->reg.vector, 1);
    NUMBER(s, item->reg.half, 2);
    NUMBER(s, item->reg.index, MOST_REGISTERS);
    NUMBER(s, item->reg.count, MOST_REGISTERS);
    NUMBER(s, item->from, UINT64_MAX);
    NUMBER(s, item->to, UINT64_MAX);
}

static void kernel(stream *s, lw_kernel *item) {
    const lw_program *program = s->program;
    item->descriptor = LW_UNDEFINED;
    item->wave_size = program->target.wave_size;
    item->parameters_known = true;
    text(s, &item->name);
    NUMBER(s, item->section, UINT32_MAX);
    NUMBER(s, item->offset, UINT64_MAX);
    require(s, item->section < program->sections.count &&
                   (program->sections.items[item->section].flags & LW_SECTION_CODE) &&
                   item->offset <= program->sections.items[item->section].bytes.size);
    NUMBER(s, item->shared_bytes, MOST_BYTES);
    NUMBER(s, item->private_bytes, MOST_BYTES);
    NUMBER(s, item->argument_bytes, MOST_BYTES);
    NUMBER(s, item->scalar_registers, 2 * MOST_REGISTERS);
    NUMBER(s, item->vector_registers, MOST_REGISTERS);
    line(s, &item->declared);
    LIST(s, item->parameters, parameter, item)
    LIST(s, item->shared_blocks, shared_block, item)
    LIST(s, item->register_names, register_name)
}

static void whole(stream *s, const char **chip) {
    lw_program *program = s->program;
    text(s, chip);
    NUMBER(s, program->target.wave_size, 64);
    LIST(s, program->sources, source)
    LIST(s, program->sections, section)
    LIST(s, program->symbols, symbol)
    LIST(s, program->kernels, kernel)
}

bool lw_is_container(const void *bytes, size_t size) {
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

void lw_container_write(lw_program *program, lw_bytes *out) {
    stream s = {.program = program, .out = out};
    const char *chip = program->target.chip->name;
    lw_bytes_append(out, magic, sizeof magic);
    number(&s, VERSION, VERSION);
    whole(&s, &chip);
}

static void index_symbols(stream *s) {
    lw_program *program = s->program;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *owner = &program->sections.items[i];
        for (size_t k = 0; k < owner->relocations.count; k++)
            require(s, owner->relocations.items[k].symbol < program->symbols.count);
    }
    __typeof__(program->symbols) symbols = program->symbols;
    program->symbols = (__typeof__(program->symbols)){0};
    for (size_t i = 0; i < symbols.count; i++)
        lw_program_add_symbol(program, &symbols.items[i]);
    LW_LIST_FREE(symbols);
}

lw_status lw_container_read(lw_program *program, const void *bytes, size_t size, lw_report *report,
                            const char **chip) {
    stream s = {.program = program, .end = (const uint8_t *)bytes + size, .left = size};
    take(&s, sizeof magic);
    uint64_t version = number(&s, 0, UINT64_MAX);
    if (version > VERSION)
        return lw_report_fail(report, LW_UNSUPPORTED, program->name,
                              "it is a container of version %llu, and only %d is supported",
                              (unsigned long long)version, VERSION);
    whole(&s, chip);
    index_symbols(&s);
    if (s.damaged || s.left || !version)
        return lw_report_fail(
            report, LW_USAGE_ERROR, program->name,
            "it is damaged: the container is cut short, or a field is out of range");
    return LW_OK;
}
