#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 32767
#define alloca(size) __builtin_alloca(size)

__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);

void* malloc(size_t size);
void* calloc(size_t count, size_t size);
void* realloc(void* old, size_t size);
void free(void* bytes);

int abs(int value);
long labs(long value);
long long llabs(long long value);
int atoi(const char* text);
long atol(const char* text);
int rand(void);
void srand(unsigned seed);
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*));
