; A procedure does only what it needs. A leaf whose values fit in registers has no frame; one that
; needs a little memory uses the 128 bytes below RSP; only one that calls must save anything.

%include "../../runtime/x86/check.asm"

_start: mov     rbx, rsp
        mov     edi, 7
        mov     esi, 0x11223344
        call    both
        expect  rax, 21 + 0x33441122
        expect  rsp, rbx
        finish

triple: lea     rax, [rdi+rdi*2]
        ret

swap_halves:
        mov     [rsp-8], edi            ; the red zone
        mov     [rsp-4], edi
        mov     eax, [rsp-6]
        ret

; both(a, b) = triple(a) + swap_halves(b)
both:   push    rbx
        mov     rbx, rsi
        call    triple
        mov     rdi, rbx
        mov     rbx, rax
        call    swap_halves
        add     rax, rbx
        pop     rbx
        ret
