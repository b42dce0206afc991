// overflow: multiplies two cross products in 64 bits
#include <algorithm>
#include <iostream>
using namespace std;

long long x[4], y[4];

long long cross(int p, int q, int r) { return (x[q] - x[p]) * (y[r] - y[p]) - (y[q] - y[p]) * (x[r] - x[p]); }

bool overlap(long long *v) {
    return max(min(v[0], v[1]), min(v[2], v[3])) <= min(max(v[0], v[1]), max(v[2], v[3]));
}

int main() {
    for (int i = 0; i < 4; i++) cin >> x[i] >> y[i];
    bool straddle = cross(0, 1, 2) * cross(0, 1, 3) <= 0 && cross(2, 3, 0) * cross(2, 3, 1) <= 0;
    cout << (straddle && overlap(x) && overlap(y) ? "YES" : "NO") << endl;
}
