// overflow: the least common multiple of all three passes 64 bits
#include <iostream>
#include <numeric>
using namespace std;
typedef unsigned long long ull;

ull multiple(ull x, ull y) { return x / gcd(x, y) * y; }

int main() {
    ull n, a, b, c;
    cin >> n >> a >> b >> c;
    ull total = n / a + n / b + n / c;
    total -= n / multiple(a, b) + n / multiple(a, c) + n / multiple(b, c);
    total += n / multiple(multiple(a, b), c);
    cout << total << endl;
}
