/* Screens one group's shared memory, from one barrier to the next. */
#ifndef LW_CHECK_RACE_SHARED_SCREEN_H
#define LW_CHECK_RACE_SHARED_SCREEN_H

#include "check/race/roles.h"

typedef struct lw_shared_screen lw_shared_screen;

lw_shared_screen *lw_shared_screen_create(uint32_t size);
void lw_shared_screen_destroy(lw_shared_screen *screen);

void lw_shared_screen_add(lw_shared_screen *screen, unsigned wave, lw_role role,
                          const lw_touch *touch);

/* Forgets what was added, and returns whether two waves' accesses conflicted. */
bool lw_shared_screen_settle(lw_shared_screen *screen);

#endif
