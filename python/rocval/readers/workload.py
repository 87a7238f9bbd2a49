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


def silent(block: NDArray[np.int64], modality: Factor, reader: Factor) -> tuple[str, ...]:
    """No mark at all under a modality more often means that the reader never used it."""
    n_readers = len(reader.labels)
    blocks = np.flatnonzero(np.bincount(block, minlength=len(modality.labels) * n_readers) == 0)
    if not len(blocks):
        return ()
    first, others = divmod(int(blocks[0]), n_readers), len(blocks) - 1
    more = f" (and {plural(others, 'more pair')} like it)" if others else ""
    return (
        f"Reader {quoted(reader.labels[first[1]])} has no mark under modality "
        f"{quoted(modality.labels[first[0]])}{more}, and is taken to have read every case there "
        "and marked nothing. If not, list who read what.",
    )
