// overflow: adds two lengths in 32 bits
#include <algorithm>
#include <cstdio>

int a[1005];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    std::sort(a, a + n);
    long long total = 0;
    for (int k = 2; k < n; k++)
        for (int i = 0, j = k - 1; i < j;) {
            if (a[i] + a[j] > a[k]) total += j-- - i;
            else i++;
        }
    printf("%lld\n", total);
}
