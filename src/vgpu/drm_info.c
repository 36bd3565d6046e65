/* What the card says about itself. */
#include "vgpu/drm.h"

static void put_string(char *to, __kernel_size_t *length, const char *text) {
    size_t room = to ? *length : 0;
    for (*length = 0; text[*length]; ++*length)
        if (*length < room)
            to[*length] = text[*length];
}

/* The version that Linux 6.1 has. */
static int get_version(void *arguments) {
    struct drm_version *call = arguments;
    call->version_major = 3;
    call->version_minor = 49;
    call->version_patchlevel = 0;
    put_string(call->name, &call->name_len, "amdgpu");
    put_string(call->date, &call->date_len, "0");
    put_string(call->desc, &call->desc_len, "lanewise virtual GPU");
    return 0;
}

static int get_capability(void *arguments) {
    struct drm_get_cap *call = arguments;
    call->value =
        call->capability == DRM_CAP_SYNCOBJ || call->capability == DRM_CAP_SYNCOBJ_TIMELINE;
    return 0;
}

static int reply(const struct drm_amdgpu_info *call, const void *answer, size_t size) {
    if (!call->return_pointer || !call->return_size)
        return EINVAL;
    memcpy(vgpu_pointer(call->return_pointer), answer, LW_MIN(size, call->return_size));
    return 0;
}

static int reply_number(const struct drm_amdgpu_info *call, uint64_t number) {
    return reply(call, &number, sizeof number);
}

static int describe_device(const struct drm_amdgpu_info *call) {
    enum { FAMILY_GC_11_0_0 = 145, GDDR6 = 9, BACK_ENDS = 24 };
    struct drm_amdgpu_info_device device = {
        .device_id = VGPU_DEVICE_ID,
        .external_rev = 1,
        .pci_rev = VGPU_REVISION,
        .family = FAMILY_GC_11_0_0,
        .num_shader_engines = VGPU_ENGINES,
        .num_shader_arrays_per_engine = VGPU_ARRAYS_PER_ENGINE,
        .num_cu_per_sh = VGPU_UNITS_PER_ARRAY,
        .cu_active_number = VGPU_UNITS,
        .gpu_counter_freq = VGPU_CLOCK_KHZ,
        .max_engine_clock = VGPU_ENGINE_MHZ * 1000ULL,
        .max_memory_clock = VGPU_MEMORY_MHZ * 1000ULL,
        .enabled_rb_pipes_mask = (1 << BACK_ENDS) - 1,
        .num_rb_pipes = BACK_ENDS,
        .num_tcc_blocks = BACK_ENDS,
        .num_hw_gfx_contexts = 8,
        .virtual_address_offset = 2 << 20,
        .virtual_address_max = 1ULL << 47,
        .high_va_offset = ~lw_low_bits(47),
        .high_va_max = ~lw_low_bits(21),
        .virtual_address_alignment = VGPU_PAGE,
        .gart_page_size = VGPU_PAGE,
        .pte_fragment_size = 2 << 20,
        .vram_type = GDDR6,
        .vram_bit_width = VGPU_MEMORY_BITS,
        .wave_front_size = 32,
        .num_shader_visible_vgprs = 1536,
        .gs_vgt_table_depth = 32,
        .gs_prim_buffer_depth = 1792,
        .max_gs_waves_per_vgt = 32,
    };
    /* Engines past the fourth take the other half of the rows. */
    for (unsigned engine = 0; engine < VGPU_ENGINES; engine++)
        for (unsigned array = 0; array < VGPU_ARRAYS_PER_ENGINE; array++)
            device.cu_bitmap[engine % 4][engine / 4 * 2 + array] = (1 << VGPU_UNITS_PER_ARRAY) - 1;
    return reply(call, &device, sizeof device);
}

static int describe_rings(const struct drm_amdgpu_info *call) {
    uint32_t type = call->query_hw_ip.type;
    struct drm_amdgpu_info_hw_ip rings = {0};
    if (type == AMDGPU_HW_IP_GFX || type == AMDGPU_HW_IP_COMPUTE)
        rings = (struct drm_amdgpu_info_hw_ip){
            .hw_ip_version_major = 11,
            .ib_start_alignment = VGPU_COMMAND_ALIGNMENT,
            .ib_size_alignment = VGPU_COMMAND_ALIGNMENT,
            .available_rings = type == AMDGPU_HW_IP_GFX ? 1 : (1 << VGPU_COMPUTE_RINGS) - 1};
    return call->query == AMDGPU_INFO_HW_IP_COUNT ? reply_number(call, rings.available_rings != 0)
                                                  : reply(call, &rings, sizeof rings);
}

