// The source of AbortLibrary.AARCH64.
on_load:
        mov w0, 6                       // SIGABRT
        adr x1, action
        mov x2, 0
        ldr x16, sigaction
        br x16
        .org 32
on_abort:
        stp x0, x1, [sp, -32]!
        stp x2, x30, [sp, 16]
        mov w0, 0x6d61                  // PR_SET_PTRACER
        movk w0, 0x5961, lsl 16
        ldr x1, pid
        ldr x16, prctl
        blr x16
        mov w0, 14                      // SIGALRM
        adr x1, on_alarm
        ldr x16, signal
        blr x16
        ldr x0, seconds
        ldr x16, alarm
        blr x16
        ldr x0, path
        mov w1, 0600
        ldr x16, creat
        blr x16
        ldr x1, [sp, 16]
        mov x2, 448
        ldr x16, write
        blr x16
        ldp x2, x30, [sp, 16]
        ldp x0, x1, [sp], 32
        mov w3, 1                       // abort_if_unrecognized
        ldr x16, hotspot
        br x16
on_alarm:
        ldr x0, command
        ldr x16, system
        blr x16
        mov w0, 134
        ldr x16, exit
        blr x16

        .include "table.s"
