#include "twin.h"

PROCEDURE long ack(long m, long n) {
    if (m == 0) return n + 1;
    if (n == 0) return ack(m - 1, 1);
    return ack(m - 1, ack(m, n - 1));
}

int main(void) {
    for (long n = 0; n <= 4; ++n) printf("ack(3, %ld) = %ld\n", n, ack(3, n));
}
