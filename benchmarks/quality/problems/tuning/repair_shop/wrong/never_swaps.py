# logic: skips a repair that does not fit, and never drops a longer one for it
n = int(input())
jobs = [tuple(map(int, input().split())) for _ in range(n)]
clock = done = 0
for length, deadline in sorted(jobs, key=lambda job: (job[1], job[0])):
    if clock + length <= deadline:
        clock += length
        done += 1
print(done)
