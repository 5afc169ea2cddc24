/* Uses all of our C library, in ways whose results do not depend on the width. */

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void formats(void) {
    static const char* const integers[] = {"%d",   "%5i",  "%-5d", "%05d", "%+d",    "% d",  "%.3d",
                                           "%.0d", "%u",   "%x",   "%#X",  "%#010x", "%#o",  "%hd",
                                           "%hhu", "%-05d", "%08.3d", "%+u"};
    static const int values[] = {0, 7, -42, 70000, INT_MIN};
    for (size_t i = 0; i < sizeof integers / sizeof *integers; ++i)
        for (size_t k = 0; k < 5; ++k)
            printf(integers[i], values[k]), putchar(k == 4 ? '\n' : '|');
    printf("%lld %llx %" PRIu64 " %zu %ld %p\n", LLONG_MIN, -1ULL, UINT64_MAX, sizeof(int), -5L,
           (void*)0x1234);
    printf("[%s|%6s|%-6s|%.2s|%*d|%*d|%.*s|%3c|%%]\n", "a", "bc", "de", "fgh", 4, 1, -4, 2, 1, "xy",
           'z');
    char text[8];
    printf("%d ", snprintf(text, sizeof text, "%d-%s", 12345, "cut"));
    puts(text);
    printf(" %d\n", printf("%300d", 1));
}

static void strings(void) {
    char text[32];
    strncat(strcat(strcpy(text, "stack"), " and "), "frames", 5);
    printf("%s %s %s %s %d\n", text, strchr(text, 'a'), strrchr(text, 'a'), strstr(text, "and"),
           strstr(text, "heap") == NULL);
    memmove(text + 2, text, 6);
    memmove(text + 8, text + 10, 4);
    memset(text, '*', 1);
    puts(text);
    strncpy(text, "ab", 4);
    printf("%d %d %d %d %d\n", text[3], strcmp("a", "ab") < 0, strncmp("abc", "abd", 2),
           memcmp("\x80", "a", 1) > 0, atoi(" -19x"));
    unsigned hash = 0;
    for (int code = -1; code < 256; ++code)
        hash = hash * 31 + !isalpha(code) + 2 * !isalnum(code) + 4 * !isspace(code) +
               8 * !isxdigit(code) + 16 * !isprint(code) + toupper(code) + 3 * tolower(code);
    printf("%x\n", hash);
}

static void long_arithmetic(void) {
    uint64_t state = 1, hash = 0;
    for (int i = 0; i < 300; ++i) {
        const int64_t a = (int64_t)(state = state * 6364136223846793005 + 1) >> i % 41;
        const int64_t b = (int64_t)(state = state * 6364136223846793005 + 1) >> i % 61 | 1;
        hash = hash * 31 + a / b + 3 * (a % b) + 5 * ((uint64_t)a / b) + 7 * ((uint64_t)b % a);
        hash += __builtin_popcountll(a) + __builtin_ffsll(a) + __builtin_clrsbll(b);
    }
    printf("%" PRIx64 "\n", hash);
}

static int ascending(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static void heap(void) {
    int* items = NULL;
    for (int count = 1; count <= 40; ++count) {
        items = realloc(items, count * sizeof *items);
        items[count - 1] = count * 17 % 41;
    }
    qsort(items, 40, sizeof *items, ascending);
    for (int i = 0; i < 40; ++i)
        printf("%d ", items[i]);
    free(items);
    printf("%d %d\n", ((int*)calloc(40, sizeof(int)))[20], malloc(SIZE_MAX - 8) == NULL);
}

static void input(void) {
    int decimal, hexadecimal;
    long long large;
    char text[16];
    printf("%d ", scanf("%d %x%s%lld ", &decimal, &hexadecimal, text, &large));
    printf("%d %d %s %lld ", decimal, hexadecimal, text, large);
    printf("%d ", scanf("%d", &decimal));
    printf("%c ", getchar());
    printf("%s ", fgets(text, sizeof text, stdin));
    printf("%d\n", scanf("%d", &decimal));
}

static jmp_buf place;

__attribute__((constructor)) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(int count, char** arguments) {
    printf("%d %d\n", count, arguments[count] == NULL);
    formats();
    strings();
    long_arithmetic();
    heap();
    input();
    if (setjmp(place) == 0)
        longjmp(place, 0);
    return 7;
}
