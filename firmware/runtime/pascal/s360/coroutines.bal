* A coroutine's first words hold its r10 to r14, LIMIT and SP while it
* waits. A save area and its stack follow. The procedure that switches
* has saved the other registers.
*
* Prepares the r4 bytes at r15 to run the procedure at r2, its r12.
CREATE   LA    0,32+72(,15)
         LR    1,11
         STM   0,2,0(15)
         LA    0,32(,15)
         LA    1,BEGIN
         LA    2,0(4,15)
         S     2,RESERVE
         STM   0,2,12(15)
         BR    14
RESERVE  DC    A(MARGIN)
*
* From the coroutine at r15 to that at r4.
@note transfer r15 r4
SWITCH   STM   10,14,0(15)
         MVC   20(8,15),LIMIT
         MVC   LIMIT(8),20(4)
@note switch
         LM    10,14,0(4)
         BR    14
*
BEGIN    LR    15,12
         BALR  LINK,15
