* The first way to set up a base: the caller has left the entry point
* in r15, so USING names the entry point and LR copies it.
         COPY  ../../runtime/s360/check.bal
FROMR15  CSECT
         USING *,12
         SAVE  (14,12)
         LR    12,15
         LA    2,MESSAGE      by base and displacement
         EXPECT 2,MESSAGE     by the loader
         XPRNT MESSAGE,L'MESSAGE
         RETURN (14,12),RC=0
MESSAGE  DC    C'r12 is the entry point, copied from r15'
         END   FROMR15
