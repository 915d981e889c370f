"""A plan as one short line, to compare with what a test expects."""


def plan_text(plan):
    """Such as `clean Mug; Mug > SinkBasin`. A group with a numeric count shows only its first type."""
    groups = {group.id: group for group in plan.groups}

    def name(group_id):
        group = groups[group_id]
        kinds = group.kinds if group.count == "all" else group.kinds[:1]
        words = [group.count != 1 and str(group.count), group.which, group.state, "+".join(kinds) or "things"]
        words += [f"-{kind}" for kind in group.but_not]
        words += [
            f"({word} {name(other)})"
            for word, other in (("on", group.on), ("near", group.near))
            if other is not None
        ]
        return " ".join(filter(None, words))

    def line(subtask):
        if subtask.do == "put":
            text = f"{name(subtask.what)} > {'away' if subtask.to is None else name(subtask.to)}"
        else:
            text = f"{subtask.state or subtask.do}: {name(subtask.what)}"
            text += f" with {subtask.liquid}" if subtask.liquid else ""
        if test := subtask.only_if:
            words = ["unless" if test.negate else "if", groups[test.what].kinds[0], test.state]
            text += " " + " ".join(filter(None, [*words, test.on is not None and f"on {name(test.on)}"]))
        return text

    def ban(each):
        where = f" > {each.to[0]}" if each.to else ""
        return f"never {each.do} {each.what[0] if each.what else 'anything'}{where}"

    return "; ".join([*map(line, plan.subtasks), *map(ban, plan.never)])
