#pragma once

#ifdef __x86_64__
#define __IN_REGISTERS
#else
#define __IN_REGISTERS __attribute__((regparm(2)))
#endif

typedef long jmp_buf[8];

__IN_REGISTERS __attribute__((returns_twice)) int setjmp(jmp_buf place);
__IN_REGISTERS __attribute__((noreturn)) void longjmp(jmp_buf place, int value);
