# What `{prepare: NAME}` stands for, after TEACh's composite tasks (Padmakumar et al., AAAI 2022).
# The object labelled `dish` is the one that is served. Each serving gets labels of its own.
toast:
  - {put: {type: BreadSliced, state: cooked, as: slice}, in: {type: Plate, state: clean, as: dish}}
coffee:
  - {make: {type: Mug, state: clean, as: dish}, state: filled, liquid: coffee}
salad:
  - {put: {type: LettuceSliced, as: leaf}, in: {type: [Bowl, Plate], state: clean, as: dish}}
  - {put: {type: TomatoSliced, as: tomato}, in: dish}
sandwich:
  - {put: {type: BreadSliced, state: cooked, as: bottom}, in: {type: Plate, state: clean, as: dish}}
  - {put: {type: LettuceSliced, as: leaf}, in: dish}
  - {put: {type: TomatoSliced, as: tomato}, in: dish}
  - {put: {type: BreadSliced, state: cooked, as: top}, in: dish}
breakfast:
  - {prepare: coffee}
  - {prepare: toast}
