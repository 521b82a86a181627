"""The answer to exercise 6: a line search."""


def line_search(loss_at, weights, gradient, direction):
    start, slope, distance = loss_at(weights), gradient @ direction, 1.0
    while loss_at(weights + distance * direction) > start + 0.25 * distance * slope:
        distance /= 2
    return distance
