// Wrong: the table of run lengths is written only under stones and never cleared, so old runs are extended.
#include <cstdio>

int a[21][21], len[3][4][21][21];
const int DR[] = {0, 1, 1, -1}, DC[] = {1, 0, 1, 1};

int main() {
    int t;
    if (scanf("%d", &t) != 1) return 0;
    while (t--) {
        for (int r = 1; r <= 19; r++)
            for (int c = 1; c <= 19; c++)
                if (scanf("%d", &a[r][c]) != 1) return 0;
        int winner = 0, row = 0, col = 0;
        for (int c = 1; c <= 19; c++)
            for (int r = 1; r <= 19; r++)
                for (int d = 0, v = a[r][c]; d < 4 && v; d++) {
                    int n = len[v][d][r][c] = len[v][d][r - DR[d]][c - DC[d]] + 1;
                    if (n == 5 && a[r + DR[d]][c + DC[d]] != v) winner = v, row = r - 4 * DR[d], col = c - 4 * DC[d];
                }
        printf("%d\n", winner);
        if (winner) printf("%d %d\n", row, col);
    }
}
