.target gfx1100
.kernel table, out: u32*, width: u32
    s_load_b64 s[4:5], args, out
    s_load_b32 s6, args, width
    v_and_b32 v1, 0x3ff, v0                 ; x
    v_bfe_u32 v2, v0, 10, 10                ; y
    s_waitcnt lgkmcnt(0)
    v_mad_u32_u24 v3, v2, s6, v1
    v_lshlrev_b32 v3, 2, v3
    v_add_nc_u32 v1, 1, v1
    v_mad_u32_u24 v1, v1, v2, v1            ; (x + 1) * y + (x + 1)
    global_store_b32 v3, v1, s[4:5]
    s_endpgm
