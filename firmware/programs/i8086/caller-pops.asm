; A near call as C makes it: the last argument is pushed first, and the caller drops them all.

        org     100h
%include "../../runtime/i8086/check.inc"

start:  mov     ax, 8
        push    ax
        mov     ax, 50
        push    ax
        call    subtract
        add     sp, 4
        expect  ax, 42
        expect  sp, 0FFFEh
        exit    0

; subtract(a, b)
subtract:
        push    bp
        mov     bp, sp
        mov     ax, [bp+4]
        sub     ax, [bp+6]
        pop     bp
        ret
