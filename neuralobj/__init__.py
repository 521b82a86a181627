"""Readable, fast training of small neural networks, with Levenberg-Marquardt at the centre.

Read in this order: neuron.py, layer.py, network.py, trainers/backpropagation.py,
trainers/levenberg_marquardt.py.
"""

from neuralobj.activations import (
    ELU,
    Activation,
    LeakyReLU,
    Linear,
    Logistic,
    ReLU,
    Softmax,
    Softplus,
    Softsign,
    Swish,
    Tanh,
)
from neuralobj.cascade import CascadeLayer, CascadeNetwork
from neuralobj.data.series import lagged_rows
from neuralobj.data.table_reading import read_table
from neuralobj.data.tables import Table
from neuralobj.formula import Formula
from neuralobj.layer import Layer
from neuralobj.losses import (
    BinaryCrossEntropy,
    CrossEntropy,
    Huber,
    LogCosh,
    Loss,
    MeanAbsoluteError,
    MeanSquaredError,
    Poisson,
)
from neuralobj.metrics import r_squared, rmse
from neuralobj.models.fitting import fit
from neuralobj.models.forecasts import forecast
from neuralobj.models.model import Model
from neuralobj.models.network_files import load_network, save_network
from neuralobj.network import Network
from neuralobj.neuron import Neuron
from neuralobj.runs.history import History, Stop, StopReason
from neuralobj.runs.objective import Objective
from neuralobj.runs.run import Run
from neuralobj.runs.trainer import Trainer
from neuralobj.scaling import StandardScaler
from neuralobj.study.checks import check_gradient, check_hessian, check_jacobian
from neuralobj.study.comparison import Comparison, compare
from neuralobj.study.explanation import explain
from neuralobj.study.problems import (
    Problem,
    friedman,
    noisy_sine,
    parity,
    peaks,
    rosenbrock,
    two_spirals,
    xor,
)
from neuralobj.study.trainer_check import check_trainer
from neuralobj.trainers.adam import Adam
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.conjugate_gradient import ConjugateGradient
from neuralobj.trainers.descent.hessian import hessian
from neuralobj.trainers.descent.line_searches import (
    Brent,
    FixedRate,
    GoldenSection,
    Line,
    LineSearch,
    StrongWolfe,
)
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.trainers.lbfgs import LBFGS
from neuralobj.trainers.least_squares.damping import ClassicRule, GainRatioRule
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt, System
from neuralobj.trainers.momentum import Momentum
from neuralobj.trainers.newton import Newton
from neuralobj.trainers.quasi_newton import QuasiNewton
from neuralobj.trainers.rprop import Rprop
from neuralobj.trainers.sampled_levenberg_marquardt import SampledLevenbergMarquardt
from neuralobj.trainers.scaled_conjugate_gradient import ScaledConjugateGradient

__all__ = [
    "Activation",
    "Adam",
    "Backpropagation",
    "BayesianRegularization",
    "BinaryCrossEntropy",
    "Brent",
    "CascadeLayer",
    "CascadeNetwork",
    "ClassicRule",
    "Comparison",
    "ConjugateGradient",
    "CrossEntropy",
    "ELU",
    "FixedRate",
    "Formula",
    "GainRatioRule",
    "GoldenSection",
    "GradientDescent",
    "History",
    "Huber",
    "LBFGS",
    "Layer",
    "LeakyReLU",
    "LevenbergMarquardt",
    "Line",
    "LineSearch",
    "Linear",
    "LogCosh",
    "Logistic",
    "Loss",
    "MeanAbsoluteError",
    "MeanSquaredError",
    "Model",
    "Momentum",
    "Network",
    "Neuron",
    "Newton",
    "Objective",
    "Poisson",
    "Problem",
    "QuasiNewton",
    "ReLU",
    "Rprop",
    "Run",
    "SampledLevenbergMarquardt",
    "ScaledConjugateGradient",
    "Softmax",
    "Softplus",
    "Softsign",
    "StandardScaler",
    "Stop",
    "StopReason",
    "StrongWolfe",
    "Swish",
    "System",
    "Table",
    "Tanh",
    "Trainer",
    "check_gradient",
    "check_hessian",
    "check_jacobian",
    "check_trainer",
    "compare",
    "explain",
    "fit",
    "forecast",
    "friedman",
    "hessian",
    "lagged_rows",
    "load_network",
    "noisy_sine",
    "parity",
    "peaks",
    "r_squared",
    "read_table",
    "rmse",
    "rosenbrock",
    "save_network",
    "two_spirals",
    "xor",
]
