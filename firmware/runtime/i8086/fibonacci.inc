; fibonacci(n) by plain recursion. It drops its argument, and returns in AX.
fibonacci:
        push    bp
        mov     bp, sp
        mov     ax, [bp+4]
        cmp     ax, 2
        jb      .done
        dec     ax
        push    ax
        call    fibonacci
        push    ax                      ; kept in the frame across the second call
        mov     ax, [bp+4]
        sub     ax, 2
        push    ax
        call    fibonacci
        pop     dx
        add     ax, dx
.done:  pop     bp
        ret     2
