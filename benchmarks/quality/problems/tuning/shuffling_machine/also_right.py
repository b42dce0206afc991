n = int(input())
step = dict(enumerate(map(int, input().split()), 1))
power = {}
while step:
    start, v = step.popitem()
    length = 1
    while v != start:
        v = step.pop(v)
        length += 1
    for prime in range(2, length + 1):
        part = 1
        while length % prime == 0:
            length //= prime
            part *= prime
        power[prime] = max(power.get(prime, 1), part)
answer = 1
for part in power.values():
    answer = answer * part % (10**9 + 7)
print(answer)
