* CHECKBP finds a 4,096-byte block of a frame through the display.
*
*        LA    1,level
*        LA    0,block
*        BAL   3,CHECKBP      BP = display[level] + block * 4096
*        L     3,BP           the call has left its link in r3
*
* It changes r0, r1 and the condition code. A frame begins with its
* display, a word for each level. A USING must cover this code.
         DS    0F
SP       DS    A              the current frame
BP       DS    A              the block last looked up
CHECKBP  SLL   1,2
         AL    1,SP           the address of display[level]
         SLL   0,12
         AL    0,0(,1)
         ST    0,BP
         BR    3
