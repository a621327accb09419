"""Normalization of versions and product names, and attribution of products to projects."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.facts.keys import get_project_key
from asfmail.facts.mail import MailFact
from asfmail.tables.roster import get_roster_projects
from asfmail.utils.list_addresses import APACHE_SUFFIX, SHARED_HOSTS, split_list_address
from asfmail.utils.patterns import pattern

# "2.1.0" and "b1" of 2.1.0b1
_VERSION_PARTS = pattern(r"(?s)(\d++(?:\.\d++)*+)(.*+)")
# "beta" and "1" of " Beta 1"
_STAGE_TOKEN = pattern(r"[a-z]++|\d++")
_STAGES = {"a": "alpha", "b": "beta", "m": "milestone"}
_RELEASE_NAMES = {
    "apr": "portableruntime",
    "commons-httpclient": "httpclient",
    "hc": "httpcomponents",
    "httpd": "httpserver",
    "perl": "modperl",
    "trafficserver": "ats",
    "whimsical": "whimsy",
}
"""The release names of the projects whose mail domain differs from that name."""
_SUB_PROJECTS = {
    "ant": "ivy easyant compressantlib",
    "db": "derby jdo torque ddlutils",
    "directory": "apacheds ds ldapapi fortress kerby mavibot",
    "hc": "httpclient httpcore httpasyncclient",
    "httpd": "libapreq modfcgid modftp",
    "jackrabbit": "oak filevault",
    "logging": "log4j log4net log4cxx log4php chainsaw",
    "lucene": "pylucene",
    "maven": "doxia surefire wagon",
    "mina": "sshd ftpserver vysper",
    "myfaces": "tobago trinidad tomahawk",
    "portals": "jetspeed pluto",
    "santuario": "xmlsecurity",
    "ws": "axiom neethi woden wss4j xmlschema",
    "xmlgraphics": "batik fop",
}
"""Products whose name lacks their project's name, for archives without a vote on them."""
_UMBRELLA_HOST = f"jakarta{APACHE_SUFFIX}"
_NON_PRODUCT_PREFIXES = ("dev", "user", "users")
"""List name prefixes that are not products, as in `user-zh`."""
# "Ant" and "Unit" of AntUnit   |   "HTTP" and "Client" of HTTPClient   |   "Log", "4" and "j"
_WORD = pattern(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?+[\p{Ll}\p{Lo}]++|\d++|[+#]++")
# Jakarta Tide   |   The Tide project
_FILLER = pattern(r"(?i)\A(?:the\ |apache\ |jakarta[ -])++|\ project\Z")


def normalize_version(version: str) -> str:
    """Return one value for `1.2` and `1.2.0`, and one for `2.0 Beta 1` and `2.0.0b1`."""
    match = _VERSION_PARTS.match(version.lower())
    if not match:
        return version
    numbers = [number.lstrip("0") for number in match[1].split(".")]
    stage = [_STAGES.get(token, token.lstrip("0")) for token in _STAGE_TOKEN.findall(match[2])]
    return " ".join([".".join(numbers).rstrip("."), *stage])


class Product(NamedTuple):
    """The normalized identity of a product, equal for all spellings of its name."""

    project: str | None
    """Its project's mail domain. `None` if it belongs to none of the archive's projects."""
    part: str
    """The letters of its name, without the project's name. Empty for the main product."""


def normalize_product_name(name: str | None) -> str:
    """Return `tidegauge` for both `Tide Gauge` and `tide-gauge`."""
    return "".join(_split_product_name(name))


class ProductResolver:
    """Resolves product names, using the archive's lists, issue keys and roster."""

    def __init__(self, context: BuildContext) -> None:
        self.roster = get_roster_projects(context.settings)
        self._names: dict[str, set[str]] = {}
        self._parts: defaultdict[str, set[str]] = defaultdict(set)
        seen = context.count_groups(MailFact, MailFact.list_address, MailFact.key)
        trackers = {(name, key and get_project_key(key)) for _, name, key in seen if name}
        for address, tracker in trackers:
            for project, part in get_list_products([address]):
                self._add_project(project)
                self._parts[project].update(filter(None, (part, normalize_product_name(tracker))))

    @property
    def has_projects(self) -> bool:
        """False for an archive such as `announce@apache.org`, where no release is foreign."""
        return bool(self._names)

    def register_product(self, name: str | None, lists: Sequence[str]) -> None:
        """Attribute the product `name` to the project of `lists`, on which its vote ran."""
        if not normalize_product_name(name) or self.resolve_product(name, lists).project:
            return
        products = get_list_products(lists) if lists else [(_split_product_name(name)[0], "")]
        for project, _ in products:
            self._add_project(project)
            self._parts[project].add(normalize_product_name(name))

    def resolve_product(self, name: str | None, lists: Sequence[str]) -> Product:
        """Return the product that `name`, which may be `None`, denotes in a mail to `lists`."""
        owners, words = get_list_products(lists), _split_product_name(name)
        if not words:
            only = next(iter(self._names)) if len(self._names) == 1 and not lists else None
            return Product(*owners[0]) if owners else Product(only, "")
        letters, prefixes = "".join(words), list(accumulate(words))
        for project, _ in owners:
            self._add_project(project)
        for projects in ([project for project, _ in owners], sorted(self._names)):
            for prefix in reversed(prefixes):
                if owner := next((key for key in projects if prefix in self._names[key]), None):
                    return Product(owner, letters.removeprefix(prefix))
            for project in projects:
                if not self._parts[project].isdisjoint(prefixes):
                    return Product(project, letters)
        return Product(None, letters)

    def is_known(self, product: Product) -> bool:
        """Return whether more than the first word of its name links `product` to its project."""
        return not product.part or product.part in self._parts[product.project or ""]

    def _add_project(self, project: str) -> None:
        if project not in self._names:
            listed = self.roster[project].name if project in self.roster else None
            names = project, _RELEASE_NAMES.get(project), listed
            self._names[project] = {normalize_product_name(name) for name in names if name}
            self._parts[project].update(_SUB_PROJECTS.get(project, "").split())


def _split_product_name(name: str | None) -> list[str]:
    return [word.casefold() for word in _WORD.findall(_FILLER.sub("", name or ""))]


def get_list_products(lists: Iterable[str]) -> list[tuple[str, str]]:
    """Return each list's project and product: `tide` and `gauge` for `gauge-dev@tide`.

    Lists that all projects share, such as `announce@apache.org` and the Incubator's, have none.
    """
    products = []
    for prefix, host in map(split_list_address, lists):
        prefix = "" if prefix in _NON_PRODUCT_PREFIXES else prefix
        if not host or host in SHARED_HOSTS:
            continue
        if prefix and (host == _UMBRELLA_HOST or not host.endswith(APACHE_SUFFIX)):
            products.append((prefix, ""))
        else:
            project = host.removeprefix("lists.").partition(".")[0]
            products.append((project, normalize_product_name(prefix)))
    return products
