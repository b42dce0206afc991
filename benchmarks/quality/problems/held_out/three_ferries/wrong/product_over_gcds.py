# logic: divides the product by the three pairwise divisors, which fails when all share a factor
from math import gcd, lcm

n, a, b, c = map(int, input().split())
total = n // a + n // b + n // c
total -= n // lcm(a, b) + n // lcm(a, c) + n // lcm(b, c)
total += n // (a * b * c // (gcd(a, b) * gcd(a, c) * gcd(b, c)))
print(total)
