/* Runs the SQL of the file that its argument names, in memory. Link with -lsqlite3. */

#include <sqlite3.h>
#include <stdio.h>

static int print_row(void* unused, int count, char** values, char** names) {
    for (int column = 0; column < count; ++column)
        printf("%s%c", values[column] ? values[column] : "", column + 1 < count ? '|' : '\n');
    return 0;
}

int main(int count, char** arguments) {
    static char text[1 << 16];
    sqlite3* database;
    char* error = "give the name of a file";
    FILE* file = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (file == NULL || fread(text, 1, sizeof text - 1, file) == 0 ||
        sqlite3_open(":memory:", &database) || sqlite3_exec(database, text, print_row, NULL, &error)) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
}
