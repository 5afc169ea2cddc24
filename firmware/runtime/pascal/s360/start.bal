* The cells and routines that r11 reaches.
FINISH   SR    15,15
         SVC   3
LIMIT    DC    A(STACKEND-MARGIN) the running stack's highest address
