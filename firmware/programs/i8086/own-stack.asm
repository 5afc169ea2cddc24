; A stack in a segment of its own: BP reaches it through SS, while BX reaches the data through DS.

        org     100h
%include "../../runtime/i8086/check.inc"

STACK   equ     2000h                   ; the program and its data are in segment 1000h

start:  mov     ax, STACK
        mov     ss, ax                  ; no interrupt comes before the next instruction
        mov     sp, 8000h
        mov     ax, 21
        push    ax
        call    double
        expect  ax, 42
        expect  sp, 8000h
        exit    0

; double(n) keeps n in a local, and hands that local's offset to add_to.
double: push    bp
        mov     bp, sp
        push    word [bp+4]
        lea     bx, [bp-2]
        mov     ax, [bp+4]
        call    add_to
        mov     sp, bp
        pop     bp
        ret     2

; An offset does not say which segment it is in: [bx] is not the local, and [ss:bx] is.
add_to: expect  word [bx], 0
        add     ax, [ss:bx]
        ret
