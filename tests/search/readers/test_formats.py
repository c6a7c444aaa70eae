"""One invented paper, as each source writes it."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pytest

from tests.fixtures.arxiv import oai_reply

TITLE = "Sorting, “fast” & slow"
ABSTRACT = "We sort; 50% of $k$-lists are short."
AUTHORS = ("Zoë Müller", "Jan van der Berg")
XML_TITLE = TITLE.replace("&", "&amp;")


def oai(metadata):
    header = "<header><identifier>oai:arXiv.org:2101.00001</identifier></header>"
    return oai_reply(f"<record>{header}<metadata>{metadata}</metadata></record>")


FILES = {
    "json lines": json.dumps(
        {"title": TITLE, "authors": AUTHORS, "abstract": ABSTRACT, "date": "2021-01-15"},
        ensure_ascii=False,
    ),
    "kaggle": json.dumps(
        {
            "id": "2101.00001",
            "title": TITLE.replace(" slow", "\n  slow"),
            "authors": 'Zo\\"e M\\"uller (1) and Jan van der Berg ((1) Bonn, Germany)',
            "abstract": f"  {ABSTRACT}\n",
            "versions": [{"created": "Fri, 15 Jan 2021 19:18:42 GMT"}],
            "update_date": "2023-01-01",
        }
    ),
    "openalex json": json.dumps(
        {
            "meta": {},
            "results": [
                {
                    "display_name": TITLE,
                    "publication_date": "2021-01-15",
                    "authorships": [{"author": {"display_name": name}} for name in AUTHORS],
                    "abstract_inverted_index": {w: [n] for n, w in enumerate(ABSTRACT.split())},
                }
            ],
        }
    ),
    "article": f"""<article><id>7</id><title>{XML_TITLE}
        </title><author>Zoë Müller</author><author>Jan van der Berg</author>
        <abstract>{ABSTRACT}</abstract><date>2021-01-15</date></article>""",
    "article with one author element": f"""<!DOCTYPE articles SYSTEM "articles.dtd"><articles>
        <article><title>{XML_TITLE}</title><author>Zoë Müller, Jan van der Berg</author>
        <abstract>{ABSTRACT}</abstract><date>15 January 2021</date></article></articles>""",
    "arXiv": oai(
        f"""<arXiv xmlns="a"><created>2021-01-15</created><title>{XML_TITLE}</title><authors>
        <author><keyname>Müller</keyname><forenames>Zoë</forenames></author>
        <author><keyname>van der Berg</keyname><forenames>Jan</forenames>
        <affiliation>Delft</affiliation></author></authors><abstract>{ABSTRACT}</abstract></arXiv>"""
    ),
    "arXivRaw": oai(
        f"""<arXivRaw xmlns="a"><version><date>Fri, 15 Jan 2021 19:18:42 GMT</date></version>
        <version><date>Mon, 2 Jan 2023 10:00:00 GMT</date></version><title>{XML_TITLE}</title>
        <authors>Zo\\"e M\\"uller (Bonn, DE) and Jan van der Berg</authors>
        <abstract>{ABSTRACT}</abstract></arXivRaw>"""
    ),
    "oai_dc": oai(
        f"""<dc xmlns="b"><title>{XML_TITLE}</title><creator>Müller, Zoë</creator>
        <creator>van der Berg, Jan</creator><description>{ABSTRACT}</description>
        <description>9 pages</description><date>2021-01-15</date><date>2023-01-02</date></dc>"""
    ),
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title><entry>
        <id>http://arxiv.org/abs/2101.00001v2</id><title>{XML_TITLE}</title>
        <summary>{ABSTRACT}</summary><published>2021-01-15T19:18:42Z</published>
        <author><name>Zoë Müller</name></author><author><name>Jan van der Berg</name></author>
        </entry></feed>""",
    "bibtex": r"""% Exported today
@string{how = "\& slow"}
@Conference Paper{key,
  TITLE = {{S}orting, {\textquotedblleft}fast” } # how,
  author = {M{\"u}ller, Zo\"{e} and
            van der Berg, Jan and others},
  abstract = "We \emph{sort}; 50\% of $k$-lists are short.",
  date = {2021-01-15},
}""",
    "ris": f"""Provider: Somebody

TY  - JOUR
T1  - {TITLE}
AU  - Müller, Zoë
AU  - van der Berg, Jan
AB  - {ABSTRACT.replace(" of", chr(10) + "of")}
PY  - 2021
DA  - 2021/01/15/
ER  -
""",
    "web of science text": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, Z
