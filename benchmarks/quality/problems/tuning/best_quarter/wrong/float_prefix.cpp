// precision: keeps the prefix sums in single precision
#include <algorithm>
#include <cstdio>

float prefix[1005];

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        prefix[i] = prefix[i - 1] + x;
    }
    double best = -1e18;
    for (int i = 0; i < n; i++)
        for (int j = i + k; j <= n; j++) best = std::max(best, (double)(prefix[j] - prefix[i]) / (j - i));
    printf("%.8f\n", best);
}
