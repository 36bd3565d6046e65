/* `descriptor`: the code needs something that the kernel's description does not give it. */
#ifndef LW_CHECK_DESCRIPTOR_H
#define LW_CHECK_DESCRIPTOR_H

#include "check/mistake.h"

/* Where the description disagrees with itself. */
void lw_check_description(const lw_subject *subject, lw_findings *findings);

/* What one instruction shows, whatever its operands hold. */
void lw_check_grant(const lw_subject *subject, const lw_instruction *instruction,
                    lw_mistakes *mistakes);

/* For a wave that goes from an instruction to a guest address. Returns true, after adding the
 * mistake, if that is past the end of its code. */
bool lw_check_arrival(const lw_subject *subject, const lw_instruction *from, uint64_t to,
                      lw_mistakes *mistakes);
bool lw_is_run_off(const lw_mistake *mistake);

/* For a global access at a known guest address. Returns whether it is a mistake. */
bool lw_check_argument_access(const lw_subject *subject, const lw_instruction *instruction,
                              uint64_t address, lw_mistake *mistake);

lw_mistake lw_lack_of_shared_memory(const lw_instruction *instruction, lw_severity severity);
/* `last` is the highest vector register used. */
lw_mistake lw_lack_of_registers(const lw_instruction *instruction, unsigned last);

#endif
