/* The heap, and odds and ends. */

/* A block holds a power of two of bytes, and goes back to the free list of that size. */
typedef struct __attribute__((aligned(16))) Block {
    struct Block* next;
    unsigned order;
} Block;

static Block* free_blocks[8 * sizeof(size_t)];

WEAK void* malloc(size_t size) {
    if (size > SIZE_MAX / 4)
        return NULL;
    unsigned order = 4;
    while ((size_t)1 << order < size)
        ++order;
    Block* block = free_blocks[order];
    if (block != NULL)
        free_blocks[order] = block->next;
    else if ((block = sbrk(sizeof(Block) + ((size_t)1 << order))) == (void*)-1)
        return NULL;
    block->order = order;
    return block + 1;
}

WEAK void free(void* bytes) {
    if (bytes != NULL) {
        Block* block = (Block*)bytes - 1;
        block->next = free_blocks[block->order];
        free_blocks[block->order] = block;
    }
}

WEAK void* calloc(size_t count, size_t size) {
    void* bytes = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
    return bytes != NULL ? memset(bytes, 0, size) : NULL;
}

WEAK void* realloc(void* old, size_t size) {
    const size_t held = old != NULL ? (size_t)1 << ((Block*)old - 1)->order : 0;
    if (old != NULL && size <= held)
        return old;
    void* bytes = malloc(size);
    if (bytes != NULL) {
        memcpy(bytes, old, held);
        free(old);
    }
    return bytes;
}

WEAK int abs(int value) { return value < 0 ? -value : value; }
WEAK long labs(long value) { return value < 0 ? -value : value; }
WEAK long long llabs(long long value) { return value < 0 ? -value : value; }

WEAK long atol(const char* text) {
    while (isspace(*text))
        ++text;
    const int is_negative = *text == '-';
    unsigned long value = 0;
    for (text += is_negative || *text == '+'; isdigit(*text); ++text)
        value = 10 * value + *text - '0';
    return is_negative ? -value : value;
}

WEAK int atoi(const char* text) { return atol(text); }

static uint32_t random_state = 1;

WEAK void srand(unsigned seed) { random_state = seed; }

WEAK int rand(void) {
    random_state = random_state * 1103515245 + 12345;
    return random_state >> 16 & RAND_MAX;
}

/* Shell's sort: short, and it needs no stack. */
WEAK void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t next = gap; next < count; ++next)
            for (size_t at = next; at >= gap; at -= gap) {
                char *later = (char*)items + at * size, *earlier = later - gap * size;
                if (compare(earlier, later) <= 0)
                    break;
                for (size_t i = 0; i < size; ++i) {
                    const char kept = earlier[i];
                    earlier[i] = later[i];
                    later[i] = kept;
                }
            }
    }
}
