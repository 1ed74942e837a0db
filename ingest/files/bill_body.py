"""The body of a bill as govinfo publishes it, without the front matter that names sponsors."""

import html
import re
from datetime import date
from typing import NamedTuple

from lxml import etree

from legisdb.ingest.files.dates import parse_date
from legisdb.ingest.files.markup import field, parse_xml, root_tag
from legisdb.ingest.files.source import Source
from legisdb.ingest.model.faults import DamageError

BILL_ROOTS = ("bill", "resolution", "amendment-doc", "engrossedamendment")

_BODIES = ("preamble", "legis-body", "resolution-body", "engrossed-amendment-body")
_INLINE = (
    "quote term italic bold external-xref internal-xref short-title act-name subscript superscript "
    "fraction header-in-text enum-in-header added-phrase committee-name pagebreak inline-comment "
    "sponsor cosponsor nonsponsor"
)
# Struck text, and the formula that opens one chamber's amendment to the other's bill.
_LEFT_OUT = etree.XPath(
    "descendant-or-self::*/@changed[. = 'deleted']/.. | descendant::deleted-phrase"
    " | self::engrossed-amendment-body/section[@section-type = 'resolved']"
)
_USLM = "http://schemas.gpo.gov/xml/uslm"
_USLM_INLINE = (
    "i b sub sup inline span ref date term shortTitle quotedText amendingAction addedText "
    "headingText entity committee sponsor cosponsor"
)
# The same, and the title, the enacting formula, and the printer's notes and page numbers.
_USLM_LEFT_OUT = etree.XPath(
    "descendant-or-self::*[@changed = 'deleted'] | longTitle | descendant::deletedText"
    " | descendant::*[self::enactingFormula or self::resolvingClause][not(ancestor::quotedContent)]"
    " | descendant::sidenote | descendant::page"
    " | self::amendMain/docTitle[1] | self::amendMain/docTitle[1]/preceding-sibling::*"
    " | descendant::signatures | descendant::endorsement"
)
_DAY = r"([A-Z][a-z]+ +\d\d?)(?: +\(legislative day[^)]*\))?, +(\d{4})"
_BANNER = re.compile(r"\[Congressional Bills (\d+)\w\w Congress\]")
_MEASURE = re.compile(r"^ *\[([A-Za-z. ]+\d+) .*\((\w+)\) *\]", re.MULTILINE)
_START = re.compile(
    r"^ +Be +it +enacted\s+by.{0,120}?assembled,|^ *(?=Whereas\b)"
    r"|^ +Resolved, +That +the.{0,3000}?^ +(?:[A-Z ]+ )?AMENDMENTS?(?: TO [A-Z ]+)?: *$"
    r"|^ +Resolved(?:\s+by\s.{0,200}?(?:assembled|concurring)[^,]{0,80})?,",
    re.MULTILINE | re.DOTALL,
)
_HEADING = re.compile(r"^ +(?:A BILL|AN ACT|An Act|(?:JOINT |CONCURRENT )?RESOLUTION) *$", re.M)
_END = re.compile(
    rf"^ *(?:Passed the (?:House of Representatives|Senate) +{_DAY}\.|Attest:|<all>"
    r"|Speaker of the House of Representatives\.|(?:\w+ )?Calendar No\. \d+|\d+\w\w? CONGRESS) *$"
    r"|^ +Amend the title so as to read",
    re.MULTILINE,
)


class BillText(NamedTuple):
    congress: int | None
    measure: str | None
    version: str | None
    day: date | None
    title: str | None
    text: str


def is_bill_xml(source: Source) -> bool:
    if root_tag(source) not in BILL_ROOTS or _is_uslm(source):
        return False
    return bool(re.search(r"US Congress|-stage=|amend-type=|<legis-(num|body)", source.opening))


def _is_uslm(source: Source) -> bool:
    """Whether this is in United States Legislative Markup, govinfo's newer XML."""
    return root_tag(source) in BILL_ROOTS and bool(re.search(f"xmlns=.{_USLM}", source.opening))


def is_bill_page(source: Source) -> bool:
    """Whether this is the HTML or plain text form."""
    return bool(_BANNER.search(source.opening, 0, 600))


def is_bill(source: Source) -> bool:
    """Whether this is a bill in any of govinfo's forms."""
    return is_bill_xml(source) or _is_uslm(source) or is_bill_page(source)


def read(source: Source) -> BillText:
    """The bill in a file that `is_bill`."""
    if is_bill_xml(source):
        return _from_xml(source)
    return _from_uslm(source) if _is_uslm(source) else _from_page(source)


