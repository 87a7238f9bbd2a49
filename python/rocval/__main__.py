"""Where the ``rocval`` command and ``python -m rocval`` begin."""

import signal


def main() -> None:
    # Ctrl-C during the imports would print a traceback, and there is nothing to tidy up yet.
    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_DFL if callable(usual) else usual)
    from rocval import cli

    signal.signal(signal.SIGINT, usual)
    cli.main(prog_name="rocval")


if __name__ == "__main__":
    main()
