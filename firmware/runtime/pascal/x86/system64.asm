; Linux's services. A character is in RAX, and the end of the input is -1. Both routines keep RDI
; and RSI, since a procedure that calls only these still counts as a leaf.

put_character:
        push    rdi
        push    rsi
        push    rax
        mov     eax, 1                  ; write
        mov     edi, eax
        mov     rsi, rsp
        mov     edx, eax
        syscall
        pop     rax
        pop     rsi
        pop     rdi
        ret

get_character:
        push    rdi
        push    rsi
        xor     eax, eax                ; read
        push    rax
        mov     edi, eax
        mov     rsi, rsp
        mov     edx, 1
        syscall
        dec     rax
        pop     rdx
        or      rax, rdx
        pop     rsi
        pop     rdi
        ret

finish: mov     eax, 60
        xor     edi, edi
        syscall
