"""Runs one program under both packages, and compares all that it can see."""

import deedbook
import pytest

pytestmark = pytest.mark.filterwarnings("error::deedbook.DeedbookWarning")

TREE = "a" * 40
HASH = "b" * 64
SECRET = "00" * 32
PUBLIC = "3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29"
PROFILES = ["bellbook-core-v1", "delivery-receipt-v1", "bellbook-core-signed-v1"]
ROLES = {"human": "user", "agent": "Provider", "ci": "executor"}


def seen(value):
    names = [
        name for name in dir(type(value)) + list(getattr(value, "__dict__", ())) if name[0] != "_"
    ]
    return repr(value), {
        name: getattr(value, name) for name in names if not callable(getattr(value, name))
    }


def story(package, directory, signed):
    keys = {actor: [PUBLIC] for actor in ROLES} if signed else None
    rules = package.default_rules(ROLES, admins=["human"], signed=signed, author_keys=keys)
    signers = {"human": SECRET, "agent": bytes(32), "ci": SECRET} if signed else None
    w = package.Writer(str(directory / package.__name__), rules, signers=signers)
    yield rules, w.head, len(w), w.receipt(), w.frontier()
    request = w.request("human", "--json é\0😀\ufffd\u2028\x85")
    need = w.requirement("agent", request.id, "R1", "works", expected_evidence="log")
    artifact = {"scheme": "git-tree-sha1", "digest": TREE, "name": "a:b"}
    first = w.candidate("agent", TREE, artifacts=[artifact, f"sha256-bytes:{HASH}"], note="")
    other = w.candidate(
        "agent", TREE, upgrades=first.id, manifest=str(directory / "src"), artifacts=[]
    )
    tests = w.evaluate(
        "ci",
        first.id,
        "tests",
        passed=True,
        evaluator="pytest",
        basis="recomputed",
        procedure_hash=HASH,
        input_hash=HASH,
        requirements=[need.id],
        artifacts=[artifact],
        attested=signed,
    )
    bench = w.evaluate("ci", other.id, "bench", score=-15, scale=1, uses=[tests.id])
    choice = w.select(
        "agent", "best", [first.id, other.id], choose=[other.id], uses_eval=[bench.id]
    )
    child = w.candidate("agent", TREE, continues=choice.id, parent=other.id)
    commits = [
        w.candidate("agent", "short"),
        w.requirement("human", request.id, "R1", "again", required=False),
        w.retract("agent", bench.id, "not mine"),
        w.retract("human", bench.id, "broken"),
        w.select("agent", "best", [other.id], none=True, replaces=choice.id),
        w.select("agent", "ship", [first.id], choose=[first.id], uses_eval=[tests.id]),
    ]
    yield (
        [seen(commit) for commit in commits],
        w.head,
        repr(w),
        [seen(record) for record in w.records],
    )
    receipt = w.receipt(profiles=PROFILES[:2])
    report = package.validate(receipt, require_profile=[*PROFILES, "unknown"])
    yield receipt, seen(report), str(report), repr(package.read(receipt))
    yield seen(package.validate(receipt.replace(b'"time":3', b'"time":4')))
    for reader in (w, package.read(receipt)):
        yield reader.descent(child.id), reader.descendants(first.id), reader.siblings(other.id)
        yield (
            reader.standing(choice.id),
            reader.evidence(child.id),
            reader.selected("best"),
            reader.frontier(),
        )


@pytest.mark.parametrize("signed", [False, True])
def test_the_same_program_sees_the_same(bellbook, tmp_path, signed):
    (tmp_path / "src/sub").mkdir(parents=True)
    (tmp_path / "src/sub/é.sh").write_text("echo")
    (tmp_path / "src/sub/é.sh").chmod(0o755)
    (tmp_path / "src/link").symlink_to("sub/./é.sh")
    for ours, theirs in zip(
        story(deedbook, tmp_path, signed), story(bellbook, tmp_path, signed), strict=True
    ):
        assert ours == theirs


MISTAKES = [
    lambda p, w, c: p.read(b"{}"),
    lambda p, w, c: p.validate("text"),
    lambda p, w, c: p.default_rules({}),
    lambda p, w, c: p.default_rules({"a": "boss"}),
    lambda p, w, c: p.default_rules({"a": "user"}, admins=["b"]),
    lambda p, w, c: p.Writer("unused", "{}"),
    lambda p, w, c: p.Writer("unused", p.default_rules(ROLES), signers={"nobody": SECRET}),
    lambda p, w, c: p.Writer("unused", p.default_rules(ROLES), signers={"ci": "short"}),
    lambda p, w, c: w.candidate("stranger", TREE),
    lambda p, w, c: w.candidate("agent", TREE, parent=c),
    lambda p, w, c: w.candidate("agent", TREE, derives_from=[]),
    lambda p, w, c: w.candidate("agent", TREE, artifacts=["nope"]),
    lambda p, w, c: w.candidate("agent", "c" * 40, upgrades=c),
    lambda p, w, c: w.evaluate("ci", c, "x"),
    lambda p, w, c: w.evaluate("ci", c, "", passed=True),
    lambda p, w, c: w.evaluate("ci", c, "x", score=1),
    lambda p, w, c: w.evaluate("ci", c, "x", score=1.5, scale=1),
    lambda p, w, c: w.evaluate("ci", c, "x", not_run=True),
    lambda p, w, c: w.select("agent", "o", [], none=True),
    lambda p, w, c: w.select("agent", "o", [c], choose=[c], uses_eval=[]),
    lambda p, w, c: w.descent("0" * 64),
    lambda p, w, c: w.receipt(["unknown"]),
]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_raises_the_same_and_records_nothing(bellbook, tmp_path, monkeypatch, mistake):
    monkeypatch.chdir(tmp_path)

    def raised(package):
        writer = package.Writer(package.__name__, package.default_rules(ROLES))
        candidate = writer.candidate("agent", TREE).id
        with pytest.raises((ValueError, TypeError)) as error:
            mistake(package, writer, candidate)
        return isinstance(error.value, ValueError), len(writer)

    assert raised(deedbook) == raised(bellbook)


def test_what_is_no_receipt_is_invalid():
    assert [deedbook.validate(data).status for data in (b"", b"x")] == ["invalid", "invalid"]


def test_a_log_that_bellbook_wrote_is_read_but_not_written(bellbook, tmp_path):
    rules = bellbook.default_rules(ROLES)
    theirs = bellbook.Writer(str(tmp_path), rules)
    theirs.request("human", "hello")
    ours = deedbook.Writer(tmp_path, rules)
    assert ours.receipt() == theirs.receipt()
    with pytest.raises(ValueError, match="deedbook import"):
        ours.request("human", "more")
