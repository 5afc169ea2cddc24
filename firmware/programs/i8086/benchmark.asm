; Recursion without end, for "callsim benchmark".

        org     100h
%include "../../runtime/i8086/check.inc"

start:  mov     ax, 15
        push    ax
        call    fibonacci
        expect  ax, 610
        jmp     start

%include "../../runtime/i8086/fibonacci.inc"
