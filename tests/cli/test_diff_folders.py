"""`raypost diff` on two folders."""
import html
import json
import re

from work_folder import GREEN, RED, SQUARE, picture, textured

BROKEN = SQUARE + "f 1 2 987\n"


def compare(work, *flags, status=0):
    work.run("diff", "old", "new", "--size", 32, "--out-dir", "out", *flags, status=status)
    summary = json.loads((work / "out/summary.json").read_text())
    return {change["model"]: change for change in summary["changes"]}


def statuses(changes):
    return {model: change["status"] for model, change in changes.items()}


def test_each_change_is_listed_and_drawn(work):
    for side, colour in ("old", RED), ("new", GREEN):
        work.put({f"{side}/same.obj": SQUARE, f"{side}/saved.obj": f"# {side}\n{SQUARE}",
                  f"{side}/{side}.obj": SQUARE, **textured(f"{side}/p/skin", "t.png"),
                  f"{side}/p/t.png": picture(colour)})
    work.put({"old/grown.obj": SQUARE,
              "new/grown.obj": "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n"})
    changes = compare(work)
    assert statuses(changes) == {"grown.obj": "changed", "new.obj": "added", "old.obj": "removed",
                                 "p/skin.obj": "changed"}
    assert changes["old.obj"]["before"]["triangles"] == 2
    assert sorted(work.names("out")) == ["grown.png", "new.png", "old.png", "p/skin.png",
                                         "summary.json", "summary.md"]
    summary = (work / "out/summary.md").read_text()
    assert "2 changed, 1 added, 1 removed, 2 unchanged." in summary
    assert "| 2 × 2 × 0 → 4 × 4 × 0 | 2 |" in summary
    assert compare(work, "--exit-code", status=1) == changes


def test_no_change_gives_zero(work):
    work.put({"old/x.obj": SQUARE, "new/x.obj": SQUARE, "old/y.obj": SQUARE, "new/y.obj": SQUARE,
              "new/raypost.options": "y.obj skip"})
    assert compare(work, "--exit-code") == {}


def test_only_what_is_broken_now_fails(work):
    work.put({"old/mended.obj": BROKEN, "new/mended.obj": SQUARE, "old/dropped.obj": BROKEN})
    assert statuses(compare(work)) == {"dropped.obj": "removed", "mended.obj": "changed"}
    work.put({"old/x.obj": SQUARE, "new/x.obj": BROKEN})
    assert "987" in compare(work, status=1)["x.obj"]["error"]["detail"]
    assert len(compare(work, "--exit-code", status=2)) == 3


def test_names_stay_text(work):
    name = "a|b `c` <img src=x> [d](e) *f* @g.obj"
    (work / "old").mkdir()
    assert list(compare(work.put({f"new/{name}": SQUARE}))) == [name]
    cell = re.search("<code>(.*?)</code>", (work / "out/summary.md").read_text())[1]
    assert html.unescape(cell) == name and not set(cell) & set("|`<[*@")


def test_someone_elses_summary_stays(work):
    work.put({"old/x.obj": SQUARE, "new/x.obj": SQUARE, "out/summary.md": "mine"})
    assert "didn't write" in work.run("diff", "old", "new", "--out-dir", "out", status=1).stderr
    assert (work / "out/summary.md").read_text() == "mine"
