for _ in range(int(input())):
    n, k = map(int, input().split())
    a = list(map(int, input().split()))
    counts = [0] * (n + 1)
    left = kinds = 0
    for artist in a:
        kinds += counts[artist] == 0
        counts[artist] += 1
        if kinds > k:
            counts[a[left]] -= 1
            kinds -= counts[a[left]] == 0
            left += 1
    print(n - left)
