"""Small made-up records, written as one string of positions for each member."""

import pandas as pd

_POSITIONS = {"y": "yea", "n": "nay", "p": "present", "a": "absent"}


def chamber(records, parties=None, prefix="r", districts=None, **columns):
    """Tables for one chamber. A record has a letter for each roll call, or a dot for no row.

    Roll call j is on the j-th of January 2021, counting from 1, unless `date` says otherwise.
    """
    n = len(next(iter(records.values())))
    ids = [f"{prefix}{j + 1}" for j in range(n)]
    place = {"legislature": "xx", "session": "1", "chamber": "house"}
    place |= {name: columns.pop(name) for name in list(place) if name in columns}
    columns.setdefault("date", list(pd.date_range("2021-01-01", periods=n).date))
    votes = [
        (ids[j], member, _POSITIONS[letter])
        for member, record in records.items()
        for j, letter in enumerate(record)
        if letter != "."
    ]
    service = {"legislator_id": list(records), "party": parties and list(parties)} | place
    return {
        "service": pd.DataFrame(service | {"district": districts}),
        "rollcalls": pd.DataFrame({"rollcall_id": ids} | place | columns),
        "votes": pd.DataFrame(votes, columns=["rollcall_id", "legislator_id", "position"]),
    }


def tallies(counts, size, prefix="r", **columns):
    """A chamber of `size` with a roll call for each (yeas, nays). The others have no row."""
    marks = ["y" * yeas + "n" * nays + "." * (size - yeas - nays) for yeas, nays in counts]
    records = {f"{prefix}-m{i}": "".join(mark[i] for mark in marks) for i in range(size)}
    return chamber(records, prefix=prefix, **columns)
