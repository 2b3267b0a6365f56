"""Small feeds."""

from html import escape


def story(subject):
    return f"The {subject} was closed on Friday, and people had to wait for hours."


def item(subject, *, link="", summary="", whole=False, extra=""):
    content = f"<content:encoded>{escape(f'<p>{story(subject)}</p>')}</content:encoded>" * whole
    return (
        f"<item><title>News of the {subject}</title><link>{escape(link)}</link>"
        f"<description>{escape(summary)}</description>{content}{extra}</item>"
    )


def teaser(server, subject, **options):
    link = server.page(f"/{subject}", f"<h1>A headline</h1><p>{story(subject)}</p>")
    return item(subject, link=link, summary="People had to wait.", **options)


def rss(*items, extra=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:media="http://search.yahoo.com/mrss/">\n'
        f"<channel><title>Town News</title>{extra}\n{''.join(items)}\n</channel></rss>\n"
    )
