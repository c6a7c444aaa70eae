"""arXiv ids, DOIs and web addresses, each in one spelling."""

import re
from urllib.parse import quote, unquote

ARXIV = re.compile(
    r"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf)/|(?:oai:)?arxiv(?:\.org)?: ?"
    r"|(?:https?://(?:dx\.)?doi\.org/)?10\.48550/arxiv\.)?"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?/?",
    re.IGNORECASE,
)
DOI = re.compile(
    r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:? ?)?(10\.\d{4,9}/\S+)", re.IGNORECASE
)
ARXIV_DOI_PREFIX = "10.48550/"
WEB_ADDRESS = re.compile(r"https?://[^\s/<>\"\x00-\x1f][^\s\"\x00-\x1f\ud800-\udfff]*", re.I)
DATABASE_ID = re.compile(r"(https://openalex\.org/W|2-s2\.0-|WOS:)\w+")


def arxiv_id(*texts: str) -> str:
    """The first of these that is an arXiv id, address or DOI, as an id without its version."""
    for text in texts:
        if text and (match := ARXIV.fullmatch(text.strip())):
            return re.sub(r"\.[A-Za-z]+/", "/", match[1]).lower() if "/" in match[1] else match[1]
    return ""


def doi(*texts: str) -> str:
    """The first of these that is a DOI. Those that arXiv mints count as arXiv ids instead."""
    for text in texts:
        if "10." in text and (match := DOI.match(text.strip())) and match[1].isprintable():
            found = unquote(match[1]).lower().rstrip(".,;")
            if not found.startswith(ARXIV_DOI_PREFIX):
                return found
    return ""


def doi_address(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")


def web_address(text: str) -> str:
    """The first address in the text, provided that it is http or https."""
    match = WEB_ADDRESS.match(text.strip())
    return match[0].rstrip(";") if match else ""


def is_global(paper_id: str) -> bool:
    """Whether an id means the same paper in any file, unlike a row number or a citation key."""
    return bool(arxiv_id(paper_id) or doi(paper_id) or DATABASE_ID.fullmatch(paper_id))
