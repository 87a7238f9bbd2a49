"""Marks do not say who read what. These are the signs that not everyone read everything."""

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, listed, option, plural, quoted
from rocval.readers.labels import Codes, Factor
from rocval.readers.parts import Flags

# Readers who marked at random would share no diseased case once in a thousand studies.
_EXPECTED_IN_COMMON = 7


def refuse_split(role: str, who: Factor, case: Codes, truth: Flags) -> None:
    """Taking a split-plot study as crossed would count every unread lesion as missed."""
    members = np.zeros(len(who.labels), bool)
    members[np.bincount(who.codes).argmax()] = True
    while not members.all():
        theirs, marked = members[who.codes], np.zeros(len(truth), bool)
        marked[case[theirs]] = True
        if (joining := marked[case] & ~theirs).any():
            members[who.codes[joining]] = True
            continue
        own, others = np.count_nonzero(marked & truth), truth[np.unique(case[~theirs])].sum()
        if own * others <= _EXPECTED_IN_COMMON * truth.sum():
            return
        raise InputError(
            f"No case that is marked for {role} "
            f"{listed((quoted(who.labels[it]) for it in np.flatnonzero(members)), last='or')} is "
            f"marked for any other {role}, so they seem to have cases of their own. Say who read "
            f"what, in a table of readings ({option('readings_table')}) or a workbook of the new "
            "layout."
        )


def scant(block: NDArray[np.int64], modality: Factor, reader: Factor) -> tuple[str, ...]:
    """Hardly a lesion found more often means an unused modality, or a misspelt label.

    ``block`` numbers the modality and reader of each mark on a lesion.
    """
    n_readers = len(reader.labels)
    found = np.bincount(block, minlength=len(modality.labels) * n_readers)
    blocks = np.flatnonzero(found <= found.max() // 20)
    if not len(blocks):
        return ()
    first, others = divmod(int(blocks[0]), n_readers), len(blocks) - 1
    setting = f" under modality {quoted(modality.labels[first[0]])}" * (len(modality.labels) > 1)
    more = f" (and {plural(others, 'more pair')} like it)" if others else ""
    return (
        f"Reader {quoted(reader.labels[first[1]])} marks {plural(found[blocks[0]], 'lesion')}"
        f"{setting}{more}, and is taken to have read every case and missed the rest. If not, "
        "check the spelling of the labels, or list who read what.",
    )
