import calendar


def legal(case):
    if case["d"] > calendar.monthrange(case["y"], case["m"])[1]:
        return "the month has no such day"
    return None
