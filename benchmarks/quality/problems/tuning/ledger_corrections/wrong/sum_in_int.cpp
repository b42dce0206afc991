// overflow: a prefix sum is added up in 32 bits
#include <cstdio>
const int N = 200001;
long long tree[N + 1];
int a[N];

void add(int i, long long x) {
    for (i++; i < N; i += i & -i) tree[i] += x;
}

long long prefix(int i) {
    int sum = 0;
    for (; i > 0; i -= i & -i) sum += tree[i];
    return sum;
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) {
        scanf("%d", &a[i]);
        add(i, a[i]);
    }
    while (q--) {
        int type, x, y;
        scanf("%d %d %d", &type, &x, &y);
        if (type == 0) {
            add(x, y - a[x]);
            a[x] = y;
        } else {
            printf("%lld\n", prefix(y) - prefix(x));
        }
    }
}
