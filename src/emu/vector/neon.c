#define LW_PATH lw_path_neon
#define LW_PATH_NAME "neon"
#define LW_WIDTH 4
#ifdef __aarch64__
#define LW_NEON
#endif
#include "emu/vector/path.h"
