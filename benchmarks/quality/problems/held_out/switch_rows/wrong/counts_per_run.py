# rare_logic: pairs the zeros and ones of a run of mismatches even if they are not neighbours
for _ in range(int(input())):
    n = int(input())
    a = input()
    b = input()
    runs = "".join(a[i] if a[i] != b[i] else " " for i in range(n)).split()
    print(sum(max(run.count("0"), run.count("1")) for run in runs))
