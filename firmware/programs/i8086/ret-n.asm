; A near call as Pascal makes it: the first argument is pushed first, and RET n drops them.

        org     100h
%include "../../runtime/i8086/check.inc"

start:  mov     ax, 50
        push    ax
        mov     ax, 8
        push    ax
        call    subtract
        expect  ax, 42
        expect  sp, 0FFFEh
        exit    0

; subtract(a, b)
subtract:
        push    bp
        mov     bp, sp
        mov     ax, [bp+6]
        sub     ax, [bp+4]
        pop     bp
        ret     4
