#include "twin.h"

PROCEDURE long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int main(void) { printf("fib(18) = %ld\n", fib(18)); }
