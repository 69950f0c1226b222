"""Environments, built by uv from wheels that the tests make."""

import shutil
import tarfile
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.programs import environments
from scoring.programs.environments import Unbuildable
from scoring.programs.settings import Settings
from tests.scoring.programs.calling import Caller, needs_sandbox


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    """A folder of packages, which the operator has made uv's only source."""
    (folder := tmp_path / "index").mkdir()
    config = tmp_path / "operator.toml"
    config.write_text(f'no-index = true\noffline = true\nfind-links = ["{folder}"]\n')
    monkeypatch.setenv("UV_CONFIG_FILE", str(config))
    return folder


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "environments"


def wheel(index, name, version="1.0", needs=(), files=None):
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        f"{name}.py": f"def main(): print('{name}: {version}')",
        f"{info}/METADATA": "\n".join(metadata + [f"Requires-Dist: {each}" for each in needs]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    } | (files or {})
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(index / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)


def provide(folder, *requirements, **settings):
    return environments.provide(Settings(requirements=requirements, **settings), folder)


@pytest.mark.parametrize("sandboxed", [pytest.param(True, marks=needs_sandbox), False])
def test_a_program_gets_its_packages_theirs_and_their_commands(index, folder, sandboxed):
    wheel(index, "alpha", needs=["beta<2"])
    wheel(index, "beta", "1.5")
    wheel(index, "beta", "2.0")
    command = "alpha; python3 -c 'import beta; beta.main()'"

    outcome = Caller(folder, sandboxed).shell(command, requirements=("Alpha",))

    assert outcome.scores == {"alpha": 1, "beta": 1.5}
    assert provide(folder, "Alpha").packages == ("alpha==1.0", "beta==1.5")


def test_it_is_built_once_for_all_who_ask_together_and_for_its_own_pins(index, folder, monkeypatch):
    wheel(index, "alpha")
    steps, run = [], environments._Draft.uv
    monkeypatch.setattr(
        environments._Draft, "uv", lambda *a, **k: steps.append(a[1:3]) or run(*a, **k)
    )

    with ThreadPoolExecutor() as pool:
        [built] = set(pool.map(lambda _: provide(folder, "alpha"), range(4)))
    shutil.rmtree(index)

    assert provide(folder, "alpha", packages=built.packages) == provide(folder, "alpha") == built
    assert [step[1] for step in steps] == ["compile", "--relocatable", "install"]
    assert list(built.built.rglob("alpha.*.pyc"))


def test_pinned_packages_win_over_newer_ones(index, folder):
    wheel(index, "alpha", "1.0")
    wheel(index, "alpha", "2.0")

    built = provide(folder, "alpha", packages=("alpha==1.0",)).built

    assert [path.name for path in built.rglob("*.dist-info")] == ["alpha-1.0.dist-info"]


def test_nothing_in_a_wheel_runs_while_it_is_installed(index, folder, tmp_path):
    touch = f"import os; os.makedirs({str(tmp_path / 'ran')!r}, exist_ok=True)"
    names = ["alpha.pth", "sitecustomize.py", "compileall.py", "alpha-1.0.data/data/compileall.py"]
    wheel(index, "alpha", files=dict.fromkeys(names, touch) | {"old.py": "print 'Python 2'"})
    with (tmp_path / "operator.toml").open("a") as config:
        config.write("compile-bytecode = true\n")

    provide(folder, "alpha")

    assert not (tmp_path / "ran").exists()
    Caller(folder, sandboxed=False).python("pass", requirements=("alpha",))
    assert (tmp_path / "ran").exists()


def test_a_package_with_no_wheel_is_refused_in_uvs_words_and_may_be_tried_again(
    index, folder, tmp_path
):
    (tmp_path / "setup.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with tarfile.open(index / "alpha-1.0.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "setup.py", "alpha-1.0/setup.py")

    for packages in (None, ("alpha==1.0",)):
        with pytest.raises(Unbuildable, match=r"alpha.*\s+no\s+usable\s+wheels"):
            provide(folder, "alpha", packages=packages)

    assert not (tmp_path / "ran").exists()
    assert not [path for path in folder.iterdir() if path.is_dir()]
    wheel(index, "alpha")
    assert provide(folder, "alpha").packages == ("alpha==1.0",)


@pytest.mark.parametrize(
    "line", ["-e .", "--no-binary :all:", "./a", "a.tar.gz", "a @ file:///a", "a\n-r b"]
)
def test_only_names_and_versions_reach_uv(folder, line):
    for settings in ({"requirements": (line,)}, {"packages": (line,)}):
        with pytest.raises(Unbuildable, match="not a package's name"):
            environments.provide(Settings.model_construct(**settings), folder)


def test_uv_gets_the_operators_index_and_no_settings_from_the_folders_around(
    index, folder, tmp_path, monkeypatch
):
    wheel(index, "alpha")
    (tmp_path / "uv.toml").write_text("not TOML")
    (tmp_path / "user/uv").mkdir(parents=True)
    (tmp_path / "user/uv/uv.toml").write_text("no-index = true\noffline = true")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("UV_CONFIG_FILE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))
    monkeypatch.setenv("UV_FIND_LINKS", str(index))
    monkeypatch.setenv("UV_CONSTRAINT", str(tmp_path / "absent"))

    assert provide(folder, "alpha").packages == ("alpha==1.0",)


def test_what_a_killed_build_left_is_cleared_by_the_next(folder):
    (folder / "abc.draft/cache").mkdir(parents=True)

    provide(folder)

    assert not list(folder.glob("*.draft"))


@pytest.mark.parametrize("sandboxed", [pytest.param(True, marks=needs_sandbox), False])
def test_a_named_environment_comes_first_and_there_is_always_a_python(
    folder, tmp_path, monkeypatch, sandboxed
):
    monkeypatch.setenv("BAKEOFF_ENVIRONMENTS", str(named := tmp_path / "named"))
    (named / "tools/bin").mkdir(parents=True)
    (named / "tools/bin/rate").write_text("#!/bin/sh\necho f: 1")
    (named / "tools/bin/rate").chmod(0o755)
    venv.create(tmp_path / "elsewhere", symlinks=True)
    next((tmp_path / "elsewhere").glob("lib/*/site-packages")).joinpath("own.py").touch()
    (named / "own").symlink_to(tmp_path / "elsewhere")
    call = Caller(folder, sandboxed)

    tools = call.shell("rate; python3 -c 'print(\"g: 2\")'", environment="tools")
    own = call.python("import own; print('h: 3')", environment="own", requirements=("unused",))

    assert (tools.scores, own.scores) == ({"f": 1, "g": 2}, {"h": 3})


@pytest.mark.parametrize("name", ["absent", "..", "../index", "/"])
def test_an_unknown_name_is_refused_with_those_that_exist(folder, tmp_path, monkeypatch, name):
    (tmp_path / "named/py2").mkdir(parents=True)
    monkeypatch.setenv("BAKEOFF_ENVIRONMENTS", str(tmp_path / "named"))

    with pytest.raises(Unbuildable, match=r"no environment .* These exist: py2\."):
        environments.provide(Settings.model_construct(environment=name), folder)
