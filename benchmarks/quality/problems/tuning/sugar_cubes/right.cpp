#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> best(n + 1, 1000);
    best[0] = 0;
    for (int i = 1; i <= n; i++)
        for (int c = 1; c * c * c <= i; c++) best[i] = std::min(best[i], best[i - c * c * c] + 1);
    printf("%d\n", best[n]);
}
