// precision: prints the stream's default six significant digits
#include <cmath>
#include <iostream>

int main() {
    double n, m;
    std::cin >> n >> m;
    double answer = m == 1 ? 1 : -m * std::expm1(n * std::log1p(-1 / m));
    std::cout << answer << std::endl;
}
