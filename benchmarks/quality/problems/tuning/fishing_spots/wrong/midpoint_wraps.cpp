// overflow: adds the two ends of the binary search in 32 bits
#include <cstdio>

int x[5005];

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    for (int i = 0; i < n; i++) scanf("%d", &x[i]);
    int lo = 1, hi = x[n - 1] - x[0] + 1;
    for (int round = 0; round < 32; round++) {
        int mid = (lo + hi) / 2, placed = 1, last = x[0];
        for (int i = 1; i < n; i++)
            if (x[i] - last >= mid) placed++, last = x[i];
        if (placed >= k) lo = mid;
        else hi = mid;
    }
    printf("%d\n", lo);
}
