#define LW_PATH lw_path_avx512
#define LW_PATH_NAME "avx512"
#define LW_WIDTH 16
#include "emu/vector/path.h"
