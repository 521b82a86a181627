"""A layer is neurons that share their inputs. It asks each in turn, forward and backward.

Where all are plain `Neuron`s, one matrix product gives the same answers far sooner:

    forward    n = W x,  a = f(n)
    backward   s = f'(n) × error,  error below = Wᵀ s
    gradient   s xᵀ

W has a row per neuron. x ends in a constant 1, which makes the bias the last weight of each row.
An `error` is the derivative of the loss, or of one output, with respect to a.
"""

import numpy as np

from neuralobj.activations import AtNetInput
from neuralobj.layer_store import LayerStore
from neuralobj.neuron import Neuron, with_constant_one
from neuralobj.validation import Array


class Layer(LayerStore):
    """`Layer(2, 10, "tanh")` is 10 neurons with 2 inputs. It takes one row or a block of rows.

    activation  for all its neurons, or a list with one for each
    neuron      their class; the layer `is_plain` if that is `Neuron`
    shared      starting values of any further weights, which belong to the layer as a whole

    `LayerStore` keeps its `weights` and `neurons`, and says which `columns` are its own.
    """

    def forward(self, inputs: Array) -> Array:
        """Return the outputs, and keep what a backward pass will need."""
        self.inputs = with_constant_one(inputs)
        if self.is_plain:
            # n = W x
            self.net_input = self.weights.dot(self.inputs.T).T
        else:
            inputs = self.inputs[..., :-1]
            self.net_input = np.stack([neuron.combine(inputs) for neuron in self.neurons], axis=-1)
        # a = f(n)
        self.output = self.activation.value(self.net_input)
        return self.output

    def backward(self, error: Array) -> Array:
        """Set the sensibilities, and return the error for the layer below."""
        self.set_sensibilities(error)
        return self.error_below()

    def set_sensibilities(self, error: Array) -> None:
        if isinstance(error, AtNetInput):  # a cross-entropy has applied f'(n) itself
            self.sensibility = np.asarray(error)
        else:
            # s = f'(n) × error
            self.sensibility = self.activation.backward(self.net_input, self.output, error)

    def error_below(self) -> Array:
        """For each input, the sum over the neurons of sensibility × slope."""
        if self.is_plain:
            # error below = Wᵀ s, without the entry for the constant 1
            return self.weights.T.dot(self.sensibility.T)[:-1].T
        inputs = self.inputs[..., :-1]
        below = np.zeros_like(inputs)
        for neuron in self.neurons:
            below += neuron.sensibility[..., np.newaxis] * neuron.input_slopes(inputs)
        return below

    def weight_slopes(self, neuron: Neuron) -> Array:
        """That neuron's ∂n/∂w on the rows of the last pass. For a plain one it is x."""
        return self.inputs if self.is_plain else neuron.weight_slopes(self.inputs[..., :-1])

    def gradient(self) -> Array:
        """After a backward pass: sensibility × slope, shaped like W and summed over the rows."""
        if self.inputs.ndim == 2 and self.is_plain:
            # Σ s xᵀ
            return self.sensibility.T.dot(self.inputs)
        gradient = np.empty_like(self.weights)
        for neuron in self.neurons:
            gradient[neuron.index] = np.dot(neuron.sensibility, self.weight_slopes(neuron))
        return gradient

    def shared_gradients(self) -> Array:
        """After a backward pass: each row's gradient for the shared weights, (..., n_shared)."""
        raise NotImplementedError(f"{self} has shared weights, so it must define shared_gradients")
