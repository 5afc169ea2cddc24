; The same recursion with SP odd: every word on the stack takes two bus cycles.

        org     100h
%include "../../runtime/i8086/check.inc"

start:  dec     sp
        mov     ax, 12
        push    ax
        call    fibonacci
        expect  ax, 144
        expect  sp, 0FFFDh
        exit    0

%include "../../runtime/i8086/fibonacci.inc"
