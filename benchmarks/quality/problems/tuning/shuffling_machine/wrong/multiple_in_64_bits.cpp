// overflow: keeps the least common multiple in a long long
#include <cstdio>
#include <numeric>
int p[5005];
bool seen[5005];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
    long long order = 1;
    for (int i = 1; i <= n; i++) {
        long long length = 0;
        for (int v = i; !seen[v]; v = p[v]) seen[v] = true, length++;
        if (length) order = order / std::gcd(order, length) * length;
    }
    printf("%lld\n", order % 1000000007);
}
