// shape: reduces modulo 1000000007, which shows only with a billion shortest paths
#include <cstdio>
#include <vector>
using namespace std;
const long long INF = 1e18, MOD = 1000000007;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> adj(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
        adj[v].push_back({u, w});
    }
    vector<long long> dist(n + 1, INF), ways(n + 1);
    vector<bool> done(n + 1);
    dist[1] = 0;
    ways[1] = 1;
    for (int step = 0; step < n; step++) {
        int v = 0;
        for (int i = 1; i <= n; i++)
            if (!done[i] && dist[i] < dist[v]) v = i;
        done[v] = true;
        for (auto e : adj[v]) {
            int u = e.first;
            if (dist[v] + e.second < dist[u]) {
                dist[u] = dist[v] + e.second;
                ways[u] = ways[v];
            } else if (dist[v] + e.second == dist[u]) {
                ways[u] = (ways[u] + ways[v]) % MOD;
            }
        }
    }
    printf("%lld %lld\n", dist[n], ways[n]);
}
