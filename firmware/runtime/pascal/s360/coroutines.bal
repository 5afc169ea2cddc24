* A coroutine's first words hold its r10 to r14, LIMIT and SP while it
* waits. A save area and its stack follow.
*
* Prepares the r5 bytes at r4 to run the procedure at r6.
CREATE   LA    0,32+72(,4)
         LR    1,11
         LR    2,6            as r12
         STM   0,2,0(4)
         LA    0,32(,4)
         LA    1,BEGIN
         LA    2,0(5,4)
         S     2,RESERVE
         STM   0,2,12(4)
         BR    14
RESERVE  DC    A(MARGIN)
*
* From the coroutine at r4 to that at r5.
@note transfer r4 r5
SWITCH   STM   10,14,0(4)
         MVC   20(8,4),LIMIT
         MVC   LIMIT(8),20(5)
@note switch
         LM    10,14,0(5)
         BR    14
*
BEGIN    LR    15,12
         BALR  LINK,15
