"""What participants get: pages, terms and downloads. None of it may hold the reference data."""

import posixpath
from collections.abc import Sequence

from pydantic import ValidationError

from bakeoff.children import on_disk
from bakeoff.children.competitions import archives, copies, pages
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain.setup.bundles.codabench import pictures
from bakeoff.domain.setup.bundles.codabench.schema import Competition, Phase
from bakeoff.domain.setup.bundles.codabench.work import Work, in_child, new_slug, quoted, short
from bakeoff.domain.setup.bundles.spec import AttachmentSpec, CorpusSpec, PageSpec
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.language import gettext as _


def translate_pages(work: Work, given: Competition) -> list[PageSpec]:
    made, slugs = [], set[str]()
    for page in given.pages:
        title = short(page.title or posixpath.basename(page.file), 200)
        with work.optional(_("the page “{name}”").format(name=title)):
            body = _markdown(work, title, work.read(work.find(page.file)))
            file = work.make("page.md", body.encode())
            made.append(PageSpec(slug=new_slug(title, "page", slugs), title=title, file=file))
    return made


def licence(work: Work, given: Competition) -> str:
    if not given.terms:
        return ""
    try:
        text = _markdown(work, given.terms, work.read(work.find(given.terms)))
    except (Invalid, InputError) as error:
        message = _("Left out: the terms. {reason} Give each corpus a licence under Set-up.")
        work.hold(message.format(reason=error))
        return ""
    if text.strip():
        work.tell(_("The terms are the data's licence, which participants accept to download it."))
    return text


def description(work: Work, text: str) -> str:
    with work.optional(_("a description")):
        return _markdown(work, "", File("", text.encode())) if text else ""
    return ""


def _markdown(work: Work, name: str, file: AnyFile) -> str:
    page = in_child(pages.converted, file, work.secret)
    if names := pictures.take(work, posixpath.dirname(file.name), page.images):
        page = in_child(pages.converted, file, work.secret, names)
    if page.had_html:
        work.tell(_("HTML has become Markdown, without its scripts and styles."))
    if page.media:
        message = _("Left out: the drawings and embedded media of “{name}” ({count}).")
        work.tell(message.format(name=name or short(page.text, 40), count=page.media))
    return page.text


class Downloads:
    """Each is looked through once, however many phases offer it."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.safe: dict[str, str | None] = {}
        #: The paths and addresses that are attached.
        self.attached: set[str] = set()

    def attach(self, phase: Phase, corpus: CorpusSpec) -> list[str]:
        """The names of those that no earlier phase offers."""
        earlier = len(corpus.attachments or ())
        named = {"Starting kit": phase.starting_kit, "Public data": phase.public_data}
        for name, given in named.items():
            if given and (path := self.without_gold(given)):
                self._add(corpus, [name, f"{name} ({phase.name})"], file=path)
        for link in phase.datasets:
            name = link.name or "Data"
            try:
                self._add(corpus, [name, f"{name} ({phase.name})"], url=link.url.strip())
            except ValidationError:
                message = _("Left out: the data set “{name}”, which has no web address.")
                self.work.tell(message.format(name=name))
        return [each.name for each in (corpus.attachments or [])[earlier:]]

    def without_gold(self, name: str) -> str | None:
        """The path of what participants may have of it, if anything."""
        if name not in self.safe:
            self.safe[name] = None
            with self.work.optional(_("the download “{name}”").format(name=name)):
                self.safe[name] = self._cleaned(self.work.find(name))
        return self.safe[name]

    def _cleaned(self, path: str) -> str:
        try:
            file = self.work.place.read(path, archives.most_files())
            found = in_child(copies.cleaned, file, self.work.secret)
        except (Invalid, InputError) as error:
            message = _(
                "It could not be checked for reference data. Check it, and attach it under "
                "Set-up. {reason}"
            )
            raise Invalid(message.format(reason=error)) from None
        if not on_disk.size(file):
            raise Invalid(_("It is empty."))
        if found.removed and not found.rest:
            raise Invalid(_("It is a copy of reference data."))
        if found.removed:
            message = _("Taken out of “{name}”, for holding a copy of reference data: {names}.")
            self.work.tell(message.format(name=path, names=quoted(found.removed)))
            return self.work.make(f"{posixpath.basename(path).partition('.')[0]}.zip", found.rest)
        is_file = self.work.place.is_file(path)
        return path if is_file else self.work.make(posixpath.basename(file.name), file.data)

    def _add(self, corpus: CorpusSpec, names: Sequence[str], **source: str) -> None:
        if not self.attached.isdisjoint(source.values()):
            return
        taken = {each.name for each in corpus.attachments or ()}
        choices = [*map(short, names), f"{short(names[0], 90)} {len(taken) + 1}"]
        name = next((each for each in choices if each not in taken), choices[-1])
        corpus.attachments = [*(corpus.attachments or ()), AttachmentSpec(name=name, **source)]
        self.attached.update(source.values())
