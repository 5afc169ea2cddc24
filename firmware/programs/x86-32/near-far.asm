; A near call pushes the return address. A far call pushes CS first, and takes far longer.

%include "../../runtime/x86/check.asm"

FLAT    equ     0x23                    ; the one code segment of a 32-bit Linux process

_start: mov     ebx, esp
        call    near_one
.back:  expect  eax, 4                  ; the bytes that the call pushed
        expect  edx, .back

        call    FLAT:far_one
.again: expect  eax, 8
        expect  edx, .again
        expect  ecx, FLAT

        call    far [pointer]
        expect  esp, ebx
        finish

near_one:
        mov     eax, ebx
        sub     eax, esp
        mov     edx, [esp]
        ret

far_one:
        mov     eax, ebx
        sub     eax, esp
        mov     edx, [esp]
        mov     ecx, [esp+4]
        retf

        section .data
pointer:
        dd      far_one
        dw      FLAT
