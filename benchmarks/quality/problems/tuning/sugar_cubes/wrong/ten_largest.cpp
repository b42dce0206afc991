// rare_value: tries only the ten largest cubes that fit
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> best(n + 1, 1000);
    best[0] = 0;
    int top = 1;
    for (int i = 1; i <= n; i++) {
        while ((top + 1) * (top + 1) * (top + 1) <= i) top++;
        for (int c = top; c >= 1 && c > top - 10; c--) best[i] = std::min(best[i], best[i - c * c * c] + 1);
    }
    printf("%d\n", best[n]);
}
