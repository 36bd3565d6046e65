; Draws a ramp from black to white, and then mirrors it through shared memory. One group makes one
; row of 64 pixels. There is a bug in it on purpose, which docs/debugger.md tracks down.
; run: --groups 48 --threads 64 --arg image=u8[48,64,4] --save image=mirror.png
.target gfx1100
.kernel mirror, image: u8*
.shared row, 64 * 4
.reg column, v0
.reg slot, v1
.reg colour, v2
.reg other, v3
    s_load_b64 s[4:5], args, image
    v_mul_u32_u24 colour, 0x040404, column      ; red, green and blue rise by 4 a column
    v_or_b32 colour, 0xff000000, colour
    v_lshlrev_b32 slot, 2, column
    ds_store_b32 slot, colour offset:row
    s_waitcnt lgkmcnt(0)
    s_barrier

    v_sub_nc_u32 other, 64, column              ; the column across from this one
    v_and_b32 other, 63, other
    v_lshlrev_b32 other, 2, other
    ds_load_b32 colour, other offset:row
    v_lshl_add_u32 slot, group_x, 8, slot
    s_waitcnt lgkmcnt(0)
    global_store_b32 slot, colour, s[4:5]
    s_endpgm
