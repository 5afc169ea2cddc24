* Nested procedures with a display, and frames beyond one base's reach:
*
*   program;            var total; big: 9,000 bytes; far;
*     procedure outer;  var big: 5,000 bytes; step;
*       procedure inner(n);
*       begin far := far + step; total := total + n;
*             if n > 1 then inner(n - 1) end;
*     begin step := 7; inner(4) end;
*   begin total := 0; far := 100; outer end.
*
* A frame begins with the addresses of the frames of levels 0 to its
* own. r3 is the only base for frames, and also takes links. The cells
* SP and BP back it up; CHECKBP finds any other block.
         COPY  ../../runtime/s360/check.bal
*
* Enters a procedure of a level. r4 is the free end of the stack.
         MACRO
&NAME    ENTER &LEVEL,&SIZE
&NAME    L     1,SP
         AIF   (&LEVEL EQ 0).OWN
         MVC   0(4*&LEVEL,4),0(1)
.OWN     ST    4,4*&LEVEL.(,4)
         ST    1,DYNAMIC(,4)
         ST    3,LINK(,4)
         LR    3,4
         ST    3,SP
         ST    3,BP
         A     4,=A(&SIZE)
         MEND
*
         MACRO
&NAME    LEAVE
&NAME    L     4,SP
         MVC   SP,DYNAMIC(4)
         L     3,LINK(,4)
         BR    3
         MEND
*
* Points r3 at the block that holds an offset in a level's frame.
         MACRO
         BLOCK &LEVEL,&OFFSET
         LA    1,&LEVEL
         LA    0,&OFFSET/4096
         BAL   3,CHECKBP
         L     3,BP
         MEND
*
* Offsets in the frames; three words are kept for each display.
DYNAMIC  EQU   12
LINK     EQU   16
TOTAL    EQU   20             level 0, block 0
FAR      EQU   TOTAL+4+9000   level 0, block 2
STEP     EQU   20+5000        level 1, block 1
N        EQU   20             level 2, block 0
*
MAIN     CSECT
         SAVE  (14,12)
         BALR  12,0
         USING *,12
         LA    4,STACK
         BAL   3,PROGRAM
         RETURN (14,12),RC=0
*
PROGRAM  ENTER 0,FAR+4
         SR    5,5
         ST    5,TOTAL(,3)    r3 is right already
         BLOCK 0,FAR
         MVC   FAR-2*4096(4,3),=F'100'
         BAL   3,OUTER
         L     3,SP           the own frame needs no look-up
         L     5,TOTAL(,3)
         EXPECT 5,4+3+2+1
         BLOCK 0,FAR
         L     6,FAR-2*4096(,3)
         EXPECT 6,100+4*7
         XDECO 5,LINE+5
         XDECO 6,LINE+22
         XPRNT LINE,L'LINE
         LEAVE
*
OUTER    ENTER 1,STEP+4
         BLOCK 1,STEP
         MVC   STEP-4096(4,3),=F'7'
         LA    5,4
         BAL   3,INNER
         LEAVE
*
* n comes in r5.
INNER    ENTER 2,N+4
         ST    5,N(,3)
         BLOCK 1,STEP
         L     6,STEP-4096(,3)
         BLOCK 0,FAR
         A     6,FAR-2*4096(,3)
         ST    6,FAR-2*4096(,3)
         BLOCK 0,TOTAL
         L     6,TOTAL(,3)
         L     3,SP
         L     5,N(,3)
         AR    6,5
         L     3,BP           still level 0, block 0
         ST    6,TOTAL(,3)
         BCT   5,AGAIN
         B     DONE
AGAIN    BAL   3,INNER
DONE     LEAVE
*
         COPY  ../../runtime/pascal/s360/checkbp.bal
LINE     DC    CL34'total             far'
         LTORG
STACK    DS    4000F
         END   MAIN
