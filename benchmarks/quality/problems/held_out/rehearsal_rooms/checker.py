def check(given, output, answer):
    """Accept any assignment without a clash that uses as few rooms as the answer."""
    try:
        numbers = [int(token) for token in output.split()]
    except ValueError:
        return "the output holds something other than integers"
    n, *times = map(int, given.split())
    if len(numbers) != n + 1:
        return f"expected {n + 1} integers"
    k, *rooms = numbers
    if k != int(answer.split()[0]):
        return f"{k} is not the least number of rooms"
    if min(rooms) < 1 or max(rooms) > k:
        return f"a room is not in 1..{k}"
    free_at = {}
    for start, end, room in sorted(zip(times[::2], times[1::2], rooms, strict=True)):
        if start < free_at.get(room, 0):
            return f"two rehearsals clash in room {room}"
        free_at[room] = end
    return None
