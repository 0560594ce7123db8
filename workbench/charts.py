def curve_charts(curves: dict[str, list[list[float]]]) -> list[str]:
    return []
