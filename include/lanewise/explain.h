/* Instructions, explained. */
#ifndef LANEWISE_EXPLAIN_H
#define LANEWISE_EXPLAIN_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Appends what an instruction does, its operands, its nearest relative on a CPU, and its encoding
 * bit by bit. `what` is a mnemonic, a line of assembly, or machine code in hex: bytes in memory
 * order, or 32-bit words that start `0x` or are in capitals, as listings have them. `target` is
 * such as "gfx1100". */
LW_API lw_status lw_explain(const char *what, const char *target, bool wave64, lw_report *report,
                            lw_bytes *out);

#ifdef __cplusplus
}
#endif

#endif
