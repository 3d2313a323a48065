"""Loaded by each Python that the code starts: `plt.show()` saves the chart, and labels find a font for their script."""

from __future__ import annotations

import os
import sys
from typing import Any


def install() -> None:
    sys.meta_path.insert(0, _AfterImport())


class _AfterImport:
    """Importing matplotlib takes a second, so it is changed only once the code has asked for it."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        change = {"matplotlib.pyplot": _save_what_is_shown, "matplotlib.figure": _find_fonts_for_labels}.get(name)
        if change is None:
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_change(module: Any) -> None:
            load(module)
            change(module)

        spec.loader.exec_module = load_and_change
        return spec


def _save_what_is_shown(pyplot: Any) -> None:
    save = pyplot.Figure.savefig

    def savefig(figure: Any, fname: Any, **options: Any) -> None:
        save(figure, fname, **options)
        figure.footwork_saved = isinstance(fname, (str, os.PathLike))

    def show_figure(figure: Any, *_: Any, **__: Any) -> None:
        if not getattr(figure, "footwork_saved", False):
            taken, number, name = os.listdir(), 1, "chart.png"  # noqa: PTH208 (pathlib is slow to import)
            while name in taken:
                number += 1
                name = f"chart-{number}.png"
            figure.savefig(name, dpi=144, bbox_inches="tight")
            print(f"The chart was saved as {name}.")

    def show(*_: Any, **__: Any) -> None:
        for number in pyplot.get_fignums():
            show_figure(pyplot.figure(number))
        pyplot.close("all")

    pyplot.Figure.savefig, pyplot.Figure.show, pyplot.show = savefig, show_figure, show


def _find_fonts_for_labels(_: Any) -> None:
    fonts, text = sys.modules["matplotlib.font_manager"], sys.modules["matplotlib.text"].Text
    set_text, find = text.set_text, getattr(fonts.FontManager, "_find_fonts_by_props", None)
    if find is None:
        return
    seen: set[str] = set()
    spares: list[str] = []

    def has(font: Any, character: str) -> bool:
        try:
            return bool(fonts.get_font(font.fname).get_char_index(ord(character)))
        except (OSError, RuntimeError):
            return False

    def rank(font: Any) -> tuple[bool, ...]:
        return font.name != "DejaVu Sans", font.name not in spares, font.weight != 400, "Sans" not in font.name

    def set_text_and_look(label: Any, words: Any) -> None:
        for character in sorted(set(str(words)) - seen):
            seen.add(character)
            if not character.isascii():
                usable = (each for each in fonts.fontManager.ttflist if not each.name.startswith("Last Resort"))
                font = next((each for each in sorted(usable, key=rank) if has(each, character)), None)
                if font and font.name not in spares:
                    spares.append(font.name)
        set_text(label, words)

    def find_with_spares(manager: Any, wanted: Any, *arguments: Any, **options: Any) -> Any:
        if spares and isinstance(wanted, fonts.FontProperties):
            wanted = wanted.copy()
            wanted.set_family([*wanted.get_family(), *spares])
        return find(manager, wanted, *arguments, **options)

    text.set_text, fonts.FontManager._find_fonts_by_props = set_text_and_look, find_with_spares
