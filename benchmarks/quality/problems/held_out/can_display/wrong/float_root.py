# step: a float square root rounds up just below a large triangular number
import math

for _ in range(int(input())):
    n = int(input())
    rows = (int(math.sqrt(8 * n + 1)) - 1) // 2
    print(rows, n - rows * (rows + 1) // 2)
