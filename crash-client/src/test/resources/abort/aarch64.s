// The source of AbortCode.AARCH64.
on_abort:
        stp x0, x1, [sp, -32]!
        stp x2, x30, [sp, 16]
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

        .org 128
signal: .quad 0
alarm:  .quad 0
system: .quad 0
exit:   .quad 0
hotspot: .quad 0
seconds: .quad 0
command: .quad 0
creat:  .quad 0
write:  .quad 0
path:   .quad 0
