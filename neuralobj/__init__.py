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
from neuralobj.applied.fitting import fit
from neuralobj.applied.model import Model
from neuralobj.applied.network_files import load_network, save_network
from neuralobj.applied.scaling import StandardScaler
from neuralobj.applied.series import forecast, lagged_rows
from neuralobj.applied.tables import Table, read_table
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
from neuralobj.network import Network
from neuralobj.neuron import Neuron
from neuralobj.study.checks import check_gradient, check_hessian, check_jacobian
from neuralobj.study.comparison import Comparison, compare
from neuralobj.study.explanation import explain
from neuralobj.study.problems import Problem, friedman, noisy_sine, parity, peaks, two_spirals, xor
from neuralobj.trainers.adam import Adam
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.conjugate_gradient import ConjugateGradient
from neuralobj.trainers.damping import ClassicRule, GainRatioRule
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.trainers.hessian import hessian
from neuralobj.trainers.history import History, Stop, StopReason
from neuralobj.trainers.lbfgs import LBFGS
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.trainers.line_searches import (
    Brent,
    FixedRate,
    GoldenSection,
    Line,
    LineSearch,
    StrongWolfe,
)
from neuralobj.trainers.momentum import Momentum
from neuralobj.trainers.newton import Newton
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.quasi_newton import QuasiNewton
from neuralobj.trainers.rprop import Rprop
from neuralobj.trainers.run import Run
from neuralobj.trainers.scaled_conjugate_gradient import ScaledConjugateGradient
from neuralobj.trainers.system import System
from neuralobj.trainers.trainer import Trainer

__all__ = [
    "Activation",
    "Adam",
    "Backpropagation",
    "BayesianRegularization",
    "BinaryCrossEntropy",
    "Brent",
    "ClassicRule",
    "Comparison",
    "ConjugateGradient",
    "CrossEntropy",
    "ELU",
    "FixedRate",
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
    "save_network",
    "two_spirals",
    "xor",
]
