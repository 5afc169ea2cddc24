#include "twin.h"

enum { discs = 11, left = 0, middle, right };
long height[3];
long moves;

PROCEDURE void shift(long source, long goal) {
    height[source] = height[source] - 1;
    height[goal] = height[goal] + 1;
    moves = moves + 1;
}

PROCEDURE void tower(long n, long source, long spare, long goal) {
    if (n > 0) {
        tower(n - 1, source, goal, spare);
        shift(source, goal);
        tower(n - 1, spare, source, goal);
    }
}

int main(void) {
    height[left] = discs;
    height[middle] = 0;
    height[right] = 0;
    moves = 0;
    tower(discs, left, middle, right);
    printf("%ld moves leave%3ld%3ld%3ld\n", moves, height[left], height[middle], height[right]);
}
