# The source of AbortLibrary.X86_64.
        .intel_syntax noprefix
on_load:
        mov edi, 6                      # SIGABRT
        lea rsi, [rip + action]
        xor edx, edx
        jmp [rip + sigaction]
        .org 32
on_abort:
        push rdi
        push rsi
        push rdx
        mov edi, 0x59616d61             # PR_SET_PTRACER
        mov rsi, [rip + pid]
        xor eax, eax
        call [rip + prctl]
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

        .include "table.s"
