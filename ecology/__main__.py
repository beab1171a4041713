"""`python -m ecology`."""

from ecology.cli import main

if __name__ == "__main__":
    main()
