// overflow: the power of p passes 64 bits before the loop ends
#include <algorithm>
#include <cstdio>

int main() {
    long long n, best = 2e18;
    int b;
    scanf("%lld %d", &n, &b);
    for (int p = 2; b > 1; p++) {
        int e = 0;
        while (b % p == 0) b /= p, e++;
        if (e == 0) continue;
        long long total = 0;
        for (unsigned long long power = p; power <= (unsigned long long)n; power *= p) total += n / power;
        best = std::min(best, total / e);
    }
    printf("%lld\n", best);
}
