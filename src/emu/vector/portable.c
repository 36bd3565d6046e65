#define LW_PATH lw_path_portable
#define LW_PATH_NAME "portable"
#define LW_WIDTH 4
#include "emu/vector/path.h"
