#include "cli/debug/inventory.h"

const char *cli_debug_register_name(cli_debug *debug, const lw_named_location *reg) {
    lw_named_location given;
    bool named = lw_symbols_given_name(debug->symbols, cli_debug_pc(debug), &reg->location, &given);
    return named && given.location.size == reg->location.size ? given.name : reg->name;
}

char cli_debug_register_format(const lw_named_location *reg, const uint64_t *bits, size_t count) {
    if (strncmp(reg->name, "exec", 4) == 0 || strncmp(reg->name, "vcc", 3) == 0)
        return 'x';
    return cli_guess_format(bits, count, reg->location.size);
}

bool cli_debug_region_at(cli_debug *debug, size_t index, cli_region *region) {
    const cli_launch *launch = cli_debug_launch(debug);
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const cli_binding *argument = &launch->arguments.items[i];
        const cli_buffer *buffer = argument->buffer;
        if (!buffer || !buffer->memory || index--)
            continue;
        *region = (cli_region){argument->name,
                               buffer->layout,
                               {LW_IN_GLOBAL, .address = lw_buffer_address(buffer->memory)},
                               lw_buffer_data(buffer->memory)};
        return true;
    }
    const lw_named_location *blocks = NULL;
    size_t count = lw_symbols_shared_blocks(debug->symbols, launch->launch.kernel, &blocks);
    if (index >= (count ? count : 1))
        return false;
    const char *name = count ? blocks[index].name : "shared";
    cli_value value;
    if (cli_debug_locate(debug, name, NULL, &value) != LW_OK || !value.location.size)
        return false;
    *region = (cli_region){name, value.layout, value.location, NULL};
    return true;
}

lw_location cli_region_element(const cli_region *region, size_t index) {
    lw_location location = region->start;
    location.size = (uint32_t)lw_type_size(region->layout.type);
    location.address += index * location.size;
    return location;
}
