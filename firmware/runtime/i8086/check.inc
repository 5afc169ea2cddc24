; Checks for programs that test themselves.

; A failed check meets INT3 with no handler, which is reported at the check's own line.
%macro expect 2
        cmp     %1, %2
        je      %%holds
        int3
%%holds:
%endmacro

%macro exit 1
        mov     ax, 4C00h + %1
        int     21h
%endmacro
