/* The PM4 stream that starts one kernel. */
#ifndef LW_DEVICE_AMD_PM4_H
#define LW_DEVICE_AMD_PM4_H

#include "device/amd/card.h"

typedef LW_LIST(uint32_t) lw_pm4_stream;

/* The card writes its clock to `times` before the kernel, and to the 8 bytes after that after it.
 */
void lw_pm4_dispatch(const lw_job *job, uint64_t times, lw_pm4_stream *stream);

void lw_pm4_trace(const lw_card *card, const lw_pm4_stream *stream);

#endif
