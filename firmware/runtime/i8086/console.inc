; Printing, through DOS. Both routines change AX and DX only.

; Prints the character in DL.
print_char:
        mov     ah, 2
        int     21h
        ret

; Prints AX in decimal, without a sign. It calls itself for the digits before the last.
print_number:
        xor     dx, dx
        div     word [cs:.ten]
        push    dx
        test    ax, ax
        jz      .last
        call    print_number
.last:  pop     dx
        add     dl, '0'
        jmp     print_char
.ten:   dw      10
