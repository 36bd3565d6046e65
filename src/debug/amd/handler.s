; The debugger's trap handler. A wave that traps copies its registers to its mailbox, does what the
; host asks there, and at last takes the registers back. The host defines the names in capitals.
;
; On entry ttmp[0:1] hold the pc and the trap's number, ttmp12 STATUS, and ttmp[14:15] the address
; of the first mailbox. ttmp[8:9] keep that of the wave's own from one trap to the next.

; These two move one word while only lane 0 is on.
.macro put value, place
    v_mov_b32 v0, \value
    global_store_addtid_b32 v0, ttmp[8:9] offset:\place glc slc dlc
.endm
.macro get registers, bits, place
    s_load_b\bits \registers, ttmp[8:9], \place glc dlc
.endm
.macro point_at place
    s_add_u32 ttmp2, ttmp8, \place
    s_addc_u32 ttmp3, ttmp9, 0
.endm
; Moves ttmp[2:3] and m0 on to the next register.
.macro repeat loop, bytes, count
    s_add_u32 ttmp2, ttmp2, \bytes
    s_addc_u32 ttmp3, ttmp3, 0
    s_add_u32 m0, m0, 1
    s_cmp_lt_u32 m0, \count
    s_cbranch_scc1 \loop
.endm

.text
    s_trap ARRIVAL                      ; every wave starts here, in place of the kernel's entry,
    s_endpgm                            ; and is sent here to end

.p2align 8
    s_waitcnt vmcnt(0) lgkmcnt(0)       ; the kernel's loads must land before they are saved
    s_waitcnt_vscnt null, 0
    s_bfe_u32 ttmp4, ttmp1, 8 << 16 | 16
    s_cmp_eq_u32 ttmp4, ARRIVAL
    s_cbranch_scc0 .Lsave

    ; A new wave works out its index from the id of its first thread.
    v_readfirstlane_b32 ttmp4, v0
    s_bfe_u32 ttmp2, ttmp4, 10 << 16 | 20
    s_mul_i32 ttmp2, ttmp2, THREADS_Y
    s_bfe_u32 ttmp3, ttmp4, 10 << 16 | 10
    s_add_u32 ttmp2, ttmp2, ttmp3
    s_mul_i32 ttmp2, ttmp2, THREADS_X
    s_and_b32 ttmp3, ttmp4, 0x3ff
    s_add_u32 ttmp2, ttmp2, ttmp3
    s_mul_i32 ttmp2, ttmp2, MAILBOX_BYTES / LANES
    s_add_u32 ttmp8, ttmp14, ttmp2
    s_addc_u32 ttmp9, ttmp15, 0

.Lsave:
    s_mov_b64 ttmp[14:15], exec
    s_mov_b32 ttmp5, m0
    s_mov_b64 exec, -1
    s_mov_b32 m0, 0
    point_at VECTORS
.Lsave_vector:                          ; `addtid` needs no register for an address, and v0 goes first
    v_movrels_b32 v0, v0
    global_store_addtid_b32 v0, ttmp[2:3] glc slc dlc
    repeat .Lsave_vector, 256, VECTOR_COUNT

    s_mov_b64 exec, 1
    s_mov_b32 m0, 0
    point_at SCALARS
.Lsave_scalar:
    s_movrels_b32 ttmp4, s0
    v_mov_b32 v0, ttmp4
    global_store_addtid_b32 v0, ttmp[2:3] glc slc dlc
    repeat .Lsave_scalar, 4, 106

    put vcc_lo, SCALARS+424
    put vcc_hi, SCALARS+428
    put ttmp0, PC
    put ttmp1, PC+4
    put ttmp14, EXEC
    put ttmp15, EXEC+4
    put ttmp5, SAVED_M0
    put ttmp12, STATUS
    s_getreg_b32 s0, hwreg(HW_REG_MODE)
    put s0, MODE
    s_mov_b64 s[0:1], src_shared_base
    put s1, SHARED_BASE
    s_mov_b64 s[0:1], src_private_base
    put s1, PRIVATE_BASE

.Lpark:
    s_waitcnt_vscnt null, 0             ; all is there before the host hears of it
    put PARKED, ORDER
    s_waitcnt_vscnt null, 0
.Lwait:
    s_sleep 8
    get s0, 32, ORDER
    s_waitcnt lgkmcnt(0)
    s_cmp_eq_u32 s0, PARKED
    s_cbranch_scc1 .Lwait
    buffer_gl1_inv
    buffer_gl0_inv
    s_cmp_eq_u32 s0, RESUME
    s_cbranch_scc1 .Lresume

    ; Copies bytes as one lane. Flat addresses reach global, shared and private memory alike.
    get s[0:7], 256, COPY               ; from, to, the lane's bit, count
    s_waitcnt lgkmcnt(0)
    s_mov_b64 exec, s[4:5]
.Lcopy:
    v_mov_b32 v0, s0
    v_mov_b32 v1, s1
    flat_load_u8 v2, v[0:1] glc
    v_mov_b32 v0, s2
    v_mov_b32 v1, s3
    s_waitcnt vmcnt(0) lgkmcnt(0)
    flat_store_b8 v[0:1], v2
    s_add_u32 s0, s0, 1
    s_addc_u32 s1, s1, 0
    s_add_u32 s2, s2, 1
    s_addc_u32 s3, s3, 0
    s_sub_u32 s6, s6, 1
    s_cmp_lg_u32 s6, 0
    s_cbranch_scc1 .Lcopy
    s_waitcnt lgkmcnt(0)
    s_mov_b64 exec, 1
    s_branch .Lpark

.Lresume:
    s_mov_b64 exec, -1
    s_mov_b32 m0, 1
    point_at VECTORS+256
.Lrestore_vector:
    global_load_addtid_b32 v0, ttmp[2:3] glc dlc
    s_waitcnt vmcnt(0)
    v_movreld_b32 v0, v0
    repeat .Lrestore_vector, 256, VECTOR_COUNT
    global_load_addtid_b32 v0, ttmp[8:9] offset:VECTORS glc dlc

    get s[0:15], 512, SCALARS
    get s[16:31], 512, SCALARS+64
    get s[32:47], 512, SCALARS+128
    get s[48:63], 512, SCALARS+192
    get s[64:79], 512, SCALARS+256
    get s[80:95], 512, SCALARS+320
    get s[96:103], 256, SCALARS+384
    get s[104:105], 64, SCALARS+416
    get vcc, 64, SCALARS+424
    get ttmp[0:1], 64, PC
    get ttmp[14:15], 64, EXEC
    get ttmp5, 32, SAVED_M0
    get ttmp12, 32, STATUS
    get ttmp4, 32, MODE
    s_waitcnt vmcnt(0) lgkmcnt(0)
    s_dcache_inv
    s_icache_inv                        ; the host has moved its breakpoints
    s_setreg_b32 hwreg(HW_REG_MODE), ttmp4
    s_mov_b32 m0, ttmp5
    s_mov_b64 exec, ttmp[14:15]
    s_and_b64 exec, exec, exec          ; EXECZ and VCCZ cannot be written, only worked out again
    s_and_b64 vcc, vcc, vcc
    s_setreg_b32 hwreg(HW_REG_STATUS, 0, 1), ttmp12 ; scc goes last, since those two change it
    s_rfe_b64 ttmp[0:1]
