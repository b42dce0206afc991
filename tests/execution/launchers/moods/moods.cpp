#include <iostream>
struct Once { int n; Once() : n(std::cin.get()) {} ~Once() { std::cout << "end " << n; } } once;
int main() {
    static int calls = std::cin.get();
    std::cout << ++calls << ' ' << 1.5 << ' ';
    std::ios::sync_with_stdio(false);
    std::cout << std::hex << std::scientific;
    try { throw 1; } catch (int) {}
    if (once.n == 't') throw 2;
}
