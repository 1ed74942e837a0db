"""Made-up files in each publisher's format, about the same imaginary people."""

import gzip
import io
import json
import tarfile
import zipfile

from databases import rows

RECORD = [
    *("legislators", "legislator_ids", "service", "bills", "sponsors", "documents"),
    *("rollcalls", "votes", "other_positions", "rollcall_ids"),
    *("legisdb_internal.stated_totals", "tally_differences"),
]
VOTES = "rollcall_id,legislator_id,position\nr1,ann,yea\nr1,bob,nay\nr2,ann,nay\nr2,bob,absent\n"


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def zipped(files):
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def tarred(files):
    with io.BytesIO() as buffer:
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(as_bytes(content))
                archive.addfile(member, io.BytesIO(as_bytes(content)))
        return gzip.compress(buffer.getvalue(), mtime=0)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return [folder / name for name in files]


def load(db, folder, files, **options):
    """Import `files` from `folder`, with their paths made fit for any system. Gives the report."""
    write(folder, {path.replace(":", "_"): text for path, text in files.items()})
    return db.import_files(folder, **options).fetchall()


def snapshot(db, tables=RECORD):
    return {table: rows(db, f"FROM {table} ORDER BY ALL") for table in tables}


def tally(db, rollcall_id):
    query = "SELECT position, count(*) FROM votes WHERE rollcall_id = ? GROUP BY ALL"
    counts = dict(db.execute(query, [rollcall_id]).fetchall())
    return [counts.get(position, 0) for position in ("yea", "nay", "present", "absent")]


