/* This name tells gcc's own file, which has all the limits, not to look for a library's. */
#define _LIBC_LIMITS_H_
#include_next <limits.h>
