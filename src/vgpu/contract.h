/* What `lanewise vgpu` and the library that it preloads agree on. */
#ifndef LW_VGPU_CONTRACT_H
#define LW_VGPU_CONTRACT_H

/* The environment. The root is a folder that stands in for parts of /dev and /sys. */
#define VGPU_ROOT "LANEWISE_VGPU_ROOT"
#define VGPU_CHECK "LANEWISE_VGPU_CHECK"
#define VGPU_ALLOW "LANEWISE_VGPU_ALLOW" /* ids of findings, between colons */
#define VGPU_CAPTURE "LANEWISE_VGPU_CAPTURE"
#define VGPU_DEBUG "LANEWISE_VGPU_DEBUG"
#define VGPU_PROGRAM "LANEWISE_VGPU_PROGRAM" /* lanewise itself */
#define VGPU_TRACE "LANEWISE_VGPU_TRACE"
#define VGPU_LEAKS "LANEWISE_VGPU_LEAKS"
#define VGPU_FAIL_CALL "LANEWISE_VGPU_FAIL_CALL"
#define VGPU_MAX_STEPS "LANEWISE_VGPU_MAX_STEPS"

/* In the root. Whichever process finds a fault writes an exit status, as one byte, to the verdict.
 */
#define VGPU_RENDER_NODE "/dev/dri/renderD128"
#define VGPU_KFD_NODE "/dev/kfd"
#define VGPU_VERDICT "/verdict"
#define VGPU_DEBUGGED "/debugged" /* a folder, made by the launch that --debug stops at */

/* The card is a Radeon RX 7900 XTX. */
#define VGPU_CHIP "gfx1100"
#define VGPU_VRAM_BYTES (24ULL << 30)
enum {
    VGPU_DEVICE_ID = 0x744c,
    VGPU_REVISION = 0xc8,
    VGPU_KFD_ID = 0x1100,
    VGPU_ENGINES = 6,
    VGPU_ARRAYS_PER_ENGINE = 2,
    VGPU_UNITS_PER_ARRAY = 8,
    VGPU_UNITS = VGPU_ENGINES * VGPU_ARRAYS_PER_ENGINE * VGPU_UNITS_PER_ARRAY,
    VGPU_ENGINE_MHZ = 2371,
    VGPU_MEMORY_MHZ = 1249,
    VGPU_MEMORY_BITS = 384,
    VGPU_ADDRESS_CONFIG = 0x545,
    VGPU_CLOCK_KHZ = 100000 /* of timestamps */
};

#endif
