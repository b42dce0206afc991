stack = [0]
for c in input():
    if c == "(":
        stack.append(0)
    else:
        inside = stack.pop()
        stack[-1] += max(1, 2 * inside)
print(stack[0])
