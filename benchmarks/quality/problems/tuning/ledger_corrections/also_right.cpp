#include <cstdio>
long long seg[400005];

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%lld", &seg[n + i]);
    for (int i = n - 1; i > 0; i--) seg[i] = seg[2 * i] + seg[2 * i + 1];
    while (q--) {
        int type, x, y;
        scanf("%d %d %d", &type, &x, &y);
        if (type == 0) {
            seg[x += n] = y;
            while (x /= 2) seg[x] = seg[2 * x] + seg[2 * x + 1];
            continue;
        }
        long long sum = 0;
        for (x += n, y += n; x < y; x /= 2, y /= 2) {
            if (x & 1) sum += seg[x++];
            if (y & 1) sum += seg[--y];
        }
        printf("%lld\n", sum);
    }
}