def clerk(number, votes, question="On Passage", bill="H R 9", totals=None, day="4-Feb-2013"):
    """`votes` is a list of (id, label)."""
    labels = [label for _, label in votes]
    yeas, nays = totals or (
        labels.count("Yea") + labels.count("Aye"),
        labels.count("Nay") + labels.count("No"),
    )
    body = "".join(
        f'<recorded-vote><legislator name-id="{person}" party="D" state="OH">Smith</legislator>'
        f"<vote>{label}</vote></recorded-vote>\n"
        for person, label in votes
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rollcall-vote><vote-metadata><congress>113</congress><session>1st</session>
<rollcall-num>{number}</rollcall-num><legis-num>{bill}</legis-num>
<vote-question>{question}</vote-question><vote-type>YEA-AND-NAY</vote-type>
<action-date>{day}</action-date><vote-totals><totals-by-vote><yea-total>{yeas}</yea-total>
<nay-total>{nays}</nay-total></totals-by-vote></vote-totals></vote-metadata>
<vote-data>{body}</vote-data></rollcall-vote>"""


def senate(number, votes, bill="S. 7"):
    labels = [label for _, label in votes]
    body = "".join(
        f"<member><last_name>Lee</last_name><first_name>Al</first_name><party>R</party>"
        f"<state>OH</state><vote_cast>{label}</vote_cast>"
        f"<lis_member_id>{person}</lis_member_id></member>\n"
        for person, label in votes
    )
    return f"""<roll_call_vote><congress>113</congress><session>1</session>
<vote_number>{number}</vote_number><vote_date>February 7, 2013,  12:02 PM</vote_date>
<question>On Passage of the Bill</question><majority_requirement>1/2</majority_requirement>
<document><document_name>{bill}</document_name></document>
<count><yeas>{labels.count("Yea")}</yeas><nays>{labels.count("Nay")}</nays><present/></count>
<members>{body}</members></roll_call_vote>"""


def vote_json(number, votes, question="On Passage of the Bill"):
    about = {
        "chamber": "s",
        "congress": 113,
        "session": "2013",
        "date": "2013-02-07T12:02:00-05:00",
    }
    about |= {"vote_id": f"s{number}-113.2013", "number": number, "type": question}
    return json.dumps(about | {"votes": votes}, indent=1)


def bill_xml(version, body, day="20130204"):
    return f"""<?xml version="1.0"?>
<bill bill-stage="Some-Stage"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dublinCore>
<dc:title>113 HR 9 {version.upper()}: Ferry Act</dc:title></dublinCore></metadata>
<form><congress>113th CONGRESS</congress><legis-num>H. R. 9</legis-num>
<action><action-date date="{day}"/><sponsor>Mr. Quill</sponsor></action></form>
<legis-body><section><enum>1.</enum><header>Ferries</header><text>{body}</text></section>
</legis-body></bill>"""


def ord_file(members):
    """`members` maps an ICPSR id to its cast codes. All are senators for Ohio."""
    return "".join(
        f"113{n:5d}24 0OHIO    10001PEÑA       {codes}\n" for n, codes in members.items()
    )


def word_file(path, paragraphs):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        body = f'<w:document xmlns:w="{space}"><w:body>{paragraphs}</w:body></w:document>'
        archive.writestr("word/document.xml", body)


def pdf_file(path, text):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    page = writer.add_blank_page(200, 200)
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = entries(Font=entries(F1=font))
    stream = DecodedStreamObject()
    stream.set_data(f"BT /F1 12 Tf 10 100 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    writer.write(path)


STATUS = """<billStatus><bill><number>9</number><type>HR</type><congress>113</congress>
<introducedDate>2013-01-10</introducedDate><title>Ferry Act</title>
<policyArea><name>Transport</name></policyArea>
<sponsors><item><bioguideId>A000001</bioguideId><lastName>Ames</lastName></item></sponsors>
<cosponsors><item><bioguideId>B000002</bioguideId><sponsorshipDate>2013-01-20</sponsorshipDate>
</item></cosponsors><textVersions>
<item><formats><item><url>https://elsewhere.invalid/BILLS-113hr9ih.xml</url></item></formats></item>
<item><formats><item><url>https://elsewhere.invalid/BILLS-113hr9eh.xml</url></item></formats></item>
</textVersions></bill></billStatus>"""
BILL_PAGE = """<html><body><pre>
[Congressional Bills 113th Congress]
[H.R. 9 Engrossed in House (EH)]

 Mr. Quill introduced the following bill
                                 AN ACT
    Be it enacted by the Senate and House of Representatives of the
United States of America in Congress assembled,

SECTION 1. Boats &amp; ferries are <DELETED>taxed</DELETED> free.

            Passed the House of Representatives February 4, 2013.
            Attest:
</pre></body></html>"""
PEOPLE = [
    {
        "id": {"bioguide": bioguide, "lis": lis, "icpsr": icpsr, "thomas": "00017" + lis[-1]},
        "name": {"first": "Al", "last": last},
        "terms": [
            {
                "type": "sen",
                "start": "2013-01-03",
                "end": "2019-01-03",
                "state": "OH",
                "party": "Republican",
            }
        ],
    }
    for bioguide, lis, icpsr, last in [
        ("C000003", "S001", 1, "Cole"),
        ("D000004", "S002", 2, "Dunn"),
    ]
]
VOTEVIEW = {
    "S113_members.csv": "congress,chamber,icpsr,state_abbrev,party_code,bioname,bioguide_id\n"
    '113,Senate,1,OH,200,"COLE, Al",C000003\n113,Senate,2,OH,100,"DUNN, Al",D000004\n',
    "S113_rollcalls.csv": "congress,chamber,rollnumber,date,session,clerk_rollnumber,yea_count,"
    "nay_count,bill_number,vote_question\n113,Senate,1,2013-02-07,1,2,1,1,S7,On Passage\n",
    "S113_votes.csv": "congress,chamber,rollnumber,icpsr,cast_code,prob\n"
    "113,Senate,1,1.0,1.0,99\n113,Senate,1,2.0,6.0,\n",
}
LEGISCAN_CSV = {
    "bills.csv": "bill_id,session_id,bill_number,title,url\n"
    "70,5,HB1,Ferries,https://legiscan.com/OH/bill/HB1/2025\n",
    "people.csv": "people_id,name,party,role,district,committee_id\n"
    "1,Ann Ames,D,Rep,HD-001,0\n2,Bob Best,R,Rep,HD-002,0\n3,Finance,,Rep,,12\n",
    "rollcalls.csv": "bill_id,roll_call_id,date,chamber,description,yea,nay,nv,absent,total\n"
    "70,900,2025-03-04,House,Third Reading,1,1,0,0,2\n",
    "votes.csv": "roll_call_id,people_id,vote,vote_desc\n900,1,1,Yea\n900,2,2,Nay\n",
    "sponsors.csv": "bill_id,people_id,position\n70,1,1\n70,3,2\n",
}
LEGISCAN_JSON = {
    "OH/2025-2026_Regular_Session/vote/900.json": json.dumps(
        {
            "roll_call": {"roll_call_id": 900, "bill_id": 70, "date": "2025-03-04", "chamber": "H"}
            | {"desc": "Third Reading", "yea": 1, "nay": 1, "nv": 0, "absent": 0, "total": 2}
            | {"votes": [{"people_id": 1, "vote_id": 1}, {"people_id": 2, "vote_id": 2}]}
        }
    ),
    "OH/2025-2026_Regular_Session/bill/HB1.json": json.dumps(
        {"bill": {"bill_id": 70, "change_hash": "0", "bill_number": "HB1", "title": "Ferries"}}
    ),
}
OPEN_STATES = {
    "OH_9_votes.csv": "id,motion_text,start_date,result,session_identifier\n"
    "ocd-vote/1,Final Passage,2025-03-04,pass,9\n",
    "OH_9_vote_counts.csv": "vote_event_id,option,value\nocd-vote/1,yes,1\nocd-vote/1,no,1\n",
    "OH_9_vote_people.csv": "vote_event_id,option,voter_name,voter_id\n"
    "ocd-vote/1,yes,Ames,ocd-person/a\nocd-vote/1,no,Best,ocd-person/b\n",
}
HOWTHEYVOTE = {
    "votes.csv": "id,timestamp,is_main,procedure_reference,count_for,count_against\n"
    "5,2024-04-24 12:00:00,True,2023/0001(COD),1,1\n",
    "members.csv": "id,first_name,last_name,country_code\n1,Ana,Ábel,HUN\n2,Bo,Berg,SWE\n",
    "member_votes.csv": "vote_id,member_id,position,country_code,group_code\n"
    "5,1,FOR,HUN,X\n5,2,AGAINST,SWE,Y\n",
}
GOVTRACK = """<roll where="senate" session="113" year="2013" roll="2" aye="2" nay="1" nv="0"
datetime="2013-02-07T12:02:00-05:00"><type>On Passage of the Bill</type>
<bill session="113" type="hr" number="5"/><voter id="0" VP="1" vote="+" value="Yea"/>
<voter id="400001" vote="+" value="Yea"/><voter id="400002" vote="-" value="Nay"/></roll>"""

# Each of these sets holds one roll call, with one yea and one nay.
ONE_TO_ONE = {
    "house_clerk": {"a.xml": clerk(2, [("A000001", "Aye"), ("B000002", "No")])},
    "senate": {"a.xml": senate(2, [("S001", "Yea"), ("S002", "Nay")])},
    "congress_json": {"a.json": vote_json(2, {"Yea": [{"id": "S001"}], "Nay": [{"id": "S002"}]})},
    "govtrack": {"a.xml": GOVTRACK},
    "kh_ord": {"a.ord": ord_file({1: "1", 2: "6"})},
    "voteview": VOTEVIEW,
    "legiscan_csv": LEGISCAN_CSV,
    "legiscan_json": LEGISCAN_JSON,
    "openstates": OPEN_STATES,
    "howtheyvote": HOWTHEYVOTE,
    "plain": {"votes.csv": "rollcall_id,legislator_id,position\nr1,ann,yea\nr1,bob,nay\n"},
}
