// state: clears the colours 0 to n-1, so colour n stays from an earlier case
#include <cstdio>
bool on[200005];
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, now = 0, best = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) on[i] = false;
        for (int i = 0; i < n; i++) {
            int c;
            scanf("%d", &c);
            on[c] = !on[c];
            now += on[c] ? 1 : -1;
            if (now > best) best = now;
        }
        printf("%d\n", best);
    }
}
