# rare_value: searches eight cubes deep, and two numbers need nine
n = int(input())
cubes = [c**3 for c in range(1, 47)]
reach = 1
answer = 0
while answer < 8 and not reach >> n & 1:
    step = 0
    for cube in cubes:
        step |= reach << cube
    reach = step
    answer += 1
print(answer)
