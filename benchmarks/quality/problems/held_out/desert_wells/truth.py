def legal(case):
    """Refuse a desert that the caravan cannot cross even by stopping at every well."""
    reach = case["f"]
    for well in sorted(case["wells"], key=lambda well: well["x"]):
        if well["x"] <= reach:
            reach += well["a"]
    return None if reach >= case["goal"] else "the caravan cannot reach the goal"
