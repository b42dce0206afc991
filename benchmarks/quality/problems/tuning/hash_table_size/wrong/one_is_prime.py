# edge: takes 1 for a prime
import math


def is_prime(x):
    return all(x % d for d in range(2, math.isqrt(x) + 1))


while True:
    n = int(input())
    if n == 0:
        break
    while not is_prime(n):
        n += 1
    print(n)
