# rare_value: the float cube root of a perfect cube falls just short
n = int(input())
cubes = [c**3 for c in range(1, int(n ** (1 / 3)) + 1)]
reach = 1
answer = 0
while not reach >> n & 1:
    step = 0
    for cube in cubes:
        step |= reach << cube
    reach = step
    answer += 1
print(answer)
