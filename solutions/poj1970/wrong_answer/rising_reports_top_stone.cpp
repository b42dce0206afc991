// Wrong: a rising diagonal is followed down and to the left, so its top stone is reported, not its left-most.
#include <cstdio>

int a[21][21];
const int dx[] = {0, 1, 1, 1}, dy[] = {1, 0, 1, -1};

void solve() {
    for (int i = 1; i <= 19; i++)
        for (int j = 1; j <= 19; j++)
            for (int d = 0; d < 4; d++) {
                if (!a[i][j] || a[i - dx[d]][j - dy[d]] == a[i][j]) continue;
                int n = 1;
                while (a[i + n * dx[d]][j + n * dy[d]] == a[i][j]) n++;
                if (n == 5) {
                    printf("%d\n%d %d\n", a[i][j], i, j);
                    return;
                }
            }
    puts("0");
}

int main() {
    int t;
    if (scanf("%d", &t) != 1) return 0;
    while (t--) {
        for (int i = 0; i < 361; i++)
            if (scanf("%d", &a[i / 19 + 1][i % 19 + 1]) != 1) return 0;
        solve();
    }
}
