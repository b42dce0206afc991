// Dynamic programming: the length of the run that starts at a point is one more than that at the next point.
#include <cstdio>

const int SIZE = 19;
const int DOWN[4] = {0, 1, 1, -1}, RIGHT[4] = {1, 0, 1, 1};

int main() {
    int boards;
    if (std::scanf("%d", &boards) != 1) return 1;
    while (boards--) {
        // A border of empty points stands in for bounds checks.
        int stone[SIZE + 2][SIZE + 2] = {}, length[4][SIZE + 2][SIZE + 2] = {};
        for (int row = 1; row <= SIZE; ++row)
            for (int col = 1; col <= SIZE; ++col)
                if (std::scanf("%d", &stone[row][col]) != 1) return 1;

        int five_row = 0, five_col = 0;
        for (int col = SIZE; col >= 1; --col)
            for (int row = SIZE; row >= 1; --row)
                for (int d = 0; d < 4 && stone[row][col]; ++d) {
                    int r = row + DOWN[d], c = col + RIGHT[d];
                    length[d][row][col] = 1 + (stone[r][c] == stone[row][col] ? length[d][r][c] : 0);
                    if (length[d][row][col] == 5 && stone[row - DOWN[d]][col - RIGHT[d]] != stone[row][col])
                        five_row = row, five_col = col;
                }
        std::printf("%d\n", stone[five_row][five_col]);
        if (five_row) std::printf("%d %d\n", five_row, five_col);
    }
}
