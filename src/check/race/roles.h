/* What part a memory access plays. Machine code does not mark atomic loads and stores as such, so
 * some of this is read from the code around the access. */
#ifndef LW_CHECK_RACE_ROLES_H
#define LW_CHECK_RACE_ROLES_H

#include "emu/machine.h"

typedef enum lw_role {
    LW_ROLE_UNKNOWN,
    LW_ROLE_READ,
    LW_ROLE_WRITE,
    LW_ROLE_ATOMIC,
    LW_ROLE_LOCK, /* an atomic that takes a lock or tests a flag, and so expects plain stores */
    /* The rest are atomic loads, which race with nothing. */
    LW_ROLE_PEEK, /* a coherent load, or the first guess of a compare-and-swap loop */
    LW_ROLE_POLL  /* a load that a loop repeats until another wave changes the value */
} lw_role;

/* An atomic load or store is no wider. */
enum { LW_WIDEST_FLAG = 8 };

typedef struct lw_roles {
    const lw_machine *machine;
    _Atomic uint8_t *of_loads; /* by address in the image */
} lw_roles;

void lw_roles_init(lw_roles *roles, const lw_machine *machine);
void lw_roles_free(lw_roles *roles);

lw_role lw_roles_study_load(lw_roles *roles, const lw_wave *wave, const lw_touch *touch);

static inline lw_role lw_roles_get(const lw_roles *roles, const lw_instruction *load) {
    return atomic_load_explicit(&roles->of_loads[load->address - LW_IMAGE_ADDRESS],
                                memory_order_relaxed);
}

static inline void lw_roles_set(lw_roles *roles, const lw_instruction *load, lw_role role) {
    atomic_store_explicit(&roles->of_loads[load->address - LW_IMAGE_ADDRESS], (uint8_t)role,
                          memory_order_relaxed);
}

/* Never LW_ROLE_LOCK, which depends on a lane's operands; see lw_role_of_atomic. */
static inline lw_role lw_role_of(lw_roles *roles, const lw_wave *wave, const lw_touch *touch) {
    if (touch->op->opcode != LW_LOAD)
        return touch->op->opcode == LW_STORE ? LW_ROLE_WRITE : LW_ROLE_ATOMIC;
    lw_role role = lw_roles_get(roles, touch->instruction);
    return role ? role : lw_roles_study_load(roles, wave, touch);
}

bool lw_compares_and_swaps(const lw_op *op);
lw_role lw_role_of_atomic(const lw_wave *wave, const lw_op *op, unsigned lane);

#endif
