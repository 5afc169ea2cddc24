#include "twin.h"

long rowfree[9], risingfree[17], fallingfree[15], rowof[9];
long solutions;

PROCEDURE void occupy(long row, long column, long isfree) {
    rowfree[row] = isfree;
    risingfree[row + column] = isfree;
    fallingfree[row - column + 7] = isfree;
}

PROCEDURE void found(void) {
    solutions = solutions + 1;
    if (solutions == 1) {
        for (long column = 1; column <= 8; ++column) printf("%2ld", rowof[column]);
        putchar('\n');
    }
}

PROCEDURE void place(long column) {
    for (long row = 1; row <= 8; ++row)
        if (rowfree[row] && risingfree[row + column] && fallingfree[row - column + 7]) {
            rowof[column] = row;
            occupy(row, column, 0);
            if (column == 8) found();
            else place(column + 1);
            occupy(row, column, 1);
        }
}

int main(void) {
    for (long i = 1; i <= 8; ++i) rowfree[i] = 1;
    for (long i = 2; i <= 16; ++i) risingfree[i] = 1;
    for (long i = -7; i <= 7; ++i) fallingfree[i + 7] = 1;
    solutions = 0;
    place(1);
    printf("%ld solutions\n", solutions);
}
