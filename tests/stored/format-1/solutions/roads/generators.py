def star(rng, n=3):
    hub = rng.randint(1, n)
    return {"n": n, "name": "hub", "edges": [{"u": hub, "v": v} for v in range(1, n + 1) if v != hub]}
