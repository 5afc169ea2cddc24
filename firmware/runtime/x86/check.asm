; Checks and exit for x86-32 and x86-64. A failed check is a fault at its own source line.

; expect OPERAND, VALUE
%macro expect 2
        cmp     %1, %2
        je      %%holds
        ud2
%%holds:
%endmacro

%macro finish 0
%if __BITS__ == 64
        mov     eax, 60                 ; exit(0)
        xor     edi, edi
        syscall
%else
        mov     eax, 1                  ; exit(0)
        xor     ebx, ebx
        int     0x80
%endif
%endmacro

        global  _start