AF Müller, Zoë
   van der Berg, Jan
TI {TITLE}
AB {ABSTRACT}
PD JAN 15
PY 2021
ER

EF""",
    "web of science": "PT\tAU\tAF\tTI\tID\tAB\tC1\tPD\tPY\tUT\n"
    f"J\tMuller, Z\tMüller, Zoë; van der Berg, Jan\t{TITLE}\tKEYWORD\t{ABSTRACT}"
    '\t"open\t\t2021\tWOS:1\t\n',
    "scopus": "Authors,Author full names,Title,Year,Source title,Abstract\n"
    f'"Müller Z.","Müller, Zoë (123); van der Berg, Jan (456)","{TITLE}",2021,Other,"{ABSTRACT}"\n',
    "ieee": "Document Title,Authors,Publication Title,Publication Year,Abstract\n"
    f'"{TITLE}",Zoë Müller; Jan van der Berg,Other,2021,"{ABSTRACT}"\n',
    "zotero": "Key,Publication Year,Author,Title,Abstract Note,Date,Date Added\n"
    f'K1,2021,"Müller, Zoë; van der Berg, Jan","{TITLE}","{ABSTRACT}",2021-01-15,2025-01-01\n',
    "openalex": "id,display_name,publication_date,authorships.author.display_name,abstract\n"
    f'https://openalex.org/W1,"{TITLE}",2021-01-15,Zoë Müller|Jan van der Berg,"{ABSTRACT}"\n',
    "a person's": "My reading list;;;\n\n TITLE ;Author(s);Summary;Date\n;;;\n"
    f'{TITLE};Zoë Müller and Jan van der Berg;"{ABSTRACT}";15.01.2021\n\n',
}
YEAR_ONLY = {"web of science", "scopus", "ieee"}


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


SAVINGS = {
    "utf-8": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.replace("UTF-8", "windows-1252").encode("cp1252"),
    "bare returns": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode(), preset=0),
    "zip": lambda text: zipped(readme="Here are the papers.", papers=gzip.compress(text.encode())),
}


@pytest.mark.parametrize("source", FILES)
def test_every_format_gives_the_same_paper_however_it_is_saved(read, source):
    date = "2021" if source in YEAR_ONLY else "2021-01-15"
    for saving, save in SAVINGS.items():
        papers = [(p.title, p.authors, p.abstract, p.date) for p in read(save(FILES[source]))]
        assert papers == [(TITLE, AUTHORS, ABSTRACT, date)], saving


def test_a_workbook_is_read_from_the_sheet_that_has_the_papers(read):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Papers")
    for row in (
        ["Reading list"],
        [],
        [None, "ID", "Article Title", "Authors", "Date"],
        [None, 12.0, TITLE, "; ".join(AUTHORS), datetime.date(2021, 1, 15)],
    ):
        sheet.append(row)
    book.save(data)

    for content in (data.getvalue(), zipped(book=data.getvalue())):
        [paper] = read(content)
        assert (paper.id, paper.authors, paper.date) == ("12", AUTHORS, "2021-01-15")


def test_web_of_science_keywords_are_not_taken_for_an_id(read):
    assert read(FILES["web of science"])[0].id == "WOS:1"


def test_bibtex_as_databases_bend_it(read):
    papers = read(r"""Scopus
EXPORT DATE: 1 May 2024

@ARTICLE{de Souza2020,
funding_text 1={x}, title={One}, title={One},
abstract={Write to a@b.test or @team (soon).
{\textless}i{\textgreater}E{\textless}/i{\textgreater} 2\texttimes{} 5\textbackslash\%},
keywords={a},}@INPROCEEDINGS{123,
  title={Two}, month={3}, year={2020}}
