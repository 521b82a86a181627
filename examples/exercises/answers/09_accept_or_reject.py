"""The answer to exercise 9: accept or reject."""


def epoch(loss_at, step_for, weights, damping):
    before = loss_at(weights)
    while True:
        trial = weights + step_for(damping)
        if loss_at(trial) < before:
            return trial, damping / 10
        damping *= 10
