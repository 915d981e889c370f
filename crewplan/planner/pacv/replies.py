"""What `pacv` needs of a model's plan, in any world."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from crewplan.core.errors import Refusal
from crewplan.core.questions import Question
from crewplan.core.text import printable

#: A model's own words. They are shown to the user, and never enter a prompt.
Remark = Annotated[str, AfterValidator(lambda text: printable(" ".join(text.split()))[:300])]


def at_most(limit: int) -> AfterValidator:
    """Limit a list's length with no `maxItems` in its schema, since some providers refuse large ones."""

    def check(items: Sequence[object]) -> Sequence[object]:
        if len(items) > limit:
            raise ValueError(f"give at most {limit}")
        return items

    return AfterValidator(check)


# A world's reply lists this class first among its bases, so that these fields follow its own. A docstring
# would be sent with the schema, so replies have comments.
class PlanReply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    confidence: float = Field(1.0, ge=0, le=1)
    refusal: Remark | None = None
    refusal_kind: Refusal | None = None

    @property
    def plan(self) -> object:
        """What the team adopts."""
        return self

    @property
    def looks_first(self) -> bool:
        """Whether to plan again after a look round."""
        return False

    @property
    def is_idle(self) -> bool:
        """Whether it gives the robots nothing to do."""
        return not self.work()

    def bans(self) -> list[str]:
        """What is forbidden, with no free text."""
        raise NotImplementedError

    def work(self) -> list[str]:
        """What is to be done, with no free text, for a later prompt."""
        raise NotImplementedError

    def in_words(self) -> list[str]:
        """What is to be done, for the user."""
        raise NotImplementedError

    def with_bans_of(self, earlier: Self) -> Self:
        """Carry prohibitions over: they are the user's, so no later plan may lift them."""
        raise NotImplementedError

    def assumed(self) -> Sequence[str]:
        return ()

    def open_question(self) -> Question | None:
        """A choice for the person. Its options hold no free text."""
        return None

    def answered(self, option: str) -> Self:
        """The reply, with its open question settled."""
        return self
