import dis
import math

import numpy as np
import pandas as pd
import pytest
from helpers import HIDDEN, frame
from numpy.testing import assert_allclose

import neuralobj as nn

SINE = nn.noisy_sine()


@pytest.mark.parametrize("activation", HIDDEN)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_exported_function_matches_and_names_stay_text(activation, n_classes):
    data, price = frame(30)
    nasty = '"""\'\\\nimport os # {x} é\u2028'
    data = data.rename(columns={"age": nasty}).replace("barn", nasty)
    targets = np.array([nasty, "b", "c"])[np.arange(30) % n_classes] if n_classes else price
    trainer = nn.LBFGS(max_epochs=10)
    model = nn.fit(
        data, targets, hidden=(3, 2), activation=activation, trainer=trainer, n_networks=2
    )
    source, module = model.to_python(), {}
    exec(source, module)
    imports = [op.argval for op in dis.get_instructions(source) if op.opname == "IMPORT_NAME"]
    assert imports == ["math", "unicodedata"] and module["math"] is math
    answers = [module["predict"](row) for row in data.to_dict("records")]
    assert answers == pytest.approx(model.predict(data).tolist())


def test_the_export_follows_each_neurons_activation():
    model, module = nn.fit([0, 1, 2, 3.5], [0, 1, 4, 9.5], hidden=3, trainer=nn.LBFGS()), {}
    model.networks[0].layers[0].neurons[1].activation = nn.LeakyReLU(0.3)
    exec(model.to_python(), module)
    assert [module["predict"]([x]) for x in (-2, 5)] == pytest.approx(model.predict([-2, 5]))


def exported(model):
    module = {}
    exec(model.to_python(), module)
    return module["predict"]


@pytest.mark.filterwarnings("ignore")
def test_the_export_takes_what_predict_takes():
    data, price = frame()
    data = data.assign(code=pd.Categorical([1, 2, 30] * 30), age=data["age"].mask(price > 400))
    model = nn.fit(data, price, hidden=2, n_networks=1)
    usual = {"size": 90, "age": 0.5, "kind": "flat", "code": 2}
    changes = [{"age": None}, {"size": np.nan}, {"kind": " FLAT"}, {"kind": "tent"}, {"code": 2.0}]
    for row in [usual | change for change in changes] + [data.iloc[0], next(data.itertuples())]:
        assert exported(model)(row) == pytest.approx(model.predict(row)[0])


def test_the_export_of_a_series_and_of_numpy_text():
    inputs, targets = nn.lagged_rows(np.sin(np.arange(80)) ** 3, 2)
    model = nn.fit(inputs, targets, hidden=4, n_networks=2)
    assert model.committee.trend.share > 0
    assert_allclose(list(map(exported(model), inputs)), model.predict(inputs))
    letters = np.array(["a", "b"] * 15)
    assert exported(nn.fit({"letter": letters}, letters, hidden=2))({"letter": "b"}) == "b"
