// edge: the running maximum starts at 0, above a hike that is all below sea level
#include <algorithm>
#include <cstdio>
using namespace std;
int seg[200005];

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%d", &seg[n + i]);
    for (int i = n - 1; i > 0; i--) seg[i] = max(seg[2 * i], seg[2 * i + 1]);
    while (q--) {
        int l, r, best = 0;
        scanf("%d %d", &l, &r);
        for (l += n - 1, r += n; l < r; l /= 2, r /= 2) {
            if (l & 1) best = max(best, seg[l++]);
            if (r & 1) best = max(best, seg[--r]);
        }
        printf("%d\n", best);
    }
}
