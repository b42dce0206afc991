// Wrong: the black general stays on the board while its moves are tried, so it shields the point behind it.
#include <cstdio>
#include <cstring>

char g[16][16];
const int dx[] = {1, -1, 0, 0}, dy[] = {0, 0, 1, -1};

char at(int x, int y) { return x < 1 || x > 10 || y < 1 || y > 9 ? 0 : g[x][y]; }

bool danger(int x, int y) {
    for (int d = 0; d < 4; d++) {
        int seen = 0;
        for (int k = 1; k < 10; k++) {
            char p = at(x + k * dx[d], y + k * dy[d]);
            if (!p) continue;
            seen++;
            if (seen == 1 && (p == 'R' || p == 'G')) return true;
            if (seen == 2 && p == 'C') return true;
        }
    }
    for (int a = -1; a <= 1; a += 2)
        for (int b = -1; b <= 1; b += 2)
            if (!at(x + a, y + b) && (at(x + 2 * a, y + b) == 'H' || at(x + a, y + 2 * b) == 'H')) return true;
    return false;
}

int main() {
    int n, x, y;
    while (scanf("%d%d%d", &n, &x, &y) == 3 && n) {
        memset(g, 0, sizeof g);
        g[x][y] = 'B';
        char kind;
        for (int r, c; n-- && scanf(" %c%d%d", &kind, &r, &c) == 3;) g[r][c] = kind;
        bool mate = true;
        for (int d = 0; d < 4; d++) {
            int r = x + dx[d], c = y + dy[d];
            if (r >= 1 && r <= 3 && c >= 4 && c <= 6 && !danger(r, c)) mate = false;
        }
        puts(mate ? "YES" : "NO");
    }
}
