* Works out the 15th Fibonacci number by recursion, again and again.
         COPY  ../../runtime/s360/check.bal
MAIN     CSECT
         BALR  12,0
         USING *,12
AGAIN    LA    13,STACK
         LA    2,15
         BAL   14,FIB
         EXPECT 1,610
         L     1,ROUNDS
         LA    1,1(,1)
         ST    1,ROUNDS
         B     AGAIN
* r1 = fib(r2). r13 points at the free end of a stack.
FIB      LR    1,2
         C     2,=F'2'
         BLR   14
         STM   2,3,0(13)
         ST    14,8(,13)
         LA    13,12(,13)
         BCTR  2,0
         BAL   14,FIB
         LR    3,1
         BCTR  2,0
         BAL   14,FIB
         AR    1,3
         S     13,=F'12'
         LM    2,3,0(13)
         L     14,8(,13)
         BR    14
         LTORG
ROUNDS   DC    F'0'
STACK    DS    48F
         END   MAIN
