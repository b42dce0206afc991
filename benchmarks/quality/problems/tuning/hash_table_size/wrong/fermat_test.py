# rare_value: trusts Fermat's test to the bases 2, 3, 5 and 7, which some Carmichael numbers pass
def is_prime(x):
    if x < 10:
        return x in (2, 3, 5, 7)
    return all(pow(base, x - 1, x) == 1 for base in (2, 3, 5, 7))


while True:
    n = int(input())
    if n == 0:
        break
    while not is_prime(n):
        n += 1
    print(n)
