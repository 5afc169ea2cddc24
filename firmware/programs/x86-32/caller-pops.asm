; cdecl: the caller pushes the arguments from right to left, and removes them afterwards.
; Compare ret-n.asm, which does the same work.

%include "../../runtime/x86/check.asm"

_start: mov     ebx, esp
        push    3
        push    20
        push    100
        call    combine
        add     esp, 12
        expect  eax, 83
        expect  esp, ebx
        finish

; combine(a, b, c) = a - b + c
combine:
        mov     eax, [esp+4]
        sub     eax, [esp+8]
        add     eax, [esp+12]
        ret
