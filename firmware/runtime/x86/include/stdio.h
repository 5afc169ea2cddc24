#pragma once

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)

typedef struct File FILE;
extern FILE *stdin, *stdout, *stderr;

int printf(const char* format, ...);
int fprintf(FILE* file, const char* format, ...);
int sprintf(char* text, const char* format, ...);
int snprintf(char* text, size_t size, const char* format, ...);
int vprintf(const char* format, va_list arguments);
int vfprintf(FILE* file, const char* format, va_list arguments);
int vsprintf(char* text, const char* format, va_list arguments);
int vsnprintf(char* text, size_t size, const char* format, va_list arguments);
size_t fwrite(const void* items, size_t size, size_t count, FILE* file);
int fputc(int code, FILE* file);
int putc(int code, FILE* file);
int putchar(int code);
int fputs(const char* text, FILE* file);
int puts(const char* text);
int fflush(FILE* file);

int getchar(void);
int fgetc(FILE* file);
int getc(FILE* file);
char* fgets(char* line, int size, FILE* file);
int scanf(const char* format, ...);
