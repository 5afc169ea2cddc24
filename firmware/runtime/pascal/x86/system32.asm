; Linux's services. A character is in EAX, and the end of the input is -1.

put_character:
        push    ebx
        push    eax
        mov     eax, 4                  ; write
        mov     ebx, 1
        mov     ecx, esp
        mov     edx, ebx
        int     80h
        pop     eax
        pop     ebx
        ret

get_character:
        push    ebx
        xor     ebx, ebx
        push    ebx
        mov     eax, 3                  ; read
        mov     ecx, esp
        mov     edx, 1
        int     80h
        dec     eax
        pop     edx
        or      eax, edx
        pop     ebx
        ret

finish: mov     eax, 1
        xor     ebx, ebx
        int     80h
