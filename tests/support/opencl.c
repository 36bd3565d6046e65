#include "support/opencl.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"

const char *cache_path(const char *name) {
    const char *folder = getenv("LW_TEST_CACHE");
    if (!folder)
        folder = BUILD_DIR "/cache";
    mkdir(folder, 0777);
    return format_text("%s/%s", folder, name);
}

const char *compile_opencl(const char *path, const char *options, unsigned wave_size) {
    const char *command =
        format_text("clang-22 -x cl -cl-std=CL1.2 -nogpulib -O2 -target amdgcn-amd-amdhsa "
                    "-mcpu=gfx1100 -Xclang -mlink-builtin-bitcode "
                    "-Xclang /usr/lib/clc/amdgcn-amd-amdhsa.bc %s %s",
                    wave_size == 64 ? "-mwavefrontsize64" : "", options);
    lw_bytes source = read_bytes(path);
    const char *object =
        cache_path(format_text("%08x-%08x-%zx.hsaco", lw_hash(lw_span_of(command)),
                               lw_hash(lw_span_of(lw_bytes_text(&source))), source.size));
    if (access(object, R_OK) != 0)
        run_ok("%s '%s' -o '%s'.$$ && mv '%s'.$$ '%s'", command, path, object, object, object);
    return object;
}
