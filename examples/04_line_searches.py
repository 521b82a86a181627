"""Once the direction is chosen, how far should a step go?"""

from neuralobj import Brent, GoldenSection, GradientDescent, Line, StrongWolfe
from neuralobj.plots import plot_line_search
from neuralobj.plots.course import START, new_figure, show, valley

surface = valley()
objective = GradientDescent().objective_for(surface.network_at(START), *surface.rows)
searches = {
    "Golden section": GoldenSection(),
    "Brent": Brent(),
    "Strong Wolfe": StrongWolfe(flatness=0.1),
}

figure, axes = new_figure(1, 3, width=4.4)
for ax, (name, search) in zip(axes, searches.items(), strict=True):
    line = Line(objective, -objective.gradient())
    distance = search.search(line, guess=0.1)
    print(f"{name:15} chose {distance:.3f} after {len(search.trials) - 1} trials")
    plot_line_search(search, line, ax).set_title(name)

print("Look for: golden section and Brent stride out until the objective rises. One then shrinks")
print("the bracket blindly, and the other fits parabolas. Wolfe stops once it is flat enough.")
show(figure)
