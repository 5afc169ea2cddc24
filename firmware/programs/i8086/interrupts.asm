; An interrupt is a far call that saves the flags: a timer wakes HLT, and breaks into REP MOVSW.

        org     100h
%include "../../runtime/i8086/check.inc"

TIMER   equ     40h                     ; its port
ENABLE  equ     40h

start:  mov     dx, tick
        mov     ax, 2508h               ; set vector 8
        int     21h
        mov     al, ENABLE
        out     TIMER, al
        sti
        hlt
        expect  word [ticks], 1

        mov     word [4000h + 2 * 3999], 1234h
        mov     si, 4000h
        mov     di, 8000h
        mov     cx, 4000                ; outlasts the timer's period
        rep movsw
        cli
        cmp     word [ticks], 2
        sbb     ax, ax
        expect  ax, 0
        expect  word [8000h + 2 * 3999], 1234h
        expect  sp, 0FFFEh
        exit    0

tick:   inc     word [cs:ticks]
        iret

        align   2
ticks:  dw      0
