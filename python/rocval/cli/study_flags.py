"""The flags that open a reader study and choose its figure of merit."""

from rocval.cli import flags, shared, values


def _wide(name: str, text: str) -> str | list[str]:
    return text if "{" in text else values.names(name, text)


options = flags.together(
    flags.column("--modality", "Columns are found by name. These flags give others."),
    *map(flags.column, ("--reader", "--case", "--truth", "--rating")),
    flags.column("--occasion", "Tells a reader's repeat readings apart."),
    flags.column("--group", "Each reader's group, such as expert or trainee."),
    flags.column("--localized", "For LROC: whether the disease was found where it is."),
    flags.column("--lesion", "For marks: the lesion, or 0."),
    flags.column("--weight", "For marks: each lesion's weight, in the truth table."),
    flags.text(
        "--wide", "COLS", "Columns of ratings: A,B,C or '{modality}_{reader}'.", parse=_wide
    ),
    flags.text("--truth-table", "FILE", "The cases' truth or, for marks, their lesions."),
    flags.text("--readings-table", "FILE", "For marks: who read what, unless all read all."),
    flags.choice(
        "--input-format format", "table ordbm jafroc imrmc lrc", "Unless the contents show it."
    ),
    shared.direction,
    shared.reading,
    flags.names("--modalities", "A,B", "Analyse only these, as A minus B."),
    flags.names("--readers", "A,B", "Analyse only these."),
    flags.names("--occasions", "A,B", "Analyse only these."),
    flags.text(
        "--metric",
        "NAME",
        "auc, partial_auc, sensitivity or specificity; for LROC, lroc or correct_localization; "
        "for marks, wafroc, afroc, wafroc1, afroc1, inferred_roc, froc, lesion_fraction, "
        "false_marks or false_marks_normal. The first of each is the default.",
    ),
    shared.threshold,
    shared.part,
    flags.number("--fpf", "SHARE", "For LROC: the false-positive fraction."),
    flags.number("--false-marks", "X", "For FROC: false marks per case."),
    flags.text("--model --fit", "NAME", "Fit curves: binormal, proper, bigamma or contaminated."),
)
