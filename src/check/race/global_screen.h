/* Screens global memory, for all threads at once. */
#ifndef LW_CHECK_RACE_GLOBAL_SCREEN_H
#define LW_CHECK_RACE_GLOBAL_SCREEN_H

#include "check/race/roles.h"

typedef struct lw_global_screen lw_global_screen;

/* Unless it is `thorough`, it stops watching a buffer that is read a lot before any write. */
lw_global_screen *lw_global_screen_create(const lw_machine *machine, bool thorough);
void lw_global_screen_destroy(lw_global_screen *screen);

typedef enum lw_screening {
    LW_SCREEN_CLEAR,
    LW_SCREEN_SUSPECT,
    LW_SCREEN_TOO_LATE /* a write to a buffer that is no longer watched */
} lw_screening;

/* False for a read that cannot matter. Takes next to no time. */
bool lw_global_screen_watches(const lw_global_screen *screen, const lw_touch *touch);

/* `epoch` counts the barriers that the group has passed with nothing in flight. */
lw_screening lw_global_screen_add(lw_global_screen *screen, const lw_wave *wave, uint32_t epoch,
                                  lw_role role, const lw_touch *touch);

#endif
