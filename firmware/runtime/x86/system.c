/* Start-up, Linux's system calls, and non-local jumps. */

#ifdef __x86_64__
enum { read_call = 0, write_call = 1, brk_call = 12, exit_call = 60 };

static inline long system_call(long number, long a, long b, long c) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
}

__asm__(".text\n"
        ".weak _start, setjmp, longjmp\n"
        "_start: xor %ebp, %ebp; mov %rsp, %rdi; call __start_program\n"
        "setjmp: mov %rbx, (%rdi); mov %rbp, 8(%rdi); mov %r12, 16(%rdi); mov %r13, 24(%rdi)\n"
        "  mov %r14, 32(%rdi); mov %r15, 40(%rdi); lea 8(%rsp), %rax; mov %rax, 48(%rdi)\n"
        "  mov (%rsp), %rax; mov %rax, 56(%rdi); xor %eax, %eax; ret\n"
        "longjmp: mov %esi, %eax; cmp $1, %eax; adc $0, %eax\n"
        "  mov (%rdi), %rbx; mov 8(%rdi), %rbp; mov 16(%rdi), %r12; mov 24(%rdi), %r13\n"
        "  mov 32(%rdi), %r14; mov 40(%rdi), %r15; mov 48(%rdi), %rsp; jmp *56(%rdi)\n");
#else
enum { read_call = 3, write_call = 4, brk_call = 45, exit_call = 1 };

static inline long system_call(long number, long a, long b, long c) {
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c) : "memory");
    return number;
}

/* These take their arguments in EAX and EDX, whatever convention the program is compiled for. */
__asm__(".text\n"
        ".weak _start, setjmp, longjmp\n"
        "_start: xor %ebp, %ebp; mov %esp, %eax; call __start_program\n"
        "setjmp: mov %ebx, (%eax); mov %ebp, 4(%eax); mov %esi, 8(%eax); mov %edi, 12(%eax)\n"
        "  lea 4(%esp), %ecx; mov %ecx, 16(%eax); mov (%esp), %ecx; mov %ecx, 20(%eax)\n"
        "  xor %eax, %eax; ret\n"
        "longjmp: xchg %eax, %edx; cmp $1, %eax; adc $0, %eax\n"
        "  mov (%edx), %ebx; mov 4(%edx), %ebp; mov 8(%edx), %esi; mov 12(%edx), %edi\n"
        "  mov 16(%edx), %esp; jmp *20(%edx)\n");
#endif

typedef void (*Hook)(void);
extern Hook __init_array_start[], __init_array_end[], __fini_array_start[], __fini_array_end[];

int main(int count, char** arguments, char** environment);

__IN_REGISTERS void __start_program(long* stack) {
    for (Hook* hook = __init_array_start; hook != __init_array_end; ++hook)
        (*hook)();
    exit(main(stack[0], (char**)stack + 1, (char**)stack + stack[0] + 2));
}

WEAK void _exit(int status) {
    system_call(exit_call, status, 0, 0);
    __builtin_unreachable();
}

WEAK void exit(int status) {
    for (Hook* hook = __fini_array_end; hook != __fini_array_start;)
        (*--hook)();
    _exit(status);
}

WEAK void abort(void) { __builtin_trap(); }

WEAK ssize_t read(int file, void* bytes, size_t count) {
    const long done = system_call(read_call, file, (long)bytes, count);
    return done < 0 ? -1 : done;
}

WEAK ssize_t write(int file, const void* bytes, size_t count) {
    const long done = system_call(write_call, file, (long)bytes, count);
    return done < 0 ? -1 : done;
}

WEAK void* sbrk(intptr_t growth) {
    const long end = system_call(brk_call, 0, 0, 0);
    return (void*)(system_call(brk_call, end + growth, 0, 0) == end + growth ? end : -1);
}
