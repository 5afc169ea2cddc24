* The wrong order, as some texts print it. USING names the address of
* the BALR, but r12 gets the one after it: the assembler warns, and
* every address based on r12 is 2 too high. From the second USING on,
* a true base in r11 measures the error.
         COPY  ../../runtime/s360/check.bal
WRONG    CSECT
         SAVE  (14,12)
         USING *,12
         BALR  12,0
         XPRNT DIGITS,8       meant to print 01234567
         LA    2,DIGITS
         DROP  12
         BALR  11,0
         USING *,11
         LA    3,DIGITS
         SR    2,3
         EXPECT 2,2
         XDECO 2,ERROR
         XPRNT REPORT,L'REPORT+L'ERROR
         RETURN (14,12),RC=0
DIGITS   DC    C'0123456789'
REPORT   DC    C'addresses are wrong by'
ERROR    DS    CL12
         END   WRONG
