; Linux's services. A character is in RAX, and the end of the input is -1.

put_character:
        push    rax
        mov     eax, 1                  ; write
        mov     edi, eax
        mov     rsi, rsp
        mov     edx, eax
        syscall
        pop     rax
        ret

get_character:
        xor     eax, eax                ; read
        push    rax
        mov     edi, eax
        mov     rsi, rsp
        mov     edx, 1
        syscall
        dec     rax
        pop     rdx
        or      rax, rdx
        ret

finish: mov     eax, 60
        xor     edi, edi
        syscall
