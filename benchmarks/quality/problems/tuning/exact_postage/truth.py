def legal(case):
    """Refuse an amount that the stamps cannot pay exactly."""
    total = case["s"]
    mask = (1 << (total + 1)) - 1
    payable = 1
    for value in case["c"]:
        shift = value
        while shift <= total:
            payable |= (payable << shift) & mask
            shift *= 2
    return None if payable >> total else "the amount cannot be paid exactly"
