"""`make install`, `make deb` and the man page."""
import os
import re
import subprocess

from support import BINARY, ROOT, read_folder, run

MAN_PAGE = ROOT / "api/raypost.1"


def output_of(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def make(build, *arguments):
    """Runs make with the binary under test as its finished build."""
    build.mkdir(exist_ok=True)
    binary = build / "raypost"
    binary.unlink(missing_ok=True)
    binary.symlink_to(BINARY)
    if not (build / "core").exists():
        (build / "core").symlink_to(BINARY.parent / "core")
    program = ["make", f"--old-file={binary}"]
    output_of(*program, f"MAKE={' '.join(program)}", f"BUILD={build}", *arguments, cwd=ROOT,
              env={"PATH": os.environ["PATH"]}, umask=0o077)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def test_the_man_page_has_the_flags_of_help_and_no_others():
    overview = run("--help").stdout
    commands = re.findall(r"^  (\w+)  ", overview, re.MULTILINE)
    assert "serve" in commands
    helps = overview + "".join(run(command, "--help").stdout for command in commands)
    page = MAN_PAGE.read_text().replace("\\-", "-").replace("\\fP", "")
    assert flags_in(page) - {"--fail-with-body", "--data-binary"} == flags_in(helps)
    assert all(f".B raypost {command}\n" in page for command in commands)


def test_the_man_page_is_well_formed():
    assert output_of("mandoc", "-T", "lint", "-W", "warning", MAN_PAGE) == ""


def test_uninstall_removes_what_install_put_there(tmp_path):
    root = tmp_path / "staging area"
    places = f"DESTDIR={root}", "PREFIX=/opt/raypost"
    make(tmp_path / "build", "install", *places)
    assert output_of(root / "opt/raypost/bin/raypost", "--version") == run("--version").stdout
    assert {"share/man/man1/raypost.1", "share/doc/raypost/install.md"} <= set(
        read_folder(root / "opt/raypost"))
    make(tmp_path / "build", "uninstall", *places)
    assert read_folder(root) == {}


def test_the_package_names_its_libraries_and_holds_a_working_binary(tmp_path):
    make(tmp_path / "build", "deb")
    package, = (tmp_path / "build").glob("raypost_*.deb")
    assert output_of("dpkg-deb", "--field", package, "Version").strip() in run("--version").stdout
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libmicrohttpd12", "libseccomp2", "libassimp"))
    listing = output_of("dpkg-deb", "--contents", package).splitlines()
    assert {tuple(line.split()[:2]) for line in listing} == {
        (mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")}

    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    arguments = "render", ROOT / "static/examples/rocket/rocket.obj", "--size", "64", "-o"
    output_of(tmp_path / "root/usr/bin/raypost", *arguments, tmp_path / "installed.png")
    run(*arguments, tmp_path / "built.png", check=True)
    assert (tmp_path / "installed.png").read_bytes() == (tmp_path / "built.png").read_bytes()
