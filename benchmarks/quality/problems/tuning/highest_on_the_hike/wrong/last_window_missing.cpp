// logic: the window that ends at the last marker is never built
#include <algorithm>
#include <cstdio>
using namespace std;
const int LOG = 17;
int top[18][100005];

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%d", &top[0][i]);
    for (int k = 1; k < LOG; k++)
        for (int i = 1; i + (1 << k) <= n; i++)
            top[k][i] = max(top[k - 1][i], top[k - 1][i + (1 << (k - 1))]);
    while (q--) {
        int l, r;
        scanf("%d %d", &l, &r);
        int k = 0;
        while ((2 << k) <= r - l + 1) k++;
        printf("%d\n", max(top[k][l], top[k][r - (1 << k) + 1]));
    }
}
