"""Saved web pages."""

import re
import warnings
from copy import deepcopy
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import Document, parsing
from polscale_core.readers.decoding import decode
from polscale_core.readers.losses import prose, size
from polscale_core.readers.markup import paragraphs_in
from polscale_core.readers.news_archives import archive_of
from polscale_core.text.normal import name_key, tidy

_FRAME = "nav", "aside", "footer", "figure", "noscript", "template", "dialog", "select", "svg"
_COMMENTS = re.compile(r"(?i)comment(?!ar|at)")
# These can also name a policy. Running text is kept under the first kind of name, and under the second if headed.
_DOUBTFUL = re.compile(r"(?i)shar[ei]|social|related")
_SUSPECT = re.compile(
    r"(?i)cookie|newsletter|sidebar|footer|modal|teaser|promo|advert|consent|author|byline|caption"
)
_HEADINGS = ".//*[self::h2 or self::h3 or self::h4 or self::h5 or self::summary]"
_LINKED_HEADINGS = f"{_HEADINGS}[(.//a | parent::a)/@href[not(contains(., '#'))]]"
_MAIN = "//main | //*[@role='main'][not(ancestor::main or .//main)]"
_SECTIONS = "(.//div | .//section | .//article | .//p | .//li)[not(.//h1)]"
_DATES = {"extensive_search": False, "original_date": True}


def read_html(data: bytes) -> Document:
    import lxml.html

    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that are never made.
        import trafilatura

    with parsing("a web page"):
        text = re.sub(r"\A\s*<\?xml.*?>", "", decode(data))
        tree = lxml.html.document_fromstring(text)
        if archive_of(whole := "\n\n".join(paragraphs_in(deepcopy(tree)))):
            return Document(whole)
        page: Any = trafilatura.bare_extraction(
            text, include_comments=False, with_metadata=True, date_extraction_params=_DATES
        )
    if page is None or not page.text:
        raise PolScaleError("No article was found in the page. Copy its text and paste it.")
    # trafilatura judges by names, so it takes a section called "social-security" for buttons to share with.
    mains = tree.xpath(_MAIN) or tree.xpath("//article[.//h1]")
    headings = {tidy(heading.text_content()) for heading in tree.xpath(_HEADINGS)}
    kept, extracted = page.text.splitlines(), name_key(page.text)
    body = [paragraph for main in mains or [tree] for paragraph in _without_furniture(main)]
    missing = [paragraph for paragraph in body if name_key(paragraph) not in extracted]
    if size(prose(missing)) > (0 if mains or headings & set(missing) else size(prose(kept)) / 5):
        kept = max(kept, body, key=lambda paragraphs: size(prose(paragraphs)))
    facts = {"title": page.title, "date": page.date, "outlet": page.sitename}
    return Document("\n\n".join(kept), metadata={name: fact for name, fact in facts.items() if fact})


def _without_furniture(main: Any) -> list[str]:
    for element in filter(_is_furniture, main.xpath(_SECTIONS)):
        element.clear(keep_tail=True)
    return paragraphs_in(main, _FRAME)


def _is_furniture(element: Any) -> bool:
    names, words = f"{element.get('class', '')} {element.get('id', '')}", tidy(element.text_content())
    linked = len(tidy(" ".join(element.xpath(".//a[@href]//text() | .//button//text()"))))
    is_menu = linked > 0.7 * len(words) and element.find(".//p") is None
    is_teaser = len(words) < 500 and element.xpath(_LINKED_HEADINGS)
    if is_menu or is_teaser or _COMMENTS.search(names):
        return True
    is_text = prose([words]) and linked < len(words) / 5 and element.find(".//input") is None
    if _SUSPECT.search(names):
        return not (is_text and element.xpath(_HEADINGS))
    return bool(_DOUBTFUL.search(names)) and not is_text
