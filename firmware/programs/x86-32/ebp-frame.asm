; The 32-bit frame. EBP stays put while ESP moves, and reaches both arguments and locals:
;
;       [ebp+12]  second argument
;       [ebp+8]   first argument
;       [ebp+4]   return address
;       [ebp]     the caller's EBP
;       [ebp-4]   local

%include "../../runtime/x86/check.asm"

_start: mov     ebx, esp
        mov     ebp, 0x1234
        push    2
        push    5
        call    choose
        add     esp, 8
        expect  eax, 10
        expect  esp, ebx
        expect  ebp, 0x1234
        finish

; choose(n, k), by Pascal's triangle. Each level of the recursion has a frame of its own.
choose: push    ebp
        mov     ebp, esp
        sub     esp, 4
        mov     eax, 1
        mov     ecx, [ebp+12]
        test    ecx, ecx
        jz      .done
        cmp     ecx, [ebp+8]
        je      .done

        mov     edx, [ebp+8]
        dec     edx
        push    ecx
        push    edx
        call    choose                  ; choose(n - 1, k)
        mov     [ebp-4], eax
        dec     dword [esp+4]
        call    choose                  ; choose(n - 1, k - 1)
        add     eax, [ebp-4]
.done:  mov     esp, ebp
        pop     ebp
        ret
