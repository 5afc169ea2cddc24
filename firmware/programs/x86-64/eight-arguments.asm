; System V: six arguments travel in registers, and the rest on the stack, just above the return
; address. RSP is a multiple of 16 at each call.

%include "../../runtime/x86/check.asm"

_start: mov     rbx, rsp
        push    8
        push    7
        mov     r9d, 6
        mov     r8d, 5
        mov     ecx, 4
        mov     edx, 3
        mov     esi, 2
        mov     edi, 1
        call    digits
        add     rsp, 16
        expect  rax, 0x12345678
        expect  rsp, rbx
        finish

%macro append 1
        shl     rax, 4
        or      rax, %1
%endmacro

; Makes a hexadecimal number of its eight arguments.
digits: lea     rax, [rsp+8]
        and     eax, 15
        expect  eax, 0
        append  rdi
        append  rsi
        append  rdx
        append  rcx
        append  r8
        append  r9
        append  [rsp+8]
        append  [rsp+16]
        ret
