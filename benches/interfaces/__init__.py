"""Every public call and subcommand, through every container, on data that nobody tuned to.

`calls` lists them, `cohort` makes their data and `things` what they are asked of. `meter` measures
one, and `tables` ranks them all against their kernels, with the `reasons` for those far behind.
"""
