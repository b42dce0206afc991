// overflow: holds each artist's count in 16 bits
#include <algorithm>
#include <cstdio>

int a[200005];
short seen[200005];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        for (int v = 1; v <= n; v++) seen[v] = 0;
        int left = 0, kinds = 0, best = 0;
        for (int i = 0; i < n; i++) {
            if (seen[a[i]]++ == 0) kinds++;
            while (kinds > k)
                if (--seen[a[left++]] == 0) kinds--;
            best = std::max(best, i - left + 1);
        }
        printf("%d\n", best);
    }
}
