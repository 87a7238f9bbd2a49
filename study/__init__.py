"""The coverage study: a file of designs for each subject, and the harness that measures them."""

SUBJECTS = {
    "areas": "The AUC and its band",
    "indicators": "Indicators at a cut-off",
    "cutoffs": "Averages over cut-offs, and chosen cut-offs",
    "partial": "Parts of the curve, and whole curves",
    "part_designs": "Parts of the curve in other designs, and the whole band",
    "differences": "Two tools in other designs",
    "comparisons": "Several tools, strata and one table",
    "resampling": "The bootstrap of other statistics, and permutations",
    "fits": "Fitted curves",
    "calibration": "Calibration",
    "association": "Association and incremental validity",
    "survival": "Time at risk",
    "subgroups": "Subgroups",
    "multiclass": "Three classes",
    "readers": "Reader studies",
    "reader_designs": "Reader studies of other designs",
    "reader_values": "Readers' values and their means",
    "agreement": "Agreement of readers",
}
