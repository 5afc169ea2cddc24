* The instructions whose times depend on their data, on pseudo-random
* operands, lengths and alignments. Exceptions are passed over.
MIX      CSECT
         USING MIX,15
         MVC   X'68'(8),NEWPSW
         LA    12,300
ROUND    LA    7,DATA
FILL     BAL   11,RANDOM
         ST    1,0(,7)
         LA    7,4(,7)
         C     7,=A(DATA+96)
         BL    FILL
         LA    10,TABLE
EACH     LM    2,5,DATA
         BAL   11,RANDOM
         LR    6,1
         SRL   6,26
         SRA   3,0(6)
         SRA   2,31
         LR    8,1
         SRL   8,8
         N     8,=F'7'
         LA    8,DATA+32(8)
         LR    9,1
         SRL   9,12
         N     9,=F'15'
         LA    9,DATA+28(9)
         SRL   1,16
         N     1,0(,10)
         EX    1,4(,10)
         LA    10,12(,10)
         C     10,=A(LAST)
         BL    EACH
         BCT   12,ROUND
         SR    15,15
         BR    14
RANDOM   L     1,SEED
         M     0,=F'69069'
         AL    1,=F'1'
         ST    1,SEED
         BR    11
RESUME   LPSW  X'28'
         MACRO
         TRY   &LENGTHS,&OP,&A,&B
         DC    F'&LENGTHS'
         &OP   &A,&B
         ORG   TABLE+(*-TABLE+11)/12*12
         MEND
TABLE    DS    0F
         TRY   0,MR,2,4
         TRY   0,MH,3,DATA+16
         TRY   0,DR,2,4
         TRY   0,SLA,3,0(9)
         TRY   0,SLDA,2,0(9)
         TRY   0,SRDA,4,0(6)
         TRY   0,CVD,3,DECIMAL+8
         TRY   0,CVB,3,DECIMAL+8
         TRY   0,AP,TOTAL,DECIMAL+8(8)
         TRY   0,MP,DECIMAL,TOTAL+6(2)
         TRY   0,DP,DECIMAL,TOTAL+5(3)
         TRY   0,ZAP,DECIMAL,=P'0'
         TRY   0,MVC,TEXT,=X'40202020202120'
         TRY   0,EDMK,TEXT,TOTAL+5
         TRY   15,XC,0(1,8),0(9)
         TRY   15,TRT,0(1,8),DATA
         TRY   15,MVC,0(1,8),0(9)
         TRY   15,CLC,0(1,8),0(9)
         TRY   119,PACK,0(1,8),0(1,9)
         TRY   119,UNPK,0(1,8),0(1,9)
         TRY   119,MVO,0(1,8),0(1,9)
LAST     LTORG
NEWPSW   DC    A(0,RESUME)
SEED     DC    F'1'
TOTAL    DC    PL8'0'
TEXT     DS    CL7
         DS    0D
DECIMAL  DC    PL16'0'
DATA     DS    64F
         END
