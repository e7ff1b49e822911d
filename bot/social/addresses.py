"""Servers' addresses, in the one form under which they are stored and their tokens are found."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"https": 443, "http": 80}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:]+")


def origin(typed: str) -> str:
    """`https://host[:port]` of a host name or of any page's address. Raises ValueError."""
    text = typed.strip().removeprefix("<").removesuffix(">").partition("|")[0]  # Slack's links
    url = urlsplit(text if "://" in text else f"https://{text}")
    host = (url.hostname or "").rstrip(".").encode("idna").decode()
    if url.scheme not in _DEFAULT_PORTS or "@" in url.netloc or not _HOST.fullmatch(host):
        raise ValueError("not a server's address")
    port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def parse_tokens(text: str) -> dict[str, str]:
    """`{origin: token}` from `server=token` pairs. A ValueError never quotes a token."""
    tokens = {}
    for pair in re.findall(r"[^\s,;]+", re.sub(r"\s+=\s*", "=", text)):
        server, _, token = pair.partition("=")
        try:
            url = origin(server)
        except ValueError:
            url = None
        if not (url and re.fullmatch(r"(?!=)[!-~]+", token)):
            raise ValueError("write each token after its server, as in mastodon.example=TOKEN")
        if not _is_encrypted_or_local(url):
            raise ValueError(f"a token would travel to {url} unencrypted; use https")
        tokens[url] = token
    return tokens


def _is_encrypted_or_local(url: str) -> bool:
    parts = urlsplit(url)
    if parts.scheme == "https" or parts.hostname == "localhost":
        return True
    try:
        return ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
