; Prints a line through DOS.

        org     100h

start:  mov     dx, text
        mov     ah, 9
        int     21h
        ret                             ; to the INT 20h that DOS puts at offset 0

text:   db      "Hello from the 8086", 13, 10, "$"
