"""Races smelt against its peers. Run `python3 -m bench --help`."""
