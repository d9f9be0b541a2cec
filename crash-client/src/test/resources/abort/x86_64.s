# The source of AbortCode.X86_64.
        .intel_syntax noprefix
on_abort:
        push rdi
        push rsi
        push rdx
        mov edi, 14                     # SIGALRM
        lea rsi, [rip + on_alarm]
        call [rip + signal]
        mov edi, [rip + seconds]
        call [rip + alarm]
        mov rdi, [rip + path]
        mov esi, 0600
        call [rip + creat]
        mov edi, eax
        mov rsi, [rsp]
        mov edx, 448
        call [rip + write]
        pop rdx
        pop rsi
        pop rdi
        mov ecx, 1                      # abort_if_unrecognized
        jmp [rip + hotspot]
on_alarm:
        push rax                        # aligns the stack
        mov rdi, [rip + command]
        call [rip + system]
        mov edi, 134
        call [rip + exit]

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
