; MASM's syntax: a far procedure with an argument, macros, and the operators on variables.

        .MODEL  MEDIUM
        .STACK  64

CRLF    EQU     <0Dh, 0Ah>
NUMBER  EQU     WORD PTR [BP+6]         ; above the saved BP and the far return address
N       =       3
N       =       N + 1

PRINT   MACRO   TEXT
        IFNB    <TEXT>
        LEA     DX, TEXT
        ENDIF
        MOV     AH, 9
        INT     21h
        ENDM

        .DATA
MESSAGE DB      "it's ", 'a ''test''', CRLF, '$'
BYTES   =       $ - MESSAGE
TABLE   DW      2 DUP (1, 2 DUP (7)), N DUP (?)
POINTER DD      TWICE
BOTH    LABEL   WORD
        DB      'AB'

        .CODE
TWICE   PROC
        PUSH    BP
        MOV     BP, SP
        MOV     AX, NUMBER
        SHL     AX, 1
DONE:   POP     BP
        RET     2
TWICE   ENDP

MAIN    PROC
        .STARTUP
        PRINT   MESSAGE
        MOV     BX, TABLE[2]            ; 7
        PUSH    BX
        CALL    TWICE
        PUSH    AX
        CALL    POINTER                 ; 28
        MOV     CX, BYTES               ; 16
        MOV     SI, LENGTHOF TABLE + (1 SHL 2 + 1) + TYPE TABLE
        MOV     DI, BOTH                ; 4241h, since the low byte comes first
        IRP     R, <AX, CX>
        INC     R
        ENDM
        REPT    N
        INC     BX
        ENDM
        IF      N GT 3
        SHL     BX, 2                   ; 44
        ELSE
        XOR     BX, BX
        ENDIF
@@:     JMP     SHORT @F
        JMP     @B
@@:     MOV     BP, 'AB'                ; 4142h
        MOV     DX, AX
        CMP     BYTE PTR ES:[0], 0CDh   ; the program's prefix starts with INT 20h
        JNE     DONE
        .EXIT   0
DONE:   .EXIT   1
MAIN    ENDP
        END
