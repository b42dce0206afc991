// state: skips a command for all tanks if it repeats the level of the last such command
#include <cstdio>
#include <map>
int main() {
    int n, q, base = -1;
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
            scanf("%d", &x);
            if (x != base) {
                base = x;
                own.clear();
                total = 1LL * n * base;
            }
        }
        printf("%lld\n", total);
    }
}
