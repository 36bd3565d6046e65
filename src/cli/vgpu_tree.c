#include "cli/vgpu_tree.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "vgpu/contract.h"

#define CARD "/sys/devices/pci0000:00/0000:03:00.0"
#define TOPOLOGY "/sys/devices/virtual/kfd/kfd/topology"

typedef struct tree {
    const char *root;
    lw_arena arena;
    int error;
} tree;

/* Returns the path within the root, whose folders then exist. */
static const char *make_way(tree *t, const char *path) {
    char *full = lw_arena_printf(&t->arena, "%s%s", t->root, path);
    for (char *slash = full + strlen(t->root); (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(full, 0700);
        *slash = '/';
    }
    return full;
}

LW_PRINTF(3) static void add_file(tree *t, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = lw_arena_vprintf(&t->arena, format, arguments);
    va_end(arguments);
    FILE *file = fopen(make_way(t, path), "w");
    if (file)
        fputs(text, file);
    if (!file || fclose(file) != 0)
        t->error = errno;
}

static void add_link(tree *t, const char *path, const char *target) {
    if (symlink(make_way(t, target), make_way(t, path)) != 0)
        t->error = errno;
}

static void add_card(tree *t) {
    add_file(t, VGPU_RENDER_NODE, "%s", "");
    add_file(t, CARD "/vendor", "0x1002\n");
    add_file(t, CARD "/device", "0x%x\n", VGPU_DEVICE_ID);
    add_file(t, CARD "/revision", "0x%x\n", VGPU_REVISION);
    add_file(t, CARD "/subsystem_vendor", "0x1002\n");
    add_file(t, CARD "/subsystem_device", "0x0e3b\n");
    add_file(t, CARD "/uevent", "DRIVER=amdgpu\nPCI_ID=1002:%X\nPCI_SLOT_NAME=0000:03:00.0\n",
             VGPU_DEVICE_ID);
    add_link(t, CARD "/subsystem", "/sys/bus/pci");
    add_link(t, CARD "/driver", "/sys/bus/pci/drivers/amdgpu");
    add_file(t, CARD "/drm/renderD128/uevent", "MAJOR=226\nMINOR=128\nDEVNAME=dri/renderD128\n");
    add_link(t, CARD "/drm/renderD128/device", CARD);
    add_link(t, "/sys/dev/char/226:128", CARD "/drm/renderD128");
    add_link(t, "/sys/class/drm/renderD128", CARD "/drm/renderD128");
}

/* Each node has one bank of memory, and a link over PCIe to the other node. */
static void add_node(tree *t, unsigned node, unsigned id, unsigned long long bytes,
                     const char *properties) {
    const char *folder = lw_arena_printf(&t->arena, TOPOLOGY "/nodes/%u", node);
    add_file(t, lw_arena_printf(&t->arena, "%s/gpu_id", folder), "%u\n", id);
    add_file(t, lw_arena_printf(&t->arena, "%s/name", folder), "%s\n", id ? VGPU_CHIP : "");
    add_file(t, lw_arena_printf(&t->arena, "%s/properties", folder),
             "%smem_banks_count 1\ncaches_count %u\nio_links_count 1\np2p_links_count 0\n",
             properties, id ? 2 : 0);
    add_file(t, lw_arena_printf(&t->arena, "%s/mem_banks/0/properties", folder),
             "heap_type %u\nsize_in_bytes %llu\nflags 0\nwidth %u\nmem_clk_max %u\n", id != 0,
             bytes, VGPU_MEMORY_BITS, VGPU_MEMORY_MHZ);
    add_file(t, lw_arena_printf(&t->arena, "%s/io_links/0/properties", folder),
             "type 2\nnode_from %u\nnode_to %u\nweight 20\nmax_bandwidth 32000\nflags 1\n", node,
             1 - node);
}

static void add_cache(tree *t, unsigned level, unsigned kilobytes) {
    add_file(t, lw_arena_printf(&t->arena, TOPOLOGY "/nodes/1/caches/%u/properties", level - 1),
             "processor_id_low 2147487744\nlevel %u\nsize %u\ncache_line_size 128\ntype 9\n", level,
             kilobytes);
}

static void add_topology(tree *t) {
    enum { DOORBELLS_2_0 = 2 << 12, DEBUG_FIRMWARE = 1 << 29 };
    add_file(t, VGPU_KFD_NODE, "%s", "");
    add_file(t, TOPOLOGY "/generation_id", "1\n");
    add_file(t, TOPOLOGY "/system_properties", "platform_oem 0\nplatform_id 0\nplatform_rev 0\n");
    add_link(t, "/sys/class/kfd/kfd", "/sys/devices/virtual/kfd/kfd");
    add_node(t, 0, 0, VGPU_VRAM_BYTES,
             lw_arena_printf(&t->arena,
                             "cpu_cores_count %ld\nsimd_count 0\ncpu_core_id_base 0\n"
                             "gfx_target_version 0\ndrm_render_minor 0\n",
                             sysconf(_SC_NPROCESSORS_ONLN)));
    add_node(t, 1, VGPU_KFD_ID, VGPU_VRAM_BYTES,
             lw_arena_printf(
                 &t->arena,
                 "cpu_cores_count 0\nsimd_count %u\nsimd_id_base 2147487744\nsimd_per_cu 2\n"
                 "array_count %u\nsimd_arrays_per_engine %u\ncu_per_simd_array %u\n"
                 "max_waves_per_simd 16\nlds_size_in_kb 64\ngds_size_in_kb 0\nwave_front_size 32\n"
                 "max_slots_scratch_cu 32\ngfx_target_version 110000\nvendor_id 4098\n"
                 "device_id %u\nlocation_id 768\ndomain 0\ndrm_render_minor 128\n"
                 "num_sdma_engines 2\nnum_sdma_xgmi_engines 0\nnum_sdma_queues_per_engine 6\n"
                 "num_cp_queues 8\nmax_engine_clk_fcompute %u\nlocal_mem_size 0\nfw_version 550\n"
                 "sdma_fw_version 19\ncapability %u\nunique_id 1\nnum_xcc 1\n",
                 2 * VGPU_UNITS, VGPU_ENGINES * VGPU_ARRAYS_PER_ENGINE, VGPU_ARRAYS_PER_ENGINE,
                 VGPU_UNITS_PER_ARRAY, VGPU_DEVICE_ID, VGPU_ENGINE_MHZ,
                 DOORBELLS_2_0 | DEBUG_FIRMWARE));
    add_cache(t, 1, 32);
    add_cache(t, 2, 6144);
}

int cli_vgpu_plant(const char *root) {
    tree t = {.root = root};
    add_card(&t);
    add_topology(&t);
    lw_arena_free(&t.arena);
    return t.error;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void cli_vgpu_uproot(const char *root) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
