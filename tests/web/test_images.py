import base64
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image as Pillow

from bakeoff.domain import files
from bakeoff.domain.setup import checklist, images, prose, tasks
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.errors import Invalid
from bakeoff.models import Image, StoredFile, Task
from bakeoff.web.tags import markdown
from scoring import InputError
from tests.domain.codabench import bundles
from tests.pictures import drawn, picture
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD

LIST, PLOT = "/tasks/cws/manage/images/", "/tasks/cws/images/plot.png"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def sent(**named):
    return [SimpleUploadedFile(name.replace("_", "."), data) for name, data in named.items()]


def held(task):
    return {each.name: files.read(each.file.sha256) for each in task.images.all()}


def test_an_image_is_uploaded_shown_replaced_and_deleted(world):
    client, visitor = signed_in(world.organizer), Client()
    tasks.edit(world.viewer(), description="![Scores](figs/Plot.PNG) [Large](plot.png)")
    tasks.announce(world.viewer(), title="News", body="![Again](plot.png)")
    assert "shows the image “figs/Plot.PNG”" in words(client.get(LIST))

    tab = Tab(client, LIST)
    assert "Shown in: Word segmentation · News" in words(tab.send(sent=sent(Plot_png=drawn())))
    assert "sent twice" in words(tab.send(sent=sent(Plot_png=drawn())))
    assert visitor.get("/tasks/cws/").text.count(f'="{PLOT}"') == 3
    assert not any("image" in each for each in checklist.warnings(world.task))
    first = visitor.get(PLOT)
    assert (first.content, first["Content-Type"]) == (drawn(), "image/png")
    assert first["X-Content-Type-Options"] == "nosniff"
    cached = {"If-None-Match": first["ETag"]}
    assert visitor.get(PLOT, headers=cached).status_code == 304

    deletion = Tab(client, f"{LIST}plot.png/delete/")
    assert "“News” shows this image." in words(deletion.response)
    Tab(client, f"{LIST}plot.png/replace/").send(file=sent(b_jpg=drawn("red", "JPEG")))
    assert visitor.get(PLOT, headers=cached)["Content-Type"] == "image/jpeg"
    stale = deletion.send()
    assert "something has changed" in words(stale)
    deletion.again(stale).send()
    assert visitor.get(PLOT).status_code == 404
    assert "<p>Again</p>" in visitor.get("/tasks/cws/").text
    assert world.logged()[-3:] == ["created", "edited", "deleted"]
    assert not StoredFile.objects.filter(name__in=["Plot.png", "b.jpg"]).exists()


@pytest.mark.parametrize("address", [PLOT, f"https://bakeoff.example.org{PLOT}"])
def test_an_images_copied_address_counts_as_its_name(world, address):
    text = f"![Scores]({address}) ![Another task's](/tasks/other/images/plot.png)"
    tasks.announce(world.viewer(), title="News", body=text)
    assert PLOT not in markdown(text, world.task)
    (warning,) = images.warnings(world.task)
    assert "the image “plot.png”" in warning
    images.upload(world.viewer(), [picture()])
    assert markdown(text, world.task).count(f'src="{PLOT}"') == 1
    assert images.uses(world.task) == {"plot.png": ["News"]}


def test_an_image_is_as_visible_as_its_task_and_goes_with_it(world):
    images.upload(world.viewer(), [picture()])
    Task.objects.update(published=False)
    assert signed_in(world.alice).get(PLOT).status_code == 404
    assert signed_in(world.organizer).get(PLOT).status_code == 200
    tasks.delete(world.viewer())
    assert not Image.objects.exists()


def test_only_real_images_within_the_limits_are_taken(world, monkeypatch):
    client, vast = signed_in(world.organizer), io.BytesIO()
    Pillow.new("1", (8000, 8000)).save(vast, "PNG")
    for data, cause in [
        (SVG, "SVG is not taken"),
        (b"<script>alert(1)</script>", "not a PNG, JPEG, GIF or WebP"),
        (b"", "not a PNG"),
        (drawn(format="TIFF"), "not a PNG"),
        (drawn()[:-40], "damaged"),
        (drawn() + bytes(5 << 20), "limit of 5 MiB"),
        (vast.getvalue(), "50 million pixels"),
    ]:
        said = words(Tab(client, LIST).send(sent=sent(good_png=drawn(), bad_png=data)))
        assert "bad.png: " in said
        assert cause in said
    assert held(world.task) == {}

    forms = {"a_html": drawn(format="GIF"), "b_webp": drawn(format="WEBP"), "图_jpg": drawn()}
    for _twice in range(2):
        Tab(client, LIST).send(sent=sent(**forms))
    assert list(held(world.task)) == ["a-html.gif", "b.webp", "图.jpg"]
    assert client.get("/tasks/cws/images/图.jpg")["Content-Type"] == "image/png"
    with pytest.raises(Invalid, match="already another image"):
        images.upload(world.viewer(), [picture("new.png"), picture("B.webp")])
    monkeypatch.setattr(images, "MOST_IMAGES", 4)
    with pytest.raises(Invalid, match="can have 4 images"):
        images.upload(world.viewer(), [picture("c.png"), picture("d.png")])
    assert len(held(world.task)) == 3


