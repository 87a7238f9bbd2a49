"""Every public function and subcommand, through every container, on data that nobody tuned to."""
