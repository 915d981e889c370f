"""What the reader makes of an order, as one short line, to compare with what a test expects."""


def plan_text(meaning):
    """Such as `clean: Mug; Mug > SinkBasin`. Things with a numeric count show only their first type."""
    only_places = {step.to for step in meaning.steps} - {step.what for step in meaning.steps}

    def name(things):
        count = things.count or ("any" if things in only_places else "all")
        kinds = [] if things.anything else things.kinds if count == "all" else things.kinds[:1]
        words = [count != 1 and str(count), things.which, things.state, "+".join(kinds) or "things"]
        words += [f"-{kind}" for kind in things.but_not]
        words += [
            f"({word} {name(other)})" for word, other in (("on", things.on), ("near", things.near)) if other
        ]
        return " ".join(filter(None, words))

    def line(step):
        if step.do == "put":
            text = f"{name(step.what)} > {name(step.to) if step.to else 'away'}"
        elif step.do == "prepare":
            text = f"prepare: {step.what.text}"
        else:
            text = f"{step.state or step.do}: {name(step.what)}"
            text += f" with {step.liquid}" if step.liquid else ""
        if test := step.only_if:
            words = ["unless" if test.negate else "if", test.what.kinds[0], test.state]
            text += " " + " ".join(filter(None, [*words, test.on and f"on {name(test.on)}"]))
        return text

    def ban(each):
        where = f" > {each.to[0]}" if each.to else ""
        return f"never {each.do} {each.what[0] if each.what else 'anything'}{where}"

    return "; ".join([*map(line, meaning.steps), *map(ban, meaning.rules)])
