#define LW_PATH lw_path_neon
#define LW_PATH_NAME "neon"
#define LW_WIDTH 4
#define LW_NEON
#include "emu/vector/path.h"
