"""Check each link inside the built manual: ``python tests/links.py docs/_build``."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit


def broken_links(folder):
    pages = {page: page.read_text("utf-8") for page in folder.resolve().rglob("*.html")}
    assert pages, f"{folder} holds no page"
    anchors = {page: {"", *re.findall(r'id="([^"]+)"', text)} for page, text in pages.items()}
    for page, text in pages.items():
        for link in map(urlsplit, set(re.findall(r'href="([^"]+)"', text))):
            target = (page.parent / link.path).resolve() if link.path else page
            lacks_anchor = target in anchors and unquote(link.fragment) not in anchors[target]
            if not link.scheme and (lacks_anchor or not target.exists()):
                yield f"{page}: {link.geturl()}"


if __name__ == "__main__":
    sys.exit("\n".join(broken_links(Path(sys.argv[1]))) or 0)
