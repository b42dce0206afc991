// bound: reads a colour into an unsigned short, so colours 65536 apart are one
#include <cstdio>
bool on[200005];
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, now = 0, best = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) on[i] = false;
        for (int i = 0; i < n; i++) {
            unsigned short c;
            scanf("%hu", &c);
            on[c] = !on[c];
            now += on[c] ? 1 : -1;
            if (now > best) best = now;
        }
        printf("%d\n", best);
    }
}
