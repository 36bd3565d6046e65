#include "cli/lessons.h"

#include "base/bytes.h"

/* In an example, a line that starts with `-` is only in the wrong kernel, and one that starts with
 * `+` only in the right one. */
typedef struct lesson {
    const char *id, *text, *example;
} lesson;

#define START(launch) \
    "; run: " launch " --arg out=u32[64]\n" \
    ".target gfx1100\n" \
    ".kernel k, out: u32*\n"
#define ADDRESS \
    "    s_load_b64 s[4:5], args, out\n" \
    "    v_lshlrev_b32 v1, 2, v0\n" \
    "    s_waitcnt lgkmcnt(0)\n"
#define FINISH \
    "    global_store_b32 v1, v2, s[4:5]\n" \
    "    s_endpgm\n"

static const lesson lessons[] = {
    {"syntax",
     "The text does not assemble, or the bytes that a wave reached are no instruction.\n"
     "An unknown name is always an error, where other assemblers leave it to the linker.\n"
     "This finding cannot be allowed.\n",
     START("--threads 32") ADDRESS "-    v_mov_b32 v2, vv0    ; no such register\n"
                                   "+    v_mov_b32 v2, v0\n" FINISH},

    {"descriptor",
     "The hardware sets a wave up from the kernel's descriptor, and never looks at the\n"
     "code. If the code needs more registers, shared memory, scratch or arguments than\n"
     "the descriptor gives, a card drops the write or reads something else in silence.\n"
     "Nor does it know where a kernel ends: without `s_endpgm`, a wave runs whatever\n"
     "comes next.\n",
     START("--threads 32") ADDRESS "    v_mov_b32 v2, v0\n"
                                   "-    global_store_b32 v1, v2, s[4:5]    ; and then?\n"
                                   "+    global_store_b32 v1, v2, s[4:5]\n"
                                   "+    s_endpgm\n"},

    {"missing-wait",
     "A load only starts when its instruction runs. Its register changes later, and a\n"
     "card does not stall for it: the code must wait before it reads or overwrites that\n"
     "register. Each counter holds the number of unfinished operations, and\n"
     "`s_waitcnt vmcnt(N)` waits until at most N are left.\n\n"
     "  vmcnt     global, buffer and scratch loads, which complete in order\n"
     "  vscnt     their stores; wait with `s_waitcnt_vscnt null, N`\n"
     "  lgkmcnt   LDS accesses, in order; scalar loads, in any order, so wait for 0\n\n"
     "A flat access counts on lgkmcnt as well. A barrier waits for no memory access, so\n"
     "wait before it for those that other waves depend on.\n",
     START("--threads 32") ADDRESS "    global_load_b32 v2, v1, s[4:5]\n"
                                   "+    s_waitcnt vmcnt(0)\n"
                                   "-    v_add_nc_u32 v2, 1, v2    ; v2 has not arrived\n"
                                   "+    v_add_nc_u32 v2, 1, v2\n" FINISH},

    {"race",
     "Two waves access the same bytes, one of them writes, and nothing puts the two in\n"
     "order, so the result depends on which comes first. It is reported whichever did\n"
     "come first in this run. Within a group, put a barrier between the accesses; across\n"
     "groups, use atomics or a second launch. Writes of the same value are a warning.\n",
     START("--threads 64") ".shared tile, 256\n" ADDRESS "    ds_store_b32 v1, v0\n"
                           "    v_xor_b32 v3, 128, v1    ; a word of the other wave\n"
                           "    s_waitcnt lgkmcnt(0)\n"
                           "+    s_barrier\n"
                           "-    ds_load_b32 v2, v3    ; which may not have been stored yet\n"
                           "+    ds_load_b32 v2, v3\n"
                           "    s_waitcnt lgkmcnt(0)\n" FINISH},

    {"uninitialized",
     "Registers, shared memory and scratch start with whatever the last kernel left.\n"
     "That is often zero, which hides the mistake. Copying such a value, or masking it\n"
     "away, is harmless; the finding comes when it reaches a global store, an address\n"
     "or a branch.\n",
     START("--threads 32") ADDRESS "+    v_mov_b32 v2, 0\n"
                                   "-    v_add_nc_u32 v2, v2, v0    ; v2 had no value\n"
                                   "+    v_add_nc_u32 v2, v2, v0\n" FINISH},

    {"out-of-bounds",
     "An access lies outside its buffer, its block of shared memory, or scratch. A card\n"
     "faults only if the page is not mapped, and otherwise reaches other data. The usual\n"
     "causes are a grid larger than the data, a guard that is off by one, and an index\n"
     "that was not turned into bytes. An access outside all memory stops the run.\n",
     START("--threads 96") ADDRESS "    v_mov_b32 v2, v0\n"
                                   "-    v_cmpx_ge_u32 64, v0    ; lets thread 64 through\n"
                                   "+    v_cmpx_gt_u32 64, v0\n" FINISH},

    {"hazard",
     "The hardware usually stalls an instruction until its operands are ready. In a few\n"
     "sequences it does not, and the code must keep the instructions apart. On RDNA3:\n\n"
     "  a WMMA's result as the next one's A or B     v_nop between them\n"
     "  v_cmpx, then v_permlane                      a vector instruction between them\n"
     "  a transcendental's result, used at once      s_waitcnt_depctr depctr_va_vdst(0)\n"
     "  wave64: operands from both sides of an exec write     the same (a warning)\n"
     "  wave64: a mask that the scalar ALU rewrites  depctr_sa_sdst(0) (a warning)\n\n"
     "`s_nop` and `s_delay_alu` do not count as separating them.\n",
     START("--threads 32") ADDRESS "    v_cvt_f32_u32 v2, v0\n"
                                   "    v_sqrt_f32 v2, v2\n"
                                   "+    s_waitcnt_depctr depctr_va_vdst(0)\n"
                                   "-    v_cvt_u32_f32 v2, v2    ; may see the old v2\n"
                                   "+    v_cvt_u32_f32 v2, v2\n" FINISH},

    {"barrier",
     "A barrier holds a wave until every other wave of its group has reached one, or has\n"
     "ended. If one of them is waiting in a loop for something that comes after the\n"
     "barrier, the group hangs: that is an error. Any barrier releases any other, so\n"
     "waves that meet at different ones do go on; that is a warning.\n",
     START("--threads 64 --max-steps 100000") ADDRESS
     "    v_readfirstlane_b32 s8, v0\n"
     "    s_cmp_eq_u32 s8, 0\n"
     "    s_cbranch_scc0 poll\n"
     "-    s_barrier    ; wave 1 never gets here\n"
     "    v_mov_b32 v2, 1\n"
     "    global_atomic_add_u32 v1, v2, s[4:5] offset:128\n"
     "    s_endpgm\n"
     "poll:\n"
     "    global_load_b32 v2, v1, s[4:5] glc\n"
     "    s_waitcnt vmcnt(0)\n"
     "    v_cmp_eq_u32 vcc_lo, 0, v2\n"
     "    s_cbranch_vccnz poll\n"
     "    s_endpgm\n"},

    {"step-limit",
     "A wave has run more instructions than --max-steps allows, so it is probably in a\n"
     "loop that never ends; on a card, the driver would reset the GPU. Check the loop's\n"
     "exit, or raise the limit if it is meant to run so long. This finding cannot be\n"
     "allowed.\n",
     START("--threads 32 --max-steps 100000") "    s_mov_b32 s8, 5\n"
                                              "again:\n"
                                              "    s_sub_i32 s8, s8, 2\n"
                                              "-    s_cmp_lg_i32 s8, 0    ; s8 steps over 0\n"
                                              "+    s_cmp_gt_i32 s8, 0\n"
                                              "    s_cbranch_scc1 again\n"
                                              "    s_endpgm\n"},
};

static void put_example(const char *heading, const char *example, char left_out, lw_bytes *out) {
    lw_bytes_printf(out, "\n%s:\n\n", heading);
    for (const char *line = example; *line; line = strchr(line, '\n') + 1) {
        const char *text = line + (*line == '-' || *line == '+');
        if (*line != left_out)
            lw_bytes_printf(out, "    %.*s\n", (int)strcspn(text, "\n"), text);
    }
}

bool cli_teach_finding(const char *id, lw_bytes *out) {
    for (const lesson *found = lessons; found < lessons + LW_COUNT(lessons); found++) {
        if (strcmp(found->id, id) != 0)
            continue;
        lw_bytes_printf(out, "%s\n\n%s", id, found->text);
        put_example("Wrong", found->example, '+', out);
        put_example("Right", found->example, '-', out);
        return true;
    }
    return false;
}
