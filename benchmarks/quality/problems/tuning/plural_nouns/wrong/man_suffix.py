# literal: turns every word that ends in man into men
special = {"child": "children", "mouse": "mice", "sheep": "sheep"}
for _ in range(int(input())):
    w = input()
    if w in special:
        print(special[w])
    elif w.endswith("man"):
        print(w[:-2] + "en")
    elif w.endswith(("s", "x", "ch", "sh")):
        print(w + "es")
    elif len(w) > 1 and w[-1] == "y" and w[-2] not in "aeiou":
        print(w[:-1] + "ies")
    else:
        print(w + "s")
