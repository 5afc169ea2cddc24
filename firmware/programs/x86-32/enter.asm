; Nested procedures. ENTER copies the frame pointers of the enclosing procedures into each new
; frame: its display. At level 3, [ebp-4] is the frame of level 1, [ebp-8] that of level 2, and
; [ebp-12] its own; the locals follow.

%include "../../runtime/x86/check.asm"

_start: mov     ebx, esp
        call    outer
        expect  eax, 100 + 3 * 20 + (3 + 2 + 1)
        expect  esp, ebx
        finish

outer:  enter   4, 1
        mov     dword [ebp-8], 100      ; total
        call    middle
        mov     eax, [ebp-8]
        leave
        ret

middle: enter   4, 2
        mov     dword [ebp-12], 20      ; step
        push    3
        call    inner
        leave
        ret

; inner(n) adds step + n to total, and calls itself down to 1. However deep that goes, the display
; leads to the same two frames.
inner:  enter   0, 3
        expect  [ebp-12], ebp
        mov     ecx, [ebp+8]
        mov     edx, [ebp-8]
        mov     eax, [edx-12]           ; step
        add     eax, ecx
        mov     edx, [ebp-4]
        add     [edx-8], eax            ; total
        dec     ecx
        jz      .done
        push    ecx
        call    inner
.done:  leave
        ret     4
