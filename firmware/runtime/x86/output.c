/* printf and its relatives, for integers and strings. Nothing stays in a buffer after a call. */

struct File {
    int number;
};

static FILE files[] = {{0}, {1}, {2}};
WEAK FILE *stdin = files, *stdout = files + 1, *stderr = files + 2;

/* Characters gather in `bytes`. When that is full they go to the file; without one they are lost. */
typedef struct {
    FILE* file;
    char* bytes;
    size_t room, used, total;
} Sink;

typedef struct {
    char is_left, has_zeros, is_alternative, sign;
    int width, precision;
} Field;

static void emit(Sink* sink, char code) {
    if (sink->used == sink->room && sink->file != NULL) {
        write(sink->file->number, sink->bytes, sink->used);
        sink->used = 0;
    }
    if (sink->used < sink->room)
        sink->bytes[sink->used++] = code;
    ++sink->total;
}

static void emit_many(Sink* sink, char code, int count) {
    while (count-- > 0)
        emit(sink, code);
}

static void emit_field(Sink* sink, Field* field, const char* prefix, int zeros, const char* text,
                       int length) {
    const int blanks = field->width - (int)strlen(prefix) - zeros - length;
    emit_many(sink, ' ', field->is_left ? 0 : blanks);
    while (*prefix != 0)
        emit(sink, *prefix++);
    emit_many(sink, '0', zeros);
    while (length-- > 0)
        emit(sink, *text++);
    emit_many(sink, ' ', field->is_left ? blanks : 0);
}

static void emit_number(Sink* sink, Field* field, unsigned long long value, char kind) {
    const unsigned radix = kind == 'o' ? 8 : (kind | 32) == 'x' ? 16 : 10;
    char prefix[3] = {kind == 'd' ? field->sign : 0}, digits[22], *first = digits + sizeof digits;
    if (field->is_alternative && radix == 16 && value != 0)
        prefix[0] = '0', prefix[1] = kind;
    for (; value != 0; value /= radix)
        *--first = (kind == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % radix];
    const int length = digits + sizeof digits - first;
    int zeros = (field->precision < 0 ? 1 : field->precision) - length;
    const int filling = field->width - (int)strlen(prefix) - length;
    if (field->has_zeros && !field->is_left && field->precision < 0 && filling > zeros)
        zeros = filling;
    if (zeros <= 0)
        zeros = field->is_alternative && radix == 8;
    emit_field(sink, field, prefix, zeros, first, length);
}

static int take_count(const char** format, va_list* arguments) {
    if (**format == '*')
        return ++*format, va_arg(*arguments, int);
    int count = 0;
    while (isdigit(**format))
        count = 10 * count + *(*format)++ - '0';
    return count;
}

static Field take_field(const char** format, va_list* arguments) {
    Field field = {.precision = -1};
    for (char flag; (flag = **format) != 0 && strchr("-0#+ ", flag) != NULL; ++*format) {
        field.is_left |= flag == '-';
        field.has_zeros |= flag == '0';
        field.is_alternative |= flag == '#';
        if (flag == '+' || (flag == ' ' && field.sign == 0))
            field.sign = flag;
    }
    if ((field.width = take_count(format, arguments)) < 0)
        field.is_left = 1, field.width = -field.width;
    if (**format == '.')
        ++*format, field.precision = take_count(format, arguments);
    return field;
}

static void emit_conversion(Sink* sink, const char** format, va_list* arguments) {
    Field field = take_field(format, arguments);
    if (**format == 'l' && ((*format)[1] == 's' || (*format)[1] == 'c'))
        refuse_conversion("printf", 'l');
    const unsigned size = take_size(format);
    const char kind = *(*format)++;
    if (kind == 's') {
        const char* text = va_arg(*arguments, const char*) ?: "(null)";
        int length = 0;
        while (length != field.precision && text[length] != 0)
            ++length;
        emit_field(sink, &field, "", 0, text, length);
    } else if (kind == 'c') {
        const char code = va_arg(*arguments, int);
        emit_field(sink, &field, "", 0, &code, 1);
    } else if (kind == 'p') {
        field.is_alternative = 1;
        emit_number(sink, &field, va_arg(*arguments, uintptr_t), 'x');
    } else if (kind != 0 && strchr("diuoxX", kind) != NULL) {
        const unsigned long long mask = ULLONG_MAX >> (64 - 8 * size);
        unsigned long long value =
            size == 8 ? va_arg(*arguments, unsigned long long) : va_arg(*arguments, unsigned) & mask;
        if ((kind == 'd' || kind == 'i') && value > mask / 2)
            field.sign = '-', value = -value & mask;
        emit_number(sink, &field, value, kind == 'i' ? 'd' : kind);
    } else if (kind == '%') {
        emit(sink, kind);
    } else {
        refuse_conversion("printf", kind);
    }
}

static void emit_formatted(Sink* sink, const char* format, va_list given) {
    va_list arguments;
    va_copy(arguments, given);
    for (char code; (code = *format++) != 0;)
        code == '%' ? emit_conversion(sink, &format, &arguments) : emit(sink, code);
    va_end(arguments);
}

WEAK int vfprintf(FILE* file, const char* format, va_list arguments) {
    char bytes[128];
    Sink sink = {file, bytes, sizeof bytes};
    emit_formatted(&sink, format, arguments);
    write(file->number, bytes, sink.used);
    return sink.total;
}

WEAK int vsnprintf(char* text, size_t size, const char* format, va_list arguments) {
    Sink sink = {NULL, text, size - (size != 0)};
    emit_formatted(&sink, format, arguments);
    if (size != 0)
        text[sink.used] = 0;
    return sink.total;
}

WEAK int vprintf(const char* format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

WEAK int vsprintf(char* text, const char* format, va_list arguments) {
    return vsnprintf(text, SIZE_MAX, format, arguments);
}

#define FORWARD(function, ...)                                                                     \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const int length = function(__VA_ARGS__, format, arguments);                                   \
    va_end(arguments);                                                                             \
    return length

WEAK int printf(const char* format, ...) { FORWARD(vfprintf, stdout); }
WEAK int fprintf(FILE* file, const char* format, ...) { FORWARD(vfprintf, file); }
WEAK int sprintf(char* text, const char* format, ...) { FORWARD(vsprintf, text); }
WEAK int snprintf(char* text, size_t size, const char* format, ...) {
    FORWARD(vsnprintf, text, size);
}

WEAK size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
    return size != 0 && write(file->number, items, size * count) >= 0 ? count : 0;
}

WEAK int fputc(int code, FILE* file) { return fwrite(&code, 1, 1, file) ? code & 0xFF : EOF; }
WEAK int putc(int code, FILE* file) { return fputc(code, file); }
WEAK int putchar(int code) { return fputc(code, stdout); }
WEAK int fputs(const char* text, FILE* file) { return write(file->number, text, strlen(text)); }
WEAK int puts(const char* text) { return fputs(text, stdout), putchar('\n'); }
WEAK int fflush(FILE* file) { return 0; }

WEAK void __assertion_failed(const char* condition, const char* file, int line) {
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}