def test_an_image_that_is_not_the_tasks_leaves_its_description_as_text():
    source = "![<b>One</b>](https://far.invalid/a.png) ![Two](javascript:a.png) `![x](y.png)`"
    assert "<img" not in markdown(source)
    assert "&lt;b&gt;One" in markdown(source)


@given(st.text(), st.sampled_from([".png", ".JPEG"]))
@example("../İ ß/._" + "x-" * 40, ".png")
def test_a_name_is_harmless_and_names_itself(stem, suffix):
    name = prose.image_name(stem + suffix)
    assert (name.count("."), len(name) < 100, "/" in name) == (1, True, False)
    (address,) = prose.image_addresses(f"![]({name})")
    assert prose.meant(address, [name]) == name


def test_a_task_folder_brings_the_images_beside_its_markdown_and_a_bundle_keeps_them(
    cast, tmp_path
):
    described = """
        slug: cws
        title: Words
        kind: segmentation
        description: "![](logo.png) ![](lost.png) ![](../outside.png) ![](fake.png)"
        pages: [{slug: rules, title: Rules, file: text/rules.md}]
        tracks: [{slug: open, kind: open}]
        corpora: [{slug: news}]
        phases: [{slug: test, data: {news: {gold: gold.txt}}}]
    """
    (tmp_path / "outside.png").write_bytes(drawn("black"))
    contents = {
        "task.yaml": described,
        "gold.txt": GOLD,
        "text/rules.md": "![](a/fig%201.png) ![][b] ![](../logo.png)\n\n[b]: <b/fig 1.png>",
        "logo.png": drawn(),
        "unused.png": drawn("white"),
        "fake.png": GOLD,
        "text/a/fig 1.png": drawn("red"),
        "text/b/fig 1.png": drawn("blue"),
    }
    bundle = sources.from_path(bundles.written(tmp_path / "task", contents))
    first = importing.import_task(cast.organizer, bundle)
    wanted = {"a-fig-1.png": drawn("red"), "b-fig-1.png": drawn("blue"), "logo.png": drawn()}
    assert held(first.task) == wanted
    assert sum("Left out: the image" in note for note in first.notes) == 3

    exported = exporting.bundle(first.task)
    again = sources.from_archive(exported)
    assert again.task.format == 2
    copy = importing.import_task(cast.organizer, again, slug="next").task
    assert held(copy) == wanted
    page = Client().get("/tasks/next/pages/rules/").text
    assert all(f'src="/tasks/next/images/{name}"' in page for name in wanted)
    with pytest.raises(InputError, match="SVG is not taken"):
        broken = bundles.read(bundles.members(exported) | {"images/logo.png": SVG})
        importing.import_task(cast.organizer, broken, slug="broken")


def test_a_competitions_pages_keep_their_images(cast):
    def edit(settings):
        settings["pages"] = [{"title": "Overview", "file": "html/overview.html"}]

    written = base64.b64encode(drawn("red", "JPEG")).decode()
    page = f"""<h1>Yes or no</h1><img src="fig.png" alt="A [plot]"><img src="fig.png">
        <table><tr><td><img src="other/fig.png"></td></tr></table>
        <img src="data:image/jpeg;base64,{written}"><img src="https://far.invalid/far.png">
        <img src="../test/secret.png"><img src="drawing.svg">"""
    bundle = bundles.read(
        bundles.version_2(edit)
        | {"html/overview.html": page, "html/fig.png": drawn(), "html/drawing.svg": SVG}
        | {"other/fig.png": drawn("blue"), "test/secret.png": drawn("black")}
    )
    for cause in ("on another site", "SVG is not taken", "a copy of the reference data"):
        assert cause in bundles.report(bundle)
    task = importing.import_task(cast.organizer, bundle).task
    assert sorted(held(task).values()) == sorted([drawn(), drawn("blue"), drawn("red", "JPEG")])
    shown = markdown(task.pages.get().body, task)
    assert shown.count("<img") == 4
    assert 'alt="A plot"' in shown
