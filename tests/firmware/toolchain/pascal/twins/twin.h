/* Each C file here is a program of the Pascal suite, statement for statement. A Pascal integer or
   boolean is a word, as a long is. No function is static, or gcc would choose its convention. */

#include <stdio.h>

#ifdef FASTCALL
#define PROCEDURE __attribute__((fastcall))
#else
#define PROCEDURE
#endif
