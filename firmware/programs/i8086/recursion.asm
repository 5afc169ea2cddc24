; Recursion: each call of fibonacci has a frame of its own.

        org     100h
%include "../../runtime/i8086/check.inc"

start:  mov     ax, 12
        push    ax
        call    fibonacci
        expect  ax, 144
        expect  sp, 0FFFEh
        call    print_number
        mov     dl, 10
        call    print_char
        exit    0

%include "../../runtime/i8086/fibonacci.inc"
%include "../../runtime/i8086/console.inc"
