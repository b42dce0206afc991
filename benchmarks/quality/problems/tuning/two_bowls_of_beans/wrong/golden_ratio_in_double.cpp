// precision: multiplies by the golden ratio in a double
#include <algorithm>
#include <cmath>
#include <cstdio>

int main() {
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        if (a > b) std::swap(a, b);
        long long cold = (b - a) * ((1 + sqrt(5.0)) / 2);
        puts(a == cold ? "Second" : "First");
    }
}
