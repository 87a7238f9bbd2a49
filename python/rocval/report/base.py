"""What every kind of report can do."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocval import _core, saving
from rocval.report import document, formats
from rocval.report.formats import csv, json, markdown, text
from rocval.results import Table

if TYPE_CHECKING:
    from rocval.report.document import Block
    from rocval.report.parts import Finding


@dataclass(frozen=True, repr=False, kw_only=True)
class Report(ABC):
    """What an analysis found. Print it, save it, or take numbers from ``indicators``."""

    findings: tuple[Finding, ...]
    version: str = _core.VERSION
    _input_files: tuple[Path, ...] = field(default=(), compare=False)

    @abstractmethod
    def _blocks(self) -> Iterable[Block]:
        """The document for people, from its title on."""

    @abstractmethod
    def _record(self) -> dict[str, Any]:
        """The record for programs, without the version."""

    def _options(self) -> dict[str, Any]:
        """What is needed to run it again."""
        return {}

    def _document(self) -> list[Block]:
        return [document.printed(block) for block in self._blocks()]

    def _settings(self) -> dict[str, Any]:
        """The options that were set, as the record has them. Not all are set by the user."""
        options: dict[str, Any] = json.plain(self._options())
        return {name: value for name, value in options.items() if value not in (None, [])}

    @property
    def notes(self) -> tuple[str, ...]:
        """What holds for the indicators as a whole."""
        return ()

    @property
    def indicators(self) -> Table:
        """A row for each indicator at each cut-off.

        The columns are ``name``, ``score``, ``group``, ``threshold``, ``value``, ``se``, ``low``,
        ``high``, ``method`` and ``notes``.
        """
        rows = [f.to_dict() | {"notes": " ".join(f.estimate.notes)} for f in self.findings]
        return Table._from_rows(rows, self.notes)

    def to_dict(self) -> dict[str, Any]:
        """What :meth:`to_json` writes, as plain Python values."""
        record: dict[str, Any] = json.plain({"version": self.version} | self._record())
        return record

    def to_json(self) -> str:
        """Strict JSON. A number that is not finite is null, and the notes say if it is infinite."""
        return json.render(self)

    def to_text(self) -> str:
        """Plain text of at most 100 columns, without figures."""
        return text.render(self)

    def to_markdown(self) -> str:
        """The report with pipe tables, and without its figures."""
        return markdown.render(self)

    def to_html(self) -> str:
        """One page that holds its figures and styles, and loads nothing."""
        from rocval.report.formats import html

        return html.render(self)

    def to_csv(self) -> str:
        """The ``indicators``, with the version and the options beside each row."""
        return csv.render(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a ``.html``, ``.docx``, ``.md``, ``.csv``, ``.json`` or ``.txt`` file.

        It is written whole or not at all, and never over the data.
        """
        saving.write(formats.encoded(self, formats.of_path(path)), path, keep=self._input_files)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from rocval.report.formats import html

        return html.fragment(self)
