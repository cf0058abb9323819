"""The base of every section of the configuration."""

from pydantic import BaseModel, ConfigDict

from smartshoe.errors import InputError


class Section(BaseModel):
    """A table of the configuration file. Each field's docstring becomes its comment in the example file."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


def refuse(faults: list[str]) -> None:
    """For a check that may find several faults: each gets a line."""
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
