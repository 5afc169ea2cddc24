/* Recursion, a sort through a function pointer, and a sieve, for ever. It times the simulator. */

#include <assert.h>

enum { item_count = 48, sieve_size = 500 };

static int items[item_count];
static char is_composite[sieve_size];

__attribute__((noipa)) int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static int is_less(int a, int b) { return a < b; }

__attribute__((noipa)) void sort(int (*precedes)(int, int)) {
    for (int next = 1; next < item_count; ++next) {
        const int item = items[next];
        int at = next;
        for (; at > 0 && precedes(item, items[at - 1]); --at)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

__attribute__((noipa)) int count_primes(void) {
    int count = 0;
    for (int number = 2; number < sieve_size; ++number)
        if (!is_composite[number]) {
            ++count;
            for (int multiple = 2 * number; multiple < sieve_size; multiple += number)
                is_composite[multiple] = 1;
        }
    return count;
}

int main(void) {
    for (;;) {
        for (int i = 0; i < item_count; ++i)
            items[i] = i * 29 % item_count;
        sort(is_less);
        for (int i = 0; i < item_count; ++i)
            assert(items[i] == i);
        assert(ackermann(2, 15) == 33);
        assert(count_primes() == 95);
    }
}
