/* The same calls at any level of optimisation: run it with --set gcc.flags=-O0 and then -O2, and
   compare the causes and the procedures in --stats. */

#include <assert.h>
#include <stdio.h>

static int square(int x) { return x * x; }

int sum_of_squares(int n) { return n == 0 ? 0 : square(n) + sum_of_squares(n - 1); }

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int divisor(int a, int b) { return b == 0 ? a : divisor(b, a % b); }

/* Keeps the compiler from working the answers out. */
volatile int size = 15;

int main(void) {
    const int squares = sum_of_squares(size);
    const int rabbits = fibonacci(size);
    const int common = divisor(squares, rabbits);
    assert(squares == 1240 && rabbits == 610 && common == 10);
    printf("%d %d %d\n", squares, rabbits, common);
    return 0;
}
