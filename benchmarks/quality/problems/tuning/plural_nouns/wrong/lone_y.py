# crash: looks at the letter before the y in the word y
special = {"man": "men", "child": "children", "mouse": "mice", "sheep": "sheep"}
for _ in range(int(input())):
    w = input()
    if w in special:
        print(special[w])
    elif w.endswith(("s", "x", "ch", "sh")):
        print(w + "es")
    elif w[-1] == "y" and w[-2] not in "aeiou":
        print(w[:-1] + "ies")
    else:
        print(w + "s")
