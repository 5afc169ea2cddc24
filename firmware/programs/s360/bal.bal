* The plainest call: BAL leaves the return address in a register.
* A routine that calls another must first put its own link away.
         COPY  ../../runtime/s360/check.bal
MAIN     CSECT
         SAVE  (14,12)
         BALR  12,0
         USING *,12
         LA    2,3
         BAL   14,SQUARE
         EXPECT 2,9
         BAL   14,FOURTH
         EXPECT 2,6561
         XDECO 2,RESULT
         XPRNT LINE,L'LINE+L'RESULT
         RETURN (14,12),RC=0
* r2 = r2 * r2. A leaf: its link stays in r14.
SQUARE   LR    1,2
         MR    0,2
         LR    2,1
         BR    14
* r2 = r2 to the fourth power.
FOURTH   ST    14,LINK
         BAL   14,SQUARE
         BAL   14,SQUARE
         L     14,LINK
         BR    14
LINK     DS    A
LINE     DC    C'3 to the 8th is'
RESULT   DS    CL12
         END   MAIN
