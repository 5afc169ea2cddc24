#include "twin.h"

PROCEDURE long tak(long x, long y, long z) {
    return y >= x ? z : tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y));
}

int main(void) { printf("tak(14, 10, 4) = %ld\n", tak(14, 10, 4)); }