@article{ WOS:1,
Title = {{Three}}, Year = {{2020}}, Month = {{JAN 15}}, DOI = {{10.5555/a\_b}},
}
@comment{jabref-meta: databaseType:bibtex;}
@misc{, title = "Four", journal = {arXiv preprint arXiv:2101.00001}}
""")
    assert [(paper.id, paper.title, paper.date) for paper in papers] == [
        ("de Souza2020", "One", ""),
        ("123", "Two", "2020-03"),
        ("WOS:1", "Three", "2020-01-15"),
        ("", "Four", ""),
    ]
    assert papers[0].abstract == "Write to a@b.test or @team (soon). E 2× 5%"
    assert (papers[2].doi, papers[3].arxiv) == ("10.5555/a_b", "2101.00001")


def test_ris_pasted_from_a_word_processor_loses_nothing(read):
    [paper] = read("TY  - JOUR\nTI\u00a0\u00a0- One\nAB  – Text\nER  -\n")
    assert (paper.title, paper.abstract) == ("One", "Text")


def test_a_row_of_totals_is_not_a_paper(read):
    assert [paper.title for paper in read("title,cited\nOne,3\nTotal,3\n")] == ["One"]


def test_articles_need_no_root_element(read):
    assert len(read(FILES["article"] * 3)) == 3


def test_an_abstract_that_quotes_another_format_does_not_mislead(read):
    [paper] = read('title,abstract\nOn BibTeX,"It looks like\n@article{a,\nTY  - JOUR"\n')
    assert paper.title == "On BibTeX"


@pytest.mark.parametrize(
    "title", ["主题模型与检索", "Тематические модели", "نموذج‌ها", "RamÃ­rez ±§¶×÷", "At −2.25"]
)
def test_other_scripts_are_kept(read, title):
    assert read(f"title\n{title}\n")[0].title == title


def test_a_legacy_encoding_can_be_named(read):
    assert read("title\nМодели\n".encode("cp1251"), encoding="cp1251")[0].title == "Модели"


def test_a_character_split_by_the_head_of_a_long_file_does_not_mislead(read):
    for padding in ("", "x", "xx"):
        papers = read(f"title\n{padding}" + ("検索" * 50_000 + "\n") * 8)
        assert papers[-1].title == "検索" * 50_000


def test_unknown_columns_are_listed_and_can_be_mapped(read):
    for content in ("Naam,Tekst\nA,B\n", '{"Naam": "A", "Tekst": "B"}\n'):
        with pytest.raises(Exception, match=r"'Naam', 'Tekst'.*--column"):
            read(content)
        [paper] = read(content, columns={"title": "naam", "abstract": "Tekst"})
        assert (paper.title, paper.abstract) == ("A", "B")


def test_markup_goes_but_mathematics_stays(read):
    record = {"title": "CO<inf>2</inf> &amp;amp; <i>E. coli</i>", "abstract": "If a<b>c\u0000 & d"}
    [paper] = read(json.dumps(record))
    assert (paper.title, paper.abstract) == ("CO2 & E. coli", "If a<b>c & d")


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "data:text/html,x", "file:///a", "//a.test"]
)
def test_only_web_links_are_kept(read, url):
    assert read(json.dumps({"title": "A", "url": url}))[0].url == ""


@pytest.mark.parametrize("padding", [0, *range(2**16 - 105, 2**16 - 15, 6)])
def test_xml_that_escapes_nothing(read, padding):
    text = (
        f"<article>{' ' * padding}<title>R & D for n<5, $a<b$ &amp; caf&eacute;\x0c</title>"
        "<url><![CDATA[http://a.example/?b=1&c=2]]></url><abstract>a[b[0]]>1</abstract></article>"
    )
    [paper] = read(text)
    assert (paper.title, paper.abstract) == ("R & D for n<5, $a<b$ & café", "a[b[0]]>1")
    assert paper.url == "http://a.example/?b=1&c=2"


@pytest.mark.parametrize(("encoding", "title"), [("ISO-8859-2", "Łódź"), ("Shift_JIS", "情報検索")])
def test_xml_is_read_in_the_encoding_that_it_names(read, encoding, title):
    text = f'<?xml version="1.0" encoding="{encoding}"?><article><title>{title}</title></article>'
    assert read(text.encode(encoding))[0].title == read(text)[0].title == title


def test_dblp_has_more_than_articles(read):
    papers = read(
        '<dblp><inproceedings key="conf/a"><author>Wei Wang 0001</author><title>A</title>'
        "<ee>https://doi.org/10.1000/a</ee><url>db/a.html</url></inproceedings>"
        '<article key="journals/b"><title>B</title></article></dblp>'
    )
    assert [paper.id for paper in papers] == ["conf/a", "journals/b"]
    assert (papers[0].authors, papers[0].doi) == (("Wei Wang",), "10.1000/a")


def test_pubmed(read):
    first, second = read(
        "PMID- 11\nSTAT- MEDLINE\nDP  - 2006 Aug 7\nTI  - Sorting\n      AB - fast.\n"
        "FAU - Lee, Ann B\nAU  - Lee AB\nAID - x1 [pii]\nAID - 10.1000/a [doi]\n\n"
        "PMID- 12\nTI  - Hashing\nAU\u00a0 – Chen B"
    )
    assert (first.id, first.title, first.date) == ("11", "Sorting AB - fast.", "2006-08-07")
    assert (first.authors, first.doi, second.authors) == (("Ann B Lee",), "10.1000/a", ("B Chen",))


@pytest.mark.parametrize(
    "text",
    [
        "TY  - JOUR\nTI  - A\nER  - \nTI  - B\nER\nID  - 3\nTY  - JOUR\nTI  - C\nER  -",
        "TY  - JOUR\nTI  - A\nER  - TY  - JOUR\nTI  - B\nTY  - JOUR\nTI  - C\nER  -\nER  -\n",
        '{"title": "A"},\n{"title": "B"},\n{"title": "C"}',
        '{"title": "A"}\n{"title": "B"}\n{"title": "C"}\n{"title": "Mistyped",}',
        '{\n  "title": "A"\n}\n{\n  "title": "B"\n}\n{\n  "Title": "C", "data": [{"x": 1}]\n}\n',
        "| Title | Year |\n|---|:---:|\n| A | 2020 |\n| B | |\n| C | |\n",
        'title\tabstract\nA\t"Unclosed\nB\tplain\nC\tA disk of 5"\n',
        'title\tabstract\nA\t"Unclosed\nB\tThe "best" one\nC\t"Two\nlines"\n',
    ],
)
def test_no_record_is_lost_from_an_untidy_file(read, text):
    assert [paper.title for paper in read(text)] == ["A", "B", "C"]


@pytest.mark.parametrize(
    "text",
    [
        'title,authors\nT,"Ann Lee\nBo Chen"',
        'title,authors\nT,"Lee, Ann\nChen, Bo"',
        'title,authors\nT,"Ann Lee, Bo\n  Chen"',
        'title,authors\nT,"Ann Lee, Bo Chen, ..."',
        "title,authors\nT,Ann Lee · Bo Chen…",
        "title,Author 1,Author 2,Author 3\nT,Ann Lee,Bo Chen,",
        '{"title": "T", "authors": ["Lee, Ann and Chen, Bo"]}',
    ],
)
def test_authors_as_people_list_them(read, text):
    assert read(text)[0].authors == ("Ann Lee", "Bo Chen")


def test_text_is_the_abstract_only_where_there_is_no_other(read):
    papers = read('{"title": "A", "text": "Short"}\n{"title": "B", "abstract": "", "text": "All"}')
    assert [paper.abstract for paper in papers] == ["Short", ""]


def test_western_text_is_not_taken_for_another_code_page(read):
    title = "¿Qué pasó? Søren’s “créée” at 5 cm³g, £20, Þórður and Väätäjä"
    text = f"title\tabstract\n{title}\t{'We sort lists. ' * 30}"
    assert read(text.encode("cp1252"))[0].title == title
