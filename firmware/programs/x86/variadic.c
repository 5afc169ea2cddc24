/* A variadic function. On x86-32 its arguments already lie in a row on the stack. On x86-64 the
   first six come in registers, so it must store them before it can walk them. */

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((noipa)) long sum(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    long total = 0;
    while (count-- > 0)
        total += va_arg(arguments, int);
    va_end(arguments);
    return total;
}

int main(void) {
    const long few = sum(2, 40, 2);
    const long many = sum(9, 1, 2, 3, 4, 5, 6, 7, 8, -90);
    assert(sum(0) == 0 && few == 42 && many == -54);
    printf("%ld %ld\n", few, many);
    return 0;
}