def _from_xml(source: Source) -> BillText:
    root = parse_xml(source, records=False)
    bodies = [child for child in root if child.tag in _BODIES]
    if not bodies:
        raise source.refusal("is a bill with no body. Get a fresh copy, or the HTML form.")
    front = [child for child in root if child.tag not in _BODIES]
    days = [
        parse_date(stamp)
        for child in front
        for element in child.iter("action-date", "attestation-date", "{*}date")
        if re.fullmatch(
            r"\d{8}|\d{4}-\d\d-\d\d", stamp := element.get("date") or element.text or ""
        )
    ]
    heading = field(root, "metadata/dublinCore/{*}title") or ""
    version = re.match(r"[^:]*\d ([A-Za-z]+(?:\d[Ss]?)?):", heading)
    congress = re.match(r"\d+", field(root, "*/congress") or "") or re.match(r"\d+ ", heading)
    title = root.find("*/official-title")
    return BillText(
        int(congress[0]) if congress else _congress_in_words(field(root, "*/congress")),
        field(root, "*/legis-num"),
        version[1].lower() if version else None,
        max(days, default=None),
        None if title is None else _words(title),
        " ".join(map(_words, bodies)).strip(),
    )


def _congress_in_words(text: str | None) -> int | None:
    """An enrolled bill spells it out: One Hundred Thirteenth Congress."""
    units = ["fir", "sec", "thi", "fou", "fif", "six", "sev", "eig", "nin"]
    ordinals = [*units, "ten", "ele", "twel", *(f"{unit}\\w*teenth" for unit in units[2:]), "twent"]
    ordinals += [f"twenty-{unit}" for unit in units]
    matching = (
        number
        for number, ordinal in enumerate(ordinals, 101)
        if re.match(f"(?i)one hundred (and )?{ordinal}", text or "")
    )
    return max(matching, default=None)


def _words(body: etree._Element) -> str:
    """The text, with a space at the edge of each block. This takes `body` apart."""
    for element in _LEFT_OUT(body):
        element.clear(keep_tail=True)
    for entity in body.iter(etree.Entity):  # the DTD that defines it is not loaded
        known = html.unescape(entity.text)
        entity.tail = (" " if known == entity.text else known) + (entity.tail or "")
    for quote in body.iter("quote"):
        quote.text, quote.tail = f'"{quote.text or ""}', f'"{quote.tail or ""}'
    etree.strip_tags(body, etree.Entity, *_INLINE.split())
    return " ".join(" ".join(body.itertext()).split())


def _from_uslm(source: Source) -> BillText:
    root = parse_xml(source, records=False)
    for element in root.iter(f"{{{_USLM}}}*"):
        element.tag = etree.QName(element).localname
    bodies = root.xpath("preamble | main | amendMain")
    if not bodies:
        raise source.refusal("is a bill with no body. Get a fresh copy, or the HTML form.")
    # One citation is written as 116 HR 1037 EH.
    citations = (re.sub(r"[\s.]", "", text.lower()) for text in root.xpath("*/citableAs/text()"))
    matches = (re.fullmatch(r"(\d+)([a-z]+\d+)([a-z][a-z\d]*)", text) for text in citations)
    cited = next(filter(None, matches), None)
    days = []
    for element in root.xpath("(preface | amendPreface | attestation)//action/date"):
        if stamp := element.get("date"):
            days.append(parse_date(stamp))
        elif written := re.search(_DAY, " ".join("".join(element.itertext()).split())):
            days.append(parse_date(f"{written[1]}, {written[2]}"))
    title = root.find("main/longTitle/officialTitle")
    return BillText(
        int(cited[1]) if cited else None,
        cited[2] if cited else None,
        cited[3] if cited else None,
        max(days, default=None),
        None if title is None else _uslm_words(title),
        " ".join(map(_uslm_words, bodies)).strip(),
    )


def _uslm_words(body: etree._Element) -> str:
    """As `_words`. Quotation marks are made plain, as the other forms have them."""
    for element in _USLM_LEFT_OUT(body):
        element.clear(keep_tail=True)
    etree.strip_tags(body, *_USLM_INLINE.split())
    return re.sub("[“”]", '"', " ".join(" ".join(body.itertext()).split()))


def _from_page(source: Source) -> BillText:
    page = source.text()
    if root_tag(source):
        if "</pre>" not in page.lower():
            raise source.refusal("is cut short: it has no closing </pre>. Get a fresh copy.")
        page = html.unescape(re.sub(r"(?i)</?(?:html|body|pre|a|title|head)\b[^<>]*>", "", page))
    page = page.replace("\0", "").replace("\xa0", " ").replace("\t", " ")
    before, *struck = page.split("<DELETED>")
    page = before + "".join(piece.rpartition("</DELETED>")[2] for piece in struck)
    banner, measure = _BANNER.search(page), _MEASURE.search(page, 0, 2000)
    if not banner or not measure:
        raise DamageError("its heading names no bill")
    start = _START.search(page) or _HEADING.search(page)
    if not start:
        raise source.refusal("is a bill with no body. Get a fresh copy, or the XML form.")
    end = _END.search(page, start.end())
    front, back = page[: start.start()], page[end.start() :] if end else ""
    stamps = re.findall(rf"(?m)^ +{_DAY}\.? *$", front)
    stamps += re.findall(rf"Passed the (?:House of Representatives|Senate)\s+{_DAY}", back)
    body = page[start.end() : end.start() if end else None]
    body = re.sub(r"(?<=\w-) *\n *", "", body).replace("``", '"').replace("''", '"')
    return BillText(
        int(banner[1]),
        measure[1],
        measure[2].lower(),
        max((parse_date(f"{day}, {year}") for day, year in stamps), default=None),
        None,
        " ".join(body.split()),
    )
