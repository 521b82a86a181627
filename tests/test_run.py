"""Stop rules, the history, bad input and interruptions."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from helpers import linear_case, trained
from numpy.testing import assert_array_equal

import neuralobj as nn
from neuralobj import LevenbergMarquardt, StopReason

SINE = nn.noisy_sine(20)
ROWS = SINE.inputs, SINE.targets


def small():
    return nn.Network([1, 4, 1], seed=0)


@pytest.mark.parametrize(
    "settings, reason, epochs",
    [
        ({"goal": 100}, StopReason.GOAL, 0),
        ({"min_gradient": 100}, StopReason.MIN_GRADIENT, 0),
        ({"max_epochs": 3}, StopReason.MAX_EPOCHS, 3),
        ({"max_seconds": 1e-9}, StopReason.MAX_SECONDS, 0),
        ({"callbacks": [lambda network, history: history.epochs == 2]}, StopReason.CALLBACK, 2),
    ],
)
def test_stop_rules(settings, reason, epochs, capsys):
    history = LevenbergMarquardt(**settings).train(small(), *ROWS)
    assert (history.stop_reason, history.epochs) == (reason, epochs)
    assert len(history.loss) == len(history.gradient_norm) == len(history.seconds) == epochs + 1
    assert reason.value in str(history)
    assert capsys.readouterr() == ("", "")


def test_patience():
    spare = SINE.inputs, -SINE.targets
    history = LevenbergMarquardt(patience=3).train(small(), *ROWS, validation=spare)
    assert (history.stop_reason, history.best_epoch, history.epochs) == (StopReason.PATIENCE, 0, 3)


@pytest.mark.parametrize("kind", [nn.Backpropagation, nn.Momentum, nn.Adam, nn.GradientDescent])
def test_a_rate_of_1000_leaves_finite_weights_and_names_the_cause(kind):
    network = small()
    history = kind(learning_rate=1000, max_epochs=50).train(network, *ROWS)
    assert "learning rate" in str(history)
    assert nn.rmse(network.predict(ROWS[0]), ROWS[1]) ** 2 == pytest.approx(history.loss[-1])


def test_diagnoses():
    def verdict(network, inputs, targets):
        return str(nn.LBFGS(max_epochs=20).train(network, inputs, targets))

    unscaled = nn.Network([1, 4, 1], seed=0, scale=False)
    assert "saturated" in verdict(unscaled, 1000 * SINE.inputs, SINE.targets)
    assert "stay between" in verdict(nn.Network([1, 4, 1], "tanh", "tanh", seed=0), *ROWS)
    assert "all alike" in verdict(nn.Network([1, 4, 1], initializer=zeros), *ROWS)
    assert len(verdict(small(), *ROWS).splitlines()) == 2


def zeros(n_inputs, n_neurons, is_output, random):
    return np.zeros((n_neurons, n_inputs + 1))


def test_progress_is_shown_on_request_or_for_a_long_run_in_a_terminal(capsys, monkeypatch):
    LevenbergMarquardt(max_epochs=2, progress=True).train(small(), *ROWS)
    assert "LevenbergMarquardt" in capsys.readouterr().err
    monkeypatch.setattr("neuralobj.runs.progress._LONG_SECONDS", 0)
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        LevenbergMarquardt(max_epochs=2).train(small(), *ROWS)
        assert bool(capsys.readouterr().err) == is_terminal


@pytest.mark.parametrize("kind", [nn.Momentum, LevenbergMarquardt, nn.LBFGS])
@pytest.mark.parametrize("validation", [None, ROWS])
def test_ctrl_c_at_any_line_of_an_epoch_leaves_a_finished_epochs_weights(kind, validation):
    rows = SINE.inputs[::7], SINE.targets[::7]
    path = kind(max_epochs=3, keep_weights=True).train(small(), *rows).weights
    for moment in itertools.count(0, 3):
        network, trainer, lines = small(), kind(max_epochs=3), itertools.count()

        def interrupt(frame, event, _, trainer=trainer, lines=lines, moment=moment):
            is_under_way = trainer.run and 1 <= trainer.run.history.epochs < 3
            if is_under_way and event == "line" and next(lines) == moment:
                raise KeyboardInterrupt
            return interrupt if "neuralobj" in frame.f_code.co_filename else None

        sys.settrace(interrupt)
        try:
            history = trainer.train(network, *rows, validation=validation)
        finally:
            sys.settrace(None)
        if history.stop_reason is not StopReason.INTERRUPTED:
            break
        epoch = history.epochs if validation is None else history.best_epoch
        assert_array_equal(network.weights, path[epoch])
        assert_array_equal(network.layers[-1].weights.ravel(), path[epoch][-5:])
    assert moment > 100


def test_a_callbacks_exception_gets_through_and_leaves_sound_weights():
    def fail(network, history):
        network.weights[:] = np.nan
        raise KeyError("mine")

    network, expected = small(), trained(LevenbergMarquardt(max_epochs=1), small(), *ROWS)
    with pytest.raises(KeyError, match="mine"):
        LevenbergMarquardt(callbacks=fail).train(network, *ROWS)
    assert_array_equal(network.weights, expected)
    assert np.geterr()["over"] == "warn"


def test_resume_refuses_another_network():
    trainer = nn.Adam(max_epochs=1)
    trainer.train(small(), *ROWS)
    with pytest.raises(ValueError, match="different network"):
        trainer.train(small(), *ROWS, resume=True)


@pytest.mark.parametrize(
    "inputs, targets, options, message",
    [
        ([1, np.nan], [1, 2], {}, "inputs holds nan in row 1"),
        ([1, 2], [np.inf, 2], {}, "targets holds inf in row 0"),
        ([1, "two"], [1, 2], {}, "inputs holds 'two' in row 1"),
        ([1, None], [1, 2], {}, "None in row 1"),
        ([1, 2j], [1, 2], {}, "not a real number"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], {}, "row 1"),
        ([], [], {}, "inputs is empty"),
        ([[1], [1, 2]], [1, 2], {}, "different lengths"),
        ([1, 2, 3], [1, 2], {}, "3 rows but targets has 2"),
        ([[1, 2]], [1], {}, r"inputs has shape \(1, 2\)"),
        ([1, 2], [[1, 2]], {}, r"targets has shape \(1, 2\)"),
        ([1, 2], [1e200, 2], {}, "overflows"),
        ([1, 2], [1, 2], {"row_weights": [1, -1]}, "negative in row 1"),
        ([1, 2], [1, 2], {"row_weights": [0, 0]}, "zero in every row"),
        ([1, 2], [1, 2], {"frozen": [0, 1]}, "frozen"),
        ([1, 2], [1, 2], {"validation": ([1], [np.nan])}, "validation: targets"),
    ],
)
def test_bad_input_is_named_before_any_weight_changes(inputs, targets, options, message):
    network = small()
    with pytest.raises(ValueError, match=message):
        LevenbergMarquardt().train(network, inputs, targets, **options)
    assert_array_equal(network.weights, small().weights)


@pytest.mark.parametrize("loss", ["poisson", "binary_cross_entropy", "cross_entropy"])
def test_a_loss_refuses_an_output_that_makes_no_sense(loss):
    with pytest.raises(ValueError, match="output_activation="):
        nn.Adam(loss=loss).train(small(), [1, 2], [0, 1])


@pytest.mark.parametrize(
    "settings", [{"learning_rate": -1}, {"max_epochs": 1.5}, {"loss": "rmse"}, {"goal": np.nan}]
)
def test_bad_settings_are_refused_however_they_are_set(settings):
    ((name, value),) = settings.items()
    with pytest.raises(ValueError, match=name):
        nn.Adam(**settings)
    with pytest.raises(ValueError, match=name):
        setattr(nn.Adam(), name, value)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.uint8, np.float32, pd.DataFrame])
@pytest.mark.parametrize("kind", [LevenbergMarquardt, nn.Backpropagation])
def test_any_array_like_gives_the_same_result_and_is_left_alone(convert, kind):
    network, inputs, targets, _ = linear_case()
    inputs, targets = np.abs(inputs.round()), np.abs(targets.round())
    inputs.flags.writeable = targets.flags.writeable = False
    assert_array_equal(
        trained(kind(max_epochs=2), network, convert(inputs), convert(targets[:, None])),
        trained(kind(max_epochs=2), network, inputs, targets),
    )


@pytest.mark.parametrize("shares_trainer", [True, False])
def test_a_second_thread_is_refused_and_the_first_is_unharmed(shares_trainer):
    def intrude(network, history):
        second = (trainer, small()) if shares_trainer else (nn.Adam(), network)
        with ThreadPoolExecutor(1) as pool:
            errors.append(pool.submit(second[0].train, second[1], *ROWS).exception())

    errors, trainer = [], nn.Momentum(max_epochs=2, callbacks=intrude)
    assert_array_equal(
        trained(trainer, small(), *ROWS), trained(nn.Momentum(max_epochs=2), small(), *ROWS)
    )
    assert [type(error) for error in errors] == [RuntimeError] * 2
    assert "already training" in str(errors[0])
    assert trainer.train(small(), *ROWS).epochs == 2


def test_a_trial_leaves_the_network_as_it_was():
    network = small()
    weights, output = network.weights, network.forward([0.5])
    nn.Objective(network, *ROWS).gradient(weights + 1)
    assert network.weights is weights and network.layers[-1].output is output
    assert_array_equal(network.forward([0.5]), output)
