// Wrong: the loop that clears the board stops short of column 9, so a piece there lives on into later cases.
#include <iostream>
#include <string>
using namespace std;

char board[13][12];

string ray(int x, int y, int dx, int dy) {
    string pieces;
    for (x += dx, y += dy; x >= 1 && x <= 10 && y >= 1 && y <= 9; x += dx, y += dy)
        if (board[x][y]) pieces += board[x][y];
    return pieces + "..";
}

bool can_go(int x, int y) {
    if (x < 1 || x > 3 || y < 4 || y > 6) return false;
    for (string s : {ray(x, y, 1, 0), ray(x, y, -1, 0), ray(x, y, 0, 1), ray(x, y, 0, -1)})
        if (s[0] == 'R' || s[0] == 'G' || s[1] == 'C') return false;
    for (int a : {-1, 1})
        for (int b : {-1, 1}) {
            if (x + a < 1 || board[x + a][y + b]) continue;
            if (board[x + 2 * a][y + b] == 'H' || board[x + a][y + 2 * b] == 'H') return false;
        }
    return true;
}

int main() {
    int n, x, y;
    while (cin >> n >> x >> y && n) {
        for (int i = 1; i <= 10; i++)
            for (int j = 1; j < 9; j++) board[i][j] = 0;
        while (n--) {
            char kind;
            int r, c;
            cin >> kind >> r >> c;
            board[r][c] = kind;
        }
        bool out = can_go(x - 1, y) || can_go(x + 1, y) || can_go(x, y - 1) || can_go(x, y + 1);
        cout << (out ? "NO" : "YES") << endl;
    }
}
