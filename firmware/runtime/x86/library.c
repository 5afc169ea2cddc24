/* The C library of x86-32 and x86-64, as one unit. Every name is weak, so a program may define its
   own; the linker drops what is not used. */

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

#include "arithmetic.c"
#include "input.c"
#include "output.c"
#include "stdlib.c"
#include "string.c"
#include "system.c"
