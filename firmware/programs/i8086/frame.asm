; A whole BP frame: arguments above BP, and locals and saved registers below it.

        org     100h
%include "../../runtime/i8086/check.inc"

start:  mov     si, 1111h
        mov     bp, 2222h
        mov     ax, 4
        push    ax
        mov     ax, 3
        push    ax
        call    sum_of_squares
        add     sp, 4
        expect  ax, 25
        expect  si, 1111h
        expect  bp, 2222h
        expect  sp, 0FFFEh
        exit    0

;   bp+6  b          bp    the caller's BP     bp-4  local: b squared
;   bp+4  a          bp-2  local: a squared    bp-6  the caller's SI
;   bp+2  return address
sum_of_squares:
        push    bp
        mov     bp, sp
        sub     sp, 4
        push    si
        mov     si, [bp+4]
        call    square
        mov     [bp-2], ax
        mov     si, [bp+6]
        call    square
        mov     [bp-4], ax
        mov     ax, [bp-2]
        add     ax, [bp-4]
        pop     si
        mov     sp, bp
        pop     bp
        ret

; A leaf with its argument in SI needs no frame.
square: mov     ax, si
        mul     si
        ret
