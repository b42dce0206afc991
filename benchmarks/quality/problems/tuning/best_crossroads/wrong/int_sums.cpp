// overflow: keeps the sums of rows and columns in ints
#include <algorithm>
#include <cstdio>
int a[105][205];
int row[105], col[205];
int main() {
    int h, w;
    scanf("%d %d", &h, &w);
    for (int i = 0; i < h; i++)
        for (int j = 0; j < w; j++) {
            scanf("%d", &a[i][j]);
            row[i] += a[i][j];
            col[j] += a[i][j];
        }
    long long best = -1e18;
    for (int i = 0; i < h; i++)
        for (int j = 0; j < w; j++) best = std::max<long long>(best, row[i] + col[j] - a[i][j]);
    printf("%lld\n", best);
}
