#pragma once

#include <stddef.h>

void* memcpy(void* to, const void* from, size_t count);
void* memmove(void* to, const void* from, size_t count);
void* memset(void* to, int value, size_t count);
int memcmp(const void* first, const void* second, size_t count);
void* memchr(const void* bytes, int value, size_t count);
size_t strlen(const char* text);
int strncmp(const char* a, const char* b, size_t most);
int strcmp(const char* a, const char* b);
char* stpcpy(char* to, const char* from);
char* strcpy(char* to, const char* from);
char* strncpy(char* to, const char* from, size_t count);
char* strncat(char* to, const char* from, size_t most);
char* strcat(char* to, const char* from);
char* strchr(const char* text, int code);
char* strrchr(const char* text, int code);
char* strstr(const char* text, const char* part);
