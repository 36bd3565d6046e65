#define LW_PATH lw_path_avx2
#define LW_PATH_NAME "avx2"
#define LW_WIDTH 8
#include "emu/vector/path.h"
