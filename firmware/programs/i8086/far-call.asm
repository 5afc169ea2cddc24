; Far calls, direct and through a pointer: CS is pushed too, so the arguments lie a word higher.

        org     100h
%include "../../runtime/i8086/check.inc"

OWN     equ     1000h                   ; the segment that a program is loaded into
LIBRARY equ     OWN + 10h               ; another, in which offsets are 100h less

start:  mov     ax, 50
        push    ax
        mov     ax, 8
        push    ax
        call    LIBRARY:subtract - 100h
        expect  ax, 42

        push    ax
        mov     ax, 2
        push    ax
        call    far [pointer]
        expect  ax, 40
        mov     ax, cs
        expect  ax, OWN
        expect  sp, 0FFFEh
        exit    0

; subtract(a, b)
subtract:
        push    bp
        mov     bp, sp
        mov     ax, cs
        expect  ax, LIBRARY
        expect  word [bp+4], OWN
        mov     ax, [bp+8]
        sub     ax, [bp+6]
        pop     bp
        retf    4

        align   2
pointer:
        dw      subtract - 100h, LIBRARY
