// overflow: multiplies the level by the number of tanks in ints
#include <cstdio>
#include <map>
int main() {
    int n, q, base = 0;
    scanf("%d %d", &n, &q);
    std::map<int, int> own;
    long long total = 0;
    for (int i = 1; i <= n; i++) {
        scanf("%d", &own[i]);
        total += own[i];
    }
    while (q--) {
        int kind, i, x;
        scanf("%d", &kind);
        if (kind == 1) {
            scanf("%d %d", &i, &x);
            total += x - (own.count(i) ? own[i] : base);
            own[i] = x;
        } else {
            scanf("%d", &base);
            own.clear();
            total = n * base;
        }
        printf("%lld\n", total);
    }
}
