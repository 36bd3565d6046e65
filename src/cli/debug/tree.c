#include "cli/debug/tree.h"

#include "cli/debug/expression.h"

/* Every load of an argument would repeat where the block of arguments is. */
static bool is_hidden(const cli_tree *tree, size_t index) {
    const lw_cause *cause = &tree->causes[index];
    if (!cause->is_address || cause->kind != LW_CAUSE_INPUT)
        return false;
    const lw_location *loaded = &tree->causes[cause->parent + 1].location;
    uint32_t offset = 0;
    return loaded->storage == LW_IN_GLOBAL &&
           lw_symbols_parameter_at(cli_debug_launch(tree->debug)->launch.kernel, loaded->address,
                                   &offset);
}

/* A value has one type wherever it is moved, so any node that shows its type speaks for all. */
static lw_type type_of(const cli_tree *tree, const lw_type *own_types, size_t index) {
    for (size_t i = 0; !own_types[index] && i < tree->count; i++)
        if (own_types[i] && tree->causes[i].value == tree->causes[index].value)
            return own_types[i];
    return own_types[index];
}

static lw_type own_type(const cli_tree *tree, const lw_cause *cause) {
    cli_value value = cli_debug_value_at(tree->debug, &cause->location);
    lw_decoded decoded = {0};
    if (!value.raw)
        return value.layout.rank ? LW_TYPE_UNKNOWN : value.layout.type;
    if (cause->kind == LW_CAUSE_INSTRUCTION)
        lw_symbols_decode(tree->debug->symbols, cause->pc, &decoded, NULL);
    return decoded.computes;
}

static bool has_later_sibling(const cli_tree *tree, size_t index) {
    unsigned depth = tree->causes[index].depth;
    do
        index++;
    while (index < tree->count && (tree->causes[index].depth > depth || is_hidden(tree, index)));
    return index < tree->count && tree->causes[index].depth == depth;
}

static void print_branches(const cli_tree *tree, size_t index, bool own, lw_bytes *out) {
    if (!index)
        return;
    print_branches(tree, tree->causes[index].parent, false, out);
    bool more = has_later_sibling(tree, index);
    lw_bytes_puts(out, own ? (more ? "├ " : "└ ") : (more ? "│ " : "  "));
}

/* The source has the author's names, so it is preferred wherever it is the instruction itself. */
static void print_instruction(const cli_tree *tree, const lw_cause *cause, const lw_cause *parent) {
    lw_symbols *symbols = tree->debug->symbols;
    lw_place place = lw_symbols_place(symbols, cause->pc);
    lw_span line = lw_span_trim(lw_span_of(place.text ? place.text : ""));
    lw_decoded decoded = {0};
    lw_symbols_decode(symbols, cause->pc, &decoded, NULL);
    if (cli_line_says_it_all(&decoded, &place)) {
        const char *slashes = strstr(line.start, "//");
        line.end = line.start + strcspn(line.start, ";");
        line.end = slashes && slashes < line.end ? slashes : line.end;
        lw_bytes_printf(tree->out, "%.*s", LW_SPAN_ARGS(lw_span_trim(line)));
        return;
    }
    lw_symbols_decode(symbols, cause->pc, &decoded, tree->out);
    if (place.text && (!parent || lw_symbols_place(symbols, parent->pc).text != place.text))
        cli_debug_put(tree->debug, CLI_DIM, cli_short_printf("  ; %.*s", LW_SPAN_ARGS(line)).text,
                      tree->out);
}

static void print_owner(const cli_tree *tree, const lw_cause *cause, const lw_cause *parent) {
    const cli_debug *debug = tree->debug;
    bool in_lane = cause->location.storage != LW_IN_SCALAR;
    if (parent && cli_same_wave(parent->wave, cause->wave) &&
        (cause->location.storage <= LW_IN_VECTOR || parent->lane == cause->lane))
        return;
    lw_bytes_puts(tree->out, "  (");
    if (!parent && debug->session.launches.count > 1)
        lw_bytes_printf(tree->out, "launch %zu, ", debug->launch + 1);
    lw_bytes_puts(tree->out, cli_debug_wave_text(debug, cause->wave).text);
    if (in_lane)
        lw_bytes_printf(tree->out, ", lane %u", cause->lane);
    lw_bytes_putc(tree->out, ')');
}

