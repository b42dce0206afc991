// Wrong: one of the eight entries in the table of legs, for the jump one down and two left, has the wrong sign.
#include <cstdio>
#include <map>
#include <set>
#include <utility>
using namespace std;
typedef pair<int, int> P;

const int JX[] = {-2, -2, 2, 2, -1, 1, -1, 1}, JY[] = {-1, 1, -1, 1, -2, -2, 2, 2};
const int LX[] = {-1, -1, 1, 1, 0, 0, 0, 0}, LY[] = {0, 0, 0, 0, -1, 1, 1, 1};
const int DX[] = {-1, 1, 0, 0}, DY[] = {0, 0, -1, 1};

int main() {
    int n, gx, gy;
    while (scanf("%d %d %d", &n, &gx, &gy) == 3 && n) {
        map<P, char> red;
        char kind[4];
        for (int x, y; n-- && scanf("%3s %d %d", kind, &x, &y) == 3;) red[P(x, y)] = kind[0];
        set<P> hit;
        for (auto& piece : red) {
            int x = piece.first.first, y = piece.first.second;
            if (piece.second == 'H') {
                for (int j = 0; j < 8; j++)
                    if (!red.count(P(x + LX[j], y + LY[j]))) hit.insert(P(x + JX[j], y + JY[j]));
                continue;
            }
            for (int d = 0; d < 4; d++)
                for (int k = 1, passed = 0; k < 10; k++) {
                    P to(x + k * DX[d], y + k * DY[d]);
                    if (passed == (piece.second == 'C')) hit.insert(to);
                    passed += red.count(to);
                }
        }
        int ways = 0;
        for (int d = 0; d < 4; d++) {
            int x = gx + DX[d], y = gy + DY[d];
            ways += x >= 1 && x <= 3 && y >= 4 && y <= 6 && !hit.count(P(x, y));
        }
        puts(ways ? "NO" : "YES");
    }
}
