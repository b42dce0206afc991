// logic: takes the first town of each road to be the one nearer to town 1
#include <cstdio>
#include <vector>
using namespace std;
const long long MOD = 1000000007;

int main() {
    int n;
    scanf("%d", &n);
    vector<vector<pair<int, int>>> adj(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
    }
    vector<int> order{1}, par(n + 1), up(n + 1), sz(n + 1, 1);
    for (size_t i = 0; i < order.size(); i++) {
        int v = order[i];
        for (auto e : adj[v]) {
            if (e.first == par[v]) continue;
            par[e.first] = v;
            up[e.first] = e.second;
            order.push_back(e.first);
        }
    }
    long long total = 0;
    for (int i = order.size() - 1; i > 0; i--) {
        int v = order[i];
        sz[par[v]] += sz[v];
        long long pairs = 1LL * sz[v] * (n - sz[v]);
        total = (total + pairs * up[v]) % MOD;
    }
    printf("%lld\n", total);
}
