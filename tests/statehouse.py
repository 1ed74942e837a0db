"""Made-up Open States files for an imaginary session of Wyoming."""

import json

from databases import column

PLACE = "ocd-jurisdiction/country:us/state:wy/government"
BILLS = "country:us/state:wy/sessions/2031/bills"
HOUSE = ["Ann Ames", "Bo Boyd", "Cy Cole", "Di Dunn"]
SENATE = ["Ed Egan", "Flo Ford", "Gus Gray", "Hal Hart"]


def body(chamber):
    return "~" + json.dumps({"classification": chamber})


def person(name, chamber="lower", start="2029-01-08", end=None, parties=None):
    given, family = name.split(" ", 1)
    role = {"type": chamber, "jurisdiction": PLACE, "start_date": start, "end_date": end or ""}
    fields = {
        "name": name,
        "given_name": given,
        "family_name": family,
        "party": parties or [{"name": "Republican"}],
        "roles": [role],
    }
    lines = [f"{key}: {json.dumps(value)}" for key, value in fields.items()]
    return {f"people/{given}.yml": "\n".join([f"id: ocd-person/{given.lower()}", *lines])}


def people():
    files = [*map(person, HOUSE), *(person(name, "upper") for name in SENATE)]
    return {path: text for file in files for path, text in file.items()}


def vote(yes, no=(), when="2031-02-03", chamber="lower", motion="Third Reading"):
    voters = [("yes", name) for name in yes] + [("no", name) for name in no]
    return {
        "motion_text": motion,
        "start_date": when,
        "result": "pass",
        "organization": body(chamber),
        "legislative_session": "2031",
        "bill_identifier": "HB0007",
        "votes": [{"option": option, "voter_name": name} for option, name in voters],
    }


def bill(actions=(), sponsors=(), versions=()):
    """`actions` are (date, chamber, description, class); the first sponsor is the primary one."""
    return {
        "legislative_session": "2031",
        "identifier": "HB0007",
        "title": "Fences",
        "from_organization": body("lower"),
        "classification": ["bill"],
        "subject": ["Livestock"],
        "actions": [
            {"date": day, "organization_id": body(at), "description": words, "classification": [c]}
            for day, at, words, c in actions
        ],
        "sponsorships": [{"name": name, "primary": not i} for i, name in enumerate(sponsors)],
        "versions": [{"note": note, "links": [{"url": note}]} for note in versions],
    }


def scraped(votes, entry=None):
    files = {f"{BILLS}/HB0007/logs/{i:03}.json": json.dumps(one) for i, one in enumerate(votes)}
    return files | {f"{BILLS}/HB0007/metadata.json": json.dumps(entry or bill())}


def rolls(db):
    """Each roll call's voters in order of date: the yeas, a slash, and the nays."""
    query = """
        SELECT concat_ws(
            ' / ',
            string_agg(who, ' ' ORDER BY who) FILTER (position = 'yea'),
            string_agg(who, ' ' ORDER BY who) FILTER (position = 'nay')
        )
        FROM (
            SELECT *, legislator_id.replace('ocd-person/', '').regexp_replace('^unm.*:', '?') AS who
            FROM votes JOIN rollcalls USING (rollcall_id)
        )
        GROUP BY date, rollcall_id ORDER BY date, 1
    """
    return column(db, query)
