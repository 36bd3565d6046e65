; Draws the Mandelbrot set, one pixel for each thread.
;
; A wave has one program counter, so its lanes cannot leave a loop at different times. Instead a
; lane whose point has escaped is switched off in `exec`, and the wave loops until none is on.
;
; run: --groups 12,576 --threads 64 --arg image=u32[576,768] --arg width=u32:768 --arg left=f32:-2.3 --arg top=f32:-1.2 --arg step=f32:0.0041667 --save image=mandelbrot.png
.target gfx1100
.set MOST_ROUNDS, 200

.kernel mandelbrot, image: u32*, width: u32, left: f32, top: f32, step: f32
.reg column, v1
.reg cx, v2                             ; the point
.reg cy, v3
.reg x, v4                              ; where it has got to
.reg y, v5
.reg size, v6                           ; x*x + y*y
.reg rounds, v7
.reg pixel, v8
.reg all_lanes, s2
    s_load_b64 s[4:5], args, image
    s_load_b128 s[8:11], args, width    ; width, left, top, step
    v_lshl_or_b32 column, group_x, 6, v0
    v_cvt_f32_u32 cx, column
    v_cvt_f32_u32 cy, group_y
    s_waitcnt lgkmcnt(0)
    v_fma_f32 cx, cx, s11, s9
    v_fma_f32 cy, cy, s11, s10
    v_mov_b32 x, 0
    v_mov_b32 y, 0
    v_mov_b32 rounds, 0
    s_mov_b32 all_lanes, exec_lo
    s_movk_i32 s3, MOST_ROUNDS

.Lround:                                ; z = z*z + c
    v_add_f32 v9, x, x
    v_fma_f32 x, x, x, cx
    v_fma_f32 x, -y, y, x
    v_fma_f32 y, v9, y, cy
    v_mul_f32 size, x, x
    v_fmac_f32 size, y, y
    v_add_nc_u32 rounds, 1, rounds
    v_cmpx_gt_f32 256.0, size           ; lanes stay on while their point is near,
    v_cmpx_gt_u32 s3, rounds            ; and they have rounds left
    s_cbranch_execnz .Lround
    s_mov_b32 exec_lo, all_lanes

    ; Counting fractions of a round hides the bands: t = (rounds + 2 - log2(log2(size))) / 40.
    v_log_f32 v9, size
    v_cvt_f32_u32 v10, rounds
    v_add_f32 v10, 2.0, v10
    s_waitcnt_depctr 0xfff              ; lets the logarithm finish before it is read
    v_log_f32 v9, v9
    s_waitcnt_depctr 0xfff
    v_sub_f32 v9, v10, v9
    v_mul_f32 v9, 0.025, v9 clamp

    ; Blue rises first, then green, then red. Each conversion fills one byte of the pixel.
    v_mul_f32 v10, v9, v9
    v_mul_f32 v11, 3.0, v9 clamp
    v_mul_f32 v10, 255.0, v10
    v_mul_f32 v9, 255.0, v9
    v_mul_f32 v11, 255.0, v11
    v_cvt_pk_u8_f32 pixel, v10, 0, 0xff000000
    v_cvt_pk_u8_f32 pixel, v9, 1, pixel
    v_cvt_pk_u8_f32 pixel, v11, 2, pixel
    v_cmp_gt_u32 vcc_lo, s3, rounds     ; points that never escaped are black
    v_cndmask_b32 pixel, 0xff000000, pixel, vcc_lo

    s_mul_i32 s6, group_y, s8
    v_add_lshl_u32 v9, s6, column, 2
    global_store_b32 v9, pixel, s[4:5]
    s_endpgm
