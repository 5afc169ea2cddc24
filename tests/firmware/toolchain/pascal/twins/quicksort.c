#include "twin.h"

enum { count = 500 };
long numbers[count + 1];

PROCEDURE void exchange(long *a, long *b) {
    long kept = *a;
    *a = *b;
    *b = kept;
}

/* In Pascal this is inside sort, and reaches `items` through the static link. */
PROCEDURE void part(long low, long high, long *const *outer) {
    long i = low, j = high;
    long pivot = (*outer)[(low + high) / 2];
    do {
        while ((*outer)[i] < pivot) i = i + 1;
        while ((*outer)[j] > pivot) j = j - 1;
        if (i <= j) {
            exchange(&(*outer)[i], &(*outer)[j]);
            i = i + 1;
            j = j - 1;
        }
    } while (i <= j);
    if (low < j) part(low, j, outer);
    if (i < high) part(i, high, outer);
}

PROCEDURE void sort(long *items) { part(1, count, &items); }

int main(void) {
    long seed = 1, misplaced = 0;
    for (long i = 1; i <= count; ++i) {
        seed = (seed * 13 + 7) & 2047; /* Pascal's mod is never negative */
        numbers[i] = seed;
    }
    sort(numbers);
    for (long i = 2; i <= count; ++i)
        if (numbers[i - 1] > numbers[i]) misplaced = misplaced + 1;
    printf("least %ld, median %ld, greatest %ld, misplaced %ld\n", numbers[1], numbers[count / 2],
           numbers[count], misplaced);
}
