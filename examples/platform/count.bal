* Adds 1,000 to a shared count, one at a time, under a lock.
MAIN     CSECT
         USING *,15
         LA    3,1000
SPIN     TS    LOCK
         BNZ   SPIN
         L     2,COUNT
         LA    2,1(2)
         ST    2,COUNT
         MVI   LOCK,0
         BCT   3,SPIN
         BR    14
         ORG   MAIN+256            so the data shares no line with code
COUNT    DC    F'0'
LOCK     DC    X'00'
         END
