// overflow: counts the pairs in 32 bits
#include <cstdio>
#include <map>

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::map<long long, int> seen;
    seen[0] = 1;
    long long sum = 0;
    int answer = 0;
    for (int i = 0; i < n; i++) {
        int x;
        scanf("%d", &x);
        sum += x;
        answer += seen[(sum % m + m) % m]++;
    }
    printf("%d\n", answer);
}
