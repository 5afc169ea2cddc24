* The second way to set up a base: BALR with register 0 does not
* branch, and leaves the next address in r12. USING then names it.
         COPY  ../../runtime/s360/check.bal
FROMBALR CSECT
         SAVE  (14,12)
         BALR  12,0
         USING *,12
         LA    2,MESSAGE      by base and displacement
         EXPECT 2,MESSAGE     by the loader
         XPRNT MESSAGE,L'MESSAGE
         RETURN (14,12),RC=0
MESSAGE  DC    C'r12 is the address after the BALR'
         END   FROMBALR
