// Wrong: the case for the horse has no break, so a horse falls through and also attacks as a cannon.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

struct Piece { char kind; int x, y; };
vector<Piece> red;

bool occupied(int x, int y) {
    for (Piece p : red) if (p.x == x && p.y == y) return true;
    return false;
}

// Pieces strictly between, or -1 when the two points are not in line.
int between(Piece p, int x, int y) {
    if ((p.x == x) == (p.y == y)) return -1;
    int count = 0;
    for (int i = min(p.x, x) + 1; i < max(p.x, x); i++) count += occupied(i, y);
    for (int j = min(p.y, y) + 1; j < max(p.y, y); j++) count += occupied(x, j);
    return count;
}

bool attacked(int x, int y) {
    for (Piece p : red) switch (p.kind) {
        case 'H':
            if (abs((x - p.x) * (y - p.y)) == 2 && !occupied(p.x + (x - p.x) / 2, p.y + (y - p.y) / 2)) return true;
        case 'C':
            if (between(p, x, y) == 1) return true;
            break;
        default:
            if (between(p, x, y) == 0) return true;
    }
    return false;
}

int main() {
    for (int n, gx, gy; cin >> n >> gx >> gy && n;) {
        red.resize(n);
        for (Piece& p : red) cin >> p.kind >> p.x >> p.y;
        bool out = false;
        for (int x = 1; x <= 3; x++)
            for (int y = 4; y <= 6; y++) out |= abs(x - gx) + abs(y - gy) == 1 && !attacked(x, y);
        cout << (out ? "NO" : "YES") << "\n";
    }
}
