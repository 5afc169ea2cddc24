#pragma once

#include <stdint.h>

#ifdef __x86_64__
#define __LENGTH_64 "l"
#else
#define __LENGTH_64 "ll"
#endif

#define PRId8 "d"
#define PRId16 "d"
#define PRId32 "d"
#define PRId64 __LENGTH_64 "d"
#define PRIdPTR "zd"
#define PRIu8 "u"
#define PRIu16 "u"
#define PRIu32 "u"
#define PRIu64 __LENGTH_64 "u"
#define PRIuPTR "zu"
#define PRIx8 "x"
#define PRIx16 "x"
#define PRIx32 "x"
#define PRIx64 __LENGTH_64 "x"
#define PRIxPTR "zx"
#define PRIX8 "X"
#define PRIX16 "X"
#define PRIX32 "X"
#define PRIX64 __LENGTH_64 "X"
#define PRIXPTR "zX"
