"""Options that are left out wherever they have no value."""

from typing import Any, ClassVar

from pydantic import SerializerFunctionWrapHandler, model_serializer

from scoring.kind import Options


class SparingOptions(Options):
    #: While None, these are in no signature and are not stored with a task.
    omitted: ClassVar[tuple[str, ...]] = ()

    @model_serializer(mode="wrap")
    def _without_unset(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        values = dump(self).items()
        return {name: x for name, x in values if x is not None or name not in self.omitted}
