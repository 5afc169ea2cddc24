* EXPECT register,expression ends the run with ABEND U0001, at the
* line of the check, unless the two are equal.
         MACRO
&NAME    EXPECT &REG,&VALUE
&NAME    C     &REG,=A(&VALUE)
         BE    *+10
         ABEND 1
         MEND
