#pragma once

#include <stddef.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

typedef __PTRDIFF_TYPE__ ssize_t;

ssize_t read(int file, void* bytes, size_t count);
ssize_t write(int file, const void* bytes, size_t count);
void* sbrk(__INTPTR_TYPE__ growth);
__attribute__((noreturn)) void _exit(int status);
