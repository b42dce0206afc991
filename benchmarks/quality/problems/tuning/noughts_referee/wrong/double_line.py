# rare_logic: refuses two lines that one last move completes together
b = input() + input() + input()
lines = [b[0:3], b[3:6], b[6:9], b[0::3], b[1::3], b[2::3], b[0::4], b[2:7:2]]
lead = b.count("X") - b.count("O")
ok = lead in (0, 1)
if "XXX" in lines and lead != 1:
    ok = False
if "OOO" in lines and lead != 0:
    ok = False
if lines.count("XXX") + lines.count("OOO") > 1:
    ok = False
print("possible" if ok else "impossible")
