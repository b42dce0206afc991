// overflow: counts the points on the fence in 32 bits
#include <cstdio>
#include <numeric>

long long x[105], y[105];

int main() {
    int n, border = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &x[i], &y[i]);
    long long area = 0;
    for (int i = 0; i < n; i++) {
        int j = (i + 1) % n;
        area += x[i] * y[j] - x[j] * y[i];
        border += std::gcd(x[j] - x[i], y[j] - y[i]);
    }
    printf("%lld\n", (area - border) / 2 + 1);
}