static int describe_firmware(const struct drm_amdgpu_info *call) {
    uint32_t type = call->query_fw.fw_type;
    struct drm_amdgpu_info_firmware firmware = {.ver = type == AMDGPU_INFO_FW_GFX_ME    ? 1486
                                                       : type == AMDGPU_INFO_FW_GFX_PFP ? 1525
                                                       : type == AMDGPU_INFO_FW_GFX_MEC ? 494
                                                                                        : 0};
    firmware.feature = firmware.ver ? 29 : 0;
    return reply(call, &firmware, sizeof firmware);
}

static uint64_t bytes_in(uint64_t domain) {
    uint64_t bytes = 0;
    for (size_t handle = 1; handle <= vgpu_gems.slots.count; handle++) {
        const vgpu_gem *buffer = vgpu_table_get(&vgpu_gems, handle);
        if (buffer && buffer->made.domains & domain)
            bytes += buffer->pages.size;
    }
    return bytes;
}

static struct drm_amdgpu_heap_info heap(uint64_t domain) {
    return (struct drm_amdgpu_heap_info){VGPU_VRAM_BYTES, VGPU_VRAM_BYTES, bytes_in(domain),
                                         VGPU_VRAM_BYTES / 4 * 3};
}

static int describe_memory(const struct drm_amdgpu_info *call) {
    struct drm_amdgpu_memory_info memory = {
        heap(AMDGPU_GEM_DOMAIN_VRAM), heap(AMDGPU_GEM_DOMAIN_VRAM), heap(AMDGPU_GEM_DOMAIN_GTT)};
    struct drm_amdgpu_info_vram_gtt sizes = {VGPU_VRAM_BYTES, VGPU_VRAM_BYTES, VGPU_VRAM_BYTES};
    return call->query == AMDGPU_INFO_MEMORY ? reply(call, &memory, sizeof memory)
                                             : reply(call, &sizes, sizeof sizes);
}

static int read_register(const struct drm_amdgpu_info *call) {
    enum { GB_ADDR_CONFIG = 0x263e };
    if (call->read_mmr_reg.dword_offset != GB_ADDR_CONFIG || call->read_mmr_reg.count != 1)
        return vgpu_refuse(EINVAL, "register 0x%x cannot be read", call->read_mmr_reg.dword_offset);
    return reply_number(call, VGPU_ADDRESS_CONFIG);
}

/* Programs try queries to see what the driver has, so an unknown one is refused in silence. */
static int answer_query(void *arguments) {
    const struct drm_amdgpu_info *call = arguments;
    switch (call->query) {
    case AMDGPU_INFO_ACCEL_WORKING: return reply_number(call, 1);
    case AMDGPU_INFO_DEV_INFO: return describe_device(call);
    case AMDGPU_INFO_HW_IP_INFO:
    case AMDGPU_INFO_HW_IP_COUNT: return describe_rings(call);
    case AMDGPU_INFO_FW_VERSION: return describe_firmware(call);
    case AMDGPU_INFO_MEMORY:
    case AMDGPU_INFO_VRAM_GTT: return describe_memory(call);
    case AMDGPU_INFO_READ_MMR_REG: return read_register(call);
    case AMDGPU_INFO_TIMESTAMP: return reply_number(call, vgpu_ticks());
    case AMDGPU_INFO_VRAM_USAGE:
    case AMDGPU_INFO_VIS_VRAM_USAGE: return reply_number(call, bytes_in(AMDGPU_GEM_DOMAIN_VRAM));
    case AMDGPU_INFO_GTT_USAGE: return reply_number(call, bytes_in(AMDGPU_GEM_DOMAIN_GTT));
    case AMDGPU_INFO_NUM_BYTES_MOVED:
    case AMDGPU_INFO_NUM_EVICTIONS:
    case AMDGPU_INFO_VRAM_LOST_COUNTER: return reply_number(call, 0);
    case AMDGPU_INFO_GDS_CONFIG:
        return reply(call, &(struct drm_amdgpu_info_gds){0}, sizeof(struct drm_amdgpu_info_gds));
    case AMDGPU_INFO_VIDEO_CAPS:
        return reply(call, &(struct drm_amdgpu_info_video_caps){0},
                     sizeof(struct drm_amdgpu_info_video_caps));
    default: return EINVAL;
    }
}

const vgpu_call vgpu_drm_info_calls[] = {
    {DRM_IOCTL_VERSION, "VERSION", get_version, NULL},
    {DRM_IOCTL_GET_CAP, "GET_CAP", get_capability, NULL},
    {DRM_IOCTL_AMDGPU_INFO, "INFO", answer_query, NULL},
    {0},
};
