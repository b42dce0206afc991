from fractions import Fraction

program = [input().split() for _ in range(int(input()))]
stack = []
try:
    for op, *rest in program:
        if op == "PUSH":
            stack.append(int(rest[0]))
        elif op == "POP":
            stack.pop()
        elif op == "DUP":
            stack.append(stack[-1])
        else:
            b, a = stack.pop(), stack.pop()
            if op == "SWAP":
                stack += [b, a]
            else:
                stack.append(a + b if op == "ADD" else int(Fraction(a, b)))
    print(stack[-1] if stack else "EMPTY")
except (IndexError, ZeroDivisionError):
    print("ERROR")