static const char *leaf_text(const cli_tree *tree, const lw_cause *cause) {
    const cli_debug *debug = tree->debug;
    const cli_buffer *buffer = cli_debug_buffer_at(debug, &cause->location);
    switch (cause->kind) {
    case LW_CAUSE_UNWRITTEN: return "never written";
    case LW_CAUSE_EDIT: return "set in the debugger";
    case LW_CAUSE_CUT: return "not followed";
    default: break;
    }
    for (size_t i = 0; i < debug->launch; i++)
        if (cli_launch_binds(&debug->session.launches.items[i], buffer))
            return "input from an earlier launch";
    return cause->location.storage == LW_IN_GLOBAL ? "input" : "input at entry";
}

/* Only at entry is a register sure to hold what its name in the short form says. */
static cli_short_text name_of(cli_debug *debug, const lw_cause *cause, uint64_t pc) {
    for (int i = CLI_AT_GROUP_X; cause->kind == LW_CAUSE_INPUT && i <= CLI_AT_GROUP_Z; i++) {
        const char *name = cli_position_names[i];
        lw_location reg;
        if (lw_symbols_parse_register(debug->symbols, pc, &name, &reg) &&
            reg.storage == cause->location.storage && reg.address == cause->location.address)
            return cli_short_printf("%s", cli_position_names[i]);
    }
    return cli_debug_location_text(debug, pc, &cause->location);
}

static void print_node(const cli_tree *tree, size_t index, const size_t *numbers, lw_type type) {
    cli_debug *debug = tree->debug;
    lw_bytes *out = tree->out;
    const lw_cause *cause = &tree->causes[index];
    const lw_cause *parent = index ? &tree->causes[cause->parent] : NULL;
    bool has_instruction = cause->kind == LW_CAUSE_INSTRUCTION || cause->kind == LW_CAUSE_REPEATED;
    uint64_t pc = has_instruction ? cause->pc : parent ? parent->pc : cli_debug_pc(debug);
    cli_value value = cli_debug_value_at(debug, &cause->location);
    if (!tree->format)
        cli_value_take_type(&value, type);
    lw_bytes_puts(out, cause->is_address ? "address: " : "");
    cli_debug_put(debug, CLI_BOLD, name_of(debug, cause, pc).text, out);
    lw_bytes_printf(out, " = %s  ", cli_value_text(&value, cause->value, tree->format).text);
    if (!has_instruction)
        lw_bytes_printf(out, "%s%s", leaf_text(tree, cause), parent ? ", read at " : "");
    if (has_instruction || parent)
        cli_debug_print_place(debug, pc, out);
    if (cause->kind == LW_CAUSE_REPEATED) {
        lw_bytes_printf(out, "  see #%zu", numbers[cause->same_as]);
    } else if (has_instruction) {
        lw_bytes_puts(out, "  ");
        print_instruction(tree, cause, parent);
        print_owner(tree, cause, parent);
    }
}

void cli_print_tree(const cli_tree *tree) {
    size_t *numbers = lw_allocate(tree->count, sizeof *numbers);
    lw_type *types = lw_allocate(tree->count, sizeof *types);
    for (size_t i = 0; i < tree->count; i++) {
        const lw_cause *cause = &tree->causes[i];
        types[i] = own_type(tree, cause);
        if (cause->kind != LW_CAUSE_INSTRUCTION)
            continue;
        lw_write write = {cause->moment, cause->pc, cause->wave, cause->lane, 0, cause->value};
        LW_PUSH(*tree->steps, (cli_write){write, tree->debug->launch, cause->location});
        numbers[i] = tree->steps->count;
    }
    int width = (int)strlen(cli_short_printf("#%zu", tree->steps->count).text);
    for (size_t i = 0; i < tree->count; i++) {
        if (is_hidden(tree, i))
            continue;
        lw_bytes margin = {0};
        lw_bytes_printf(&margin, "%-*s ", width,
                        numbers[i] ? cli_short_printf("#%zu", numbers[i]).text : "");
        print_branches(tree, i, true, &margin);
        cli_debug_put(tree->debug, CLI_DIM, lw_bytes_text(&margin), tree->out);
        lw_bytes_free(&margin);
        print_node(tree, i, numbers, type_of(tree, types, i));
        lw_bytes_putc(tree->out, '\n');
    }
    free(numbers);
    free(types);
}
