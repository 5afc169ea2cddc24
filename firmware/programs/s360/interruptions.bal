* A program's own handlers. An interruption stores the PSW and loads a
* new one; LPSW of the old one goes back.
         COPY  ../../runtime/s360/check.bal
SVCOLD   EQU   X'20'
PGMOLD   EQU   X'28'
SVCNEW   EQU   X'60'
PGMNEW   EQU   X'68'
MAIN     CSECT
         SAVE  (14,12)
         BALR  12,0
         USING *,12
         MVC   SVCNEW(16),NEWPSWS
         SVC   77
         LR    6,2
         SR    4,4
         DR    4,4            a fixed-point-divide exception
         XC    SVCNEW(16),SVCNEW  back to the built-in supervisor
         EXPECT 6,77
         EXPECT 2,9
         WTO   'SVC 77 and a division by zero were both caught'
         RETURN (14,12),RC=0
ONSVC    LH    2,SVCOLD+2     the interruption code
         LPSW  SVCOLD
ONCHECK  LH    2,PGMOLD+2
         LPSW  PGMOLD
NEWPSWS  DC    A(0,ONSVC,0,ONCHECK)
         END   MAIN
