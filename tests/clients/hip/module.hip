/* usage: module CODE_OBJECT KERNEL THREADS
 * Launches one group on a buffer of 0 to 1023, with the value 5, and prints how the buffer starts. */
#include "runtime.h"

int main(int count, char **words) {
    if (count != 4)
        return 2;
    unsigned host[1024], *data, value = 5;
    for (unsigned i = 0; i < 1024; i++)
        host[i] = i;
    void *module, *function, *arguments[] = {&data, &value};
    MUST(hipModuleLoad(&module, words[1]));
    MUST(hipModuleGetFunction(&function, module, words[2]));
    MUST(hipMalloc(&data, sizeof host));
    MUST(hipMemcpy(data, host, sizeof host, HOST_TO_DEVICE));
    MUST(hipModuleLaunchKernel(function, 1, 1, 1, atoi(words[3]), 1, 1, 0, 0, arguments, 0));
    MUST(hipMemcpy(host, data, sizeof host, DEVICE_TO_HOST));
    printf("%u %u %u %u\n", host[0], host[1], host[2], host[3]);
}
