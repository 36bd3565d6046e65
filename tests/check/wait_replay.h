/* Says which waits before barriers matter in a launch. A run with no checks keeps a plain list of
 * the accesses that would still be in flight without each wait, and compares every access with it.
 */
#ifndef LW_TESTS_CHECK_WAIT_REPLAY_H
#define LW_TESTS_CHECK_WAIT_REPLAY_H

#include "check/wait_judge.h"

/* Clears GUARDS_BARRIER where no other wave conflicts with such an access past a barrier. */
void replay_waits(lw_device *device, const lw_launch *launch, judged_waits *waits);

#endif
