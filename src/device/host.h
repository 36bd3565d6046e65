/* What the emulator asks of the operating system. The playground has its own answers. */
#ifndef LW_DEVICE_HOST_H
#define LW_DEVICE_HOST_H

#include <stddef.h>
#include <stdint.h>

/* Zeroed memory for a buffer, or NULL. */
uint8_t *lw_host_map(size_t size);
void lw_host_unmap(uint8_t *pages, size_t size);

unsigned lw_host_processors(void);

#endif
