#include "device/amd/kfd_topology.h"

#include <errno.h>
#include <stdio.h>

#include "base/bits.h"
#include "base/file.h"

#define NODES "/sys/devices/virtual/kfd/kfd/topology/nodes"

/* Returns an errno. */
static int read_node_file(unsigned node, const char *name, lw_bytes *text) {
    char path[128];
    snprintf(path, sizeof path, NODES "/%u/%s", node, name);
    lw_bytes_free(text);
    return lw_read_file(path, 1 << 16, text);
}

/* From lines of `name value`; 0 if there is none. */
static uint32_t property(const lw_bytes *text, const char *name) {
    size_t length = strlen(name);
    for (const char *line = lw_bytes_text(text); *line; line += strspn(line, "\n")) {
        if (strncmp(line, name, length) == 0 && line[length] == ' ')
            return (uint32_t)strtoul(line + length, NULL, 10);
        line += strcspn(line, "\n");
    }
    return 0;
}

/* The driver refuses a queue whose areas have other sizes. Only newer ones say which they want. */
static void size_save_area(const lw_card *card, const lw_bytes *properties, lw_kfd_node *node) {
    enum { WAVES_PER_UNIT = 32, STACK_PER_WAVE = 12, STACK_EXTRA = 48, DEBUGGER_PER_WAVE = 32 };
    enum { SGPRS = 0x4000, SHARED = 0x10000, HARDWARE_REGISTERS = 0x1000 };
    bool large = strcmp(card->chip, "gfx1100") == 0 || strcmp(card->chip, "gfx1101") == 0;
    uint64_t unit_bytes = (large ? 0x60000U : 0x40000U) + SGPRS + SHARED + HARDWARE_REGISTERS;
    uint64_t waves = (uint64_t)card->compute_units * WAVES_PER_UNIT;
    node->debugger_bytes = (uint32_t)(waves * DEBUGGER_PER_WAVE);
    node->control_stack_bytes = property(properties, "ctl_stack_size");
    node->save_bytes = property(properties, "cwsr_size");
    if (node->save_bytes && node->control_stack_bytes)
        return;
    node->control_stack_bytes =
        (uint32_t)lw_align_up(waves * STACK_PER_WAVE + STACK_EXTRA, LW_CARD_PAGE);
    node->save_bytes = node->control_stack_bytes +
                       (uint32_t)lw_align_up(unit_bytes * card->compute_units, LW_CARD_PAGE);
}

static void read_properties(lw_card *card, const lw_bytes *text, lw_kfd_node *node) {
    uint32_t version = property(text, "gfx_target_version");
    snprintf(card->chip, sizeof card->chip, "gfx%u%x%x", version / 10000, version / 100 % 100,
             version % 100);
    card->compute_units = property(text, "simd_count") / LW_MAX(property(text, "simd_per_cu"), 1);
    card->shader_engines =
        property(text, "array_count") / LW_MAX(property(text, "simd_arrays_per_engine"), 1);
    node->render_minor = property(text, "drm_render_minor");
    size_save_area(card, text, node);
}

static lw_status read_node(lw_card *card, unsigned number, lw_bytes *text, lw_kfd_node *node) {
    enum { PUBLIC_FRAME_BUFFER = 1 };
    snprintf(card->location, sizeof card->location, "node %u of /dev/kfd", number);
    int error = read_node_file(number, "properties", text);
    if (error)
        return lw_card_fail(card, "cannot read " NODES "/%u/properties: %s", number,
                            strerror(error));
    read_properties(card, text, node);
    card->vram_is_hidden = read_node_file(number, "mem_banks/0/properties", text) != 0 ||
                           property(text, "heap_type") != PUBLIC_FRAME_BUFFER;
    return LW_OK;
}

lw_status lw_kfd_find_node(lw_card *card, unsigned index, lw_kfd_node *node) {
    enum { MOST_NODES = 256 };
    lw_bytes text = {0};
    unsigned count = 0, number = 0;
    /* Processors are nodes too, with an id of zero. A container may hide some nodes. */
    for (; number < MOST_NODES; number++) {
        int error = read_node_file(number, "gpu_id", &text);
        node->gpu_id = error ? 0 : (uint32_t)strtoul(lw_bytes_text(&text), NULL, 10);
        if (error == ENOENT || (node->gpu_id && count++ == index))
            break;
    }
    lw_status status = count > index ? read_node(card, number, &text, node)
                       : number ? lw_card_absent(card, count, "the compute driver, KFD, has none")
                                : lw_card_absent(card, 0, "the amdgpu driver is not loaded");
    lw_bytes_free(&text);
    return status;
}
