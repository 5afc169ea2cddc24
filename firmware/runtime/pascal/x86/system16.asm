; DOS's services. A character is in AX, and the end of the input is -1.

put_character:
        mov     dl, al
        mov     ah, 02h
        int     21h
        ret

get_character:
        xor     bx, bx
        push    bx
        mov     dx, sp
        mov     cx, 1
        mov     ah, 3Fh
        int     21h
        dec     ax
        pop     dx
        or      ax, dx
        ret

finish: mov     ax, 4C00h
        int     21h
