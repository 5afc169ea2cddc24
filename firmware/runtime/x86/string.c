/* Strings and memory, a byte at a time. */

WEAK void* memcpy(void* to, const void* from, size_t count) {
    for (size_t i = 0; i < count; ++i)
        ((char*)to)[i] = ((const char*)from)[i];
    return to;
}

WEAK void* memmove(void* to, const void* from, size_t count) {
    const int goes_down = (uintptr_t)to - (uintptr_t)from < count;
    for (size_t i = 0; i < count; ++i) {
        const size_t at = goes_down ? count - 1 - i : i;
        ((char*)to)[at] = ((const char*)from)[at];
    }
    return to;
}

WEAK void* memset(void* to, int value, size_t count) {
    for (size_t i = 0; i < count; ++i)
        ((char*)to)[i] = value;
    return to;
}

WEAK int memcmp(const void* first, const void* second, size_t count) {
    for (const unsigned char *a = first, *b = second; count != 0; --count, ++a, ++b)
        if (*a != *b)
            return *a - *b;
    return 0;
}

WEAK void* memchr(const void* bytes, int value, size_t count) {
    for (const char* at = bytes; count != 0; --count, ++at)
        if (*at == (char)value)
            return (void*)at;
    return NULL;
}

WEAK size_t strlen(const char* text) {
    size_t length = 0;
    while (text[length] != 0)
        ++length;
    return length;
}

WEAK int strncmp(const char* a, const char* b, size_t most) {
    for (; most != 0; --most, ++a, ++b)
        if (*a != *b || *a == 0)
            return (unsigned char)*a - (unsigned char)*b;
    return 0;
}

WEAK int strcmp(const char* a, const char* b) { return strncmp(a, b, SIZE_MAX); }

WEAK char* stpcpy(char* to, const char* from) {
    while ((*to = *from++) != 0)
        ++to;
    return to;
}

WEAK char* strcpy(char* to, const char* from) {
    stpcpy(to, from);
    return to;
}

WEAK char* strncpy(char* to, const char* from, size_t count) {
    for (size_t i = 0; i < count; ++i)
        from += (to[i] = *from) != 0;
    return to;
}

WEAK char* strncat(char* to, const char* from, size_t most) {
    char* end = to + strlen(to);
    for (; most != 0 && *from != 0; --most)
        *end++ = *from++;
    *end = 0;
    return to;
}

WEAK char* strcat(char* to, const char* from) { return strncat(to, from, SIZE_MAX); }

WEAK char* strchr(const char* text, int code) { return memchr(text, code, strlen(text) + 1); }

WEAK char* strrchr(const char* text, int code) {
    for (size_t at = strlen(text) + 1; at-- != 0;)
        if (text[at] == (char)code)
            return (char*)text + at;
    return NULL;
}

WEAK char* strstr(const char* text, const char* part) {
    for (const size_t length = strlen(part); strncmp(text, part, length) != 0;)
        if (*text++ == 0)
            return NULL;
    return (char*)text;
}

WEAK int isdigit(int code) { return code - '0' + 0U < 10; }
WEAK int isupper(int code) { return code - 'A' + 0U < 26; }
WEAK int islower(int code) { return code - 'a' + 0U < 26; }
WEAK int isalpha(int code) { return islower(code | 32); }
WEAK int isalnum(int code) { return isalpha(code) || isdigit(code); }
WEAK int isxdigit(int code) { return isdigit(code) || (code | 32) - 'a' + 0U < 6; }
WEAK int isspace(int code) { return code == ' ' || code - '\t' + 0U < 5; }
WEAK int isprint(int code) { return code - ' ' + 0U < 95; }
WEAK int toupper(int code) { return islower(code) ? code - 32 : code; }
WEAK int tolower(int code) { return isupper(code) ? code + 32 : code; }
