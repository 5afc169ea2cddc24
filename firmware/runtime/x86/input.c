/* Standard input, and scanf for integers, characters and words. */

static unsigned char typed[256];
static int typed_count, taken_count;

/* Stops the program at a conversion that only a full library has. */
static void refuse_conversion(const char* function, char kind) {
    fprintf(stderr, "the minimal C library's %s has no %%%c\n", function, kind ? kind : ' ');
    abort();
}

static int peek_input(void) {
    if (taken_count >= typed_count)
        taken_count = 0, typed_count = read(0, typed, sizeof typed);
    return taken_count < typed_count ? typed[taken_count] : EOF;
}

static int take_input(void) { return peek_input() == EOF ? EOF : typed[taken_count++]; }

WEAK int getchar(void) { return take_input(); }
WEAK int fgetc(FILE* file) { return file == stdin ? take_input() : EOF; }
WEAK int getc(FILE* file) { return fgetc(file); }

WEAK char* fgets(char* line, int size, FILE* file) {
    int length = 0;
    for (int code = 0; code != '\n' && length + 1 < size && (code = fgetc(file)) != EOF;)
        line[length++] = code;
    if (length == 0)
        return NULL;
    line[length] = 0;
    return line;
}

/* The bytes of an integer whose conversion starts with hh, h, l, ll, j, z or t. */
static unsigned take_size(const char** format) {
    unsigned size = sizeof(int);
    for (char letter, last = 0; (letter = **format) != 0 && strchr("hljzt", letter); ++*format) {
        size = letter == 'h' ? size / 2 : letter == 'j' || letter == last ? 8 : sizeof(long);
        last = letter;
    }
    return size;
}

static void skip_input_space(void) {
    while (isspace(peek_input()))
        take_input();
}

static int scan_number(void* to, unsigned size, int radix, int width, int is_negative) {
    if (peek_input() == '-' || peek_input() == '+')
        is_negative = take_input() == '-', --width;
    unsigned long long value = 0;
    int digits = 0;
    for (; digits < width && isxdigit(peek_input()); ++digits) {
        const int digit = isdigit(peek_input()) ? peek_input() - '0' : (peek_input() & 7) + 9;
        if (digit >= radix)
            break;
        value = value * radix + digit;
        take_input();
    }
    if (radix == 16 && digits == 1 && value == 0 && (peek_input() | 32) == 'x' && width > 2)
        return take_input(), scan_number(to, size, radix, width - 2, is_negative);
    value = is_negative ? -value : value;
    memcpy(to, &value, digits != 0 ? size : 0);
    return digits != 0;
}

static int scan_conversion(const char** format, void* to) {
    int width = atoi(*format);
    while (isdigit(**format))
        ++*format;
    const int is_plain = **format != 'l';
    const unsigned size = take_size(format);
    const char kind = *(*format)++;
    width = width != 0 ? width : kind == 'c' ? 1 : INT_MAX;
    if (kind == 0 || strchr(is_plain ? "csduox" : "duox", kind) == NULL)
        refuse_conversion("scanf", is_plain || !strchr("cs", kind) ? kind : 'l');
    if (kind != 'c')
        skip_input_space();
    if (peek_input() == EOF)
        return 0;
    if (kind != 'c' && kind != 's')
        return scan_number(to, size, kind == 'x' ? 16 : kind == 'o' ? 8 : 10, width, 0);
    char* text = to;
    while (width-- != 0 && peek_input() != EOF && (kind == 'c' || !isspace(peek_input())))
        *text++ = take_input();
    if (kind == 's')
        *text = 0;
    return 1;
}

WEAK int scanf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = 0;
    for (int goes_on = 1; goes_on && *format != 0;) {
        const unsigned char code = *format++;
        if (code == '%')
            count += goes_on = scan_conversion(&format, va_arg(arguments, void*));
        else if (isspace(code))
            skip_input_space();
        else if ((goes_on = peek_input() == code))
            take_input();
    }
    va_end(arguments);
    return count == 0 && peek_input() == EOF ? EOF : count;
}
