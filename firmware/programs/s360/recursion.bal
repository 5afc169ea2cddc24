* Recursion under OS/360's linkage. Each call takes a frame that begins
* with a save area, and chains it both ways to its caller's. The
* deepest call walks the chain back to the system's save area.
         COPY  ../../runtime/s360/check.bal
FRAME    DSECT
         DS    F
CALLER   DS    A              the caller's save area
CALLEE   DS    A
SAVED    DS    15F            r14, r15, r0 to r12
N        DS    F
FRAMELEN EQU   *-FRAME
*
MAIN     CSECT
         SAVE  (14,12)
         BALR  12,0
         USING *,12
         LA    2,STACK
         ST    13,CALLER-FRAME(,2)
         ST    2,CALLEE-FRAME(,13)
         LR    13,2
         CALL  FACT,(TEN)
         EXPECT 0,3628800
         XDECO 0,RESULT
         XPRNT LINE,L'LINE+L'RESULT
         L     13,CALLER-FRAME(,13)
         RETURN (14,12),RC=0
TEN      DC    F'10'
LINE     DC    C'10 factorial is'
RESULT   DS    CL12
         LTORG
         DROP  12
STACK    DS    0F,11XL(FRAMELEN)
*
* r1 points at the address of n. Returns n factorial in r0.
FACT     CSECT
         USING *,12
         SAVE  (14,12)
         LR    12,15
         LA    2,FRAMELEN(,13)
         ST    13,CALLER-FRAME(,2)
         ST    2,CALLEE-FRAME(,13)
         LR    13,2
         USING FRAME,13
         L     1,0(,1)
         L     5,0(,1)
         C     5,=F'1'
         BNH   DEEPEST
         LR    6,5
         BCTR  6,0
         ST    6,N
         LA    6,N
         CALL  FACT,((6))
         MR    4,0            r5 has survived the call
LEAVE    L     13,CALLER
         ST    5,SAVED+8      becomes the caller's r0
         RETURN (14,12),RC=0
DEEPEST  SR    6,6
         LR    7,13
WALK     LA    6,1(,6)
         L     7,CALLER-FRAME(,7)
         LTR   7,7
         BNZ   WALK
         EXPECT 6,12          ten calls, MAIN and the system
         B     LEAVE
         LTORG
         END   MAIN
