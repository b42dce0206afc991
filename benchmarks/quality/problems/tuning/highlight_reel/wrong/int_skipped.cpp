// overflow: one of the two running sums has 32 bits
#include <algorithm>
#include <cstdio>
using namespace std;

long long whole[100005];
int skipped[100005];

int main() {
    int n;
    scanf("%d %lld", &n, &whole[0]);
    long long best = skipped[0] = whole[0];
    for (int i = 1; i < n; i++) {
        long long x;
        scanf("%lld", &x);
        skipped[i] = max(skipped[i - 1] + x, whole[i - 1]);
        whole[i] = max(whole[i - 1] + x, x);
        best = max({best, whole[i], (long long)skipped[i]});
    }
    printf("%lld\n", best);
}
