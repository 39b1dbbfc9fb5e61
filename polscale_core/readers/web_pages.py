"""Saved web pages."""

import re
from copy import deepcopy
from typing import Any

from polscale_core.errors import PolScaleError
from polscale_core.readers.contents import Document
from polscale_core.readers.decoding import decode
from polscale_core.readers.failures import parsing
from polscale_core.readers.markup import paragraphs_in
from polscale_core.readers.news_archives import is_export
from polscale_core.readers.quality import loss, prose_in
from polscale_core.text.normal import name_key, tidy

_FRAME = "nav", "aside", "footer", "figure", "noscript", "template", "dialog", "select", "svg"
_FURNITURE = re.compile(r"(?i)comment(?!ar|at)|cookie|newsletter|sidebar|footer|modal|paywall")
# These could also name a policy, so they mark furniture only where there is no section of running text.
_DOUBTFUL = re.compile(r"(?i)shar[ei]|social|related|teaser|promo|advert|consent|author|byline|caption|meta")
_DATES = {"extensive_search": False, "original_date": True}


def read_html(data: bytes) -> Document:
    import lxml.html
    import trafilatura

    with parsing("a web page"):
        text = re.sub(r"\A\s*<\?xml.*?>", "", decode(data))
        tree = lxml.html.document_fromstring(text)
        everything = paragraphs_in(deepcopy(tree))
        if is_export(whole := "\n\n".join(everything)):
            return Document(whole)
        page: Any = trafilatura.bare_extraction(
            text, include_comments=False, with_metadata=True, date_extraction_params=_DATES
        )
    if page is None or not page.text:
        raise PolScaleError("No article was found in the page. Copy its text and paste it.")
    # trafilatura judges by names, so it takes a section called "social-security" for buttons to share with.
    headings = {tidy(heading.text_content()) for heading in tree.iter("h2", "h3", "h4", "summary")}
    kept, main, extracted = page.text.splitlines(), _main_paragraphs(tree), name_key(page.text)
    missing = [paragraph for paragraph in main if name_key(paragraph) not in extracted]
    if prose_in(missing) > (0 if headings & set(missing) else prose_in(kept) / 5):
        kept = max(kept, main, key=prose_in)
    metadata = {name: value for name, value in (("title", page.title), ("date", page.date)) if value}
    return Document("\n\n".join(kept), "", metadata, loss(prose_in(kept), prose_in(everything)))


def _main_paragraphs(tree: Any) -> list[str]:
    """All that the page's main part says, without its furniture and its lists of links."""
    mains, articles = tree.xpath("//main | //*[@role='main']"), tree.xpath("//article[h1 or */h1]")
    main = (articles if len(articles) == 1 else mains or [tree])[0]
    for element in main.xpath(".//*[self::div or self::section or self::p or self::li][not(.//h1)]"):
        names, words = f"{element.get('class', '')} {element.get('id', '')}", tidy(element.text_content())
        linked = len(tidy(" ".join(element.xpath(".//a[@href]//text() | .//button//text()"))))
        is_section = prose_in([words]) and linked < len(words) / 5
        is_menu = linked > 0.7 * len(words) and element.find(".//p") is None
        if is_menu or _FURNITURE.search(names) or (_DOUBTFUL.search(names) and not is_section):
            element.clear(keep_tail=True)
    return paragraphs_in(main, _FRAME)
