"""A command's flags."""

from functools import cached_property
from typing import Any

from ..operations.request import Request, request_of


class Flags(dict[str, Any]):
    @property
    def source(self) -> str:
        return str(self["file"])

    @cached_property  # --init may name a file
    def request(self) -> Request:
        return request_of({name: value for name, value in self.items() if value not in (None, ())})
