; The x87's control words: 53 bits, and a fault at an invalid operation, a zero divisor or an overflow.

to_nearest:
        dw      0272h
to_zero:
        dw      0E72h
