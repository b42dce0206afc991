// bound: infinity is 1e9, which the largest capacity can carry
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
const int TOP = 10000;
const long long INF = 1e9;

int main() {
    int n;
    long long cap;
    scanf("%d %lld", &n, &cap);
    vector<long long> light(TOP + 1, INF);
    light[0] = 0;
    while (n--) {
        int w, v;
        scanf("%d %d", &w, &v);
        for (int s = TOP; s >= v; s--) light[s] = min(light[s], light[s - v] + w);
    }
    int best = 0;
    for (int s = 0; s <= TOP; s++)
        if (light[s] <= cap) best = s;
    printf("%d\n", best);
}
