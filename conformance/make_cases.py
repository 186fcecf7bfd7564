"""Writes cases.json. Each expected answer is stated here, and none is taken from a verifier."""

import json
from collections.abc import Callable
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from typing import Any

import writer
from verify import JsonObject, encode_base64
from writer import (
    CHECKPOINT,
    CONTENT,
    ENTRIES,
    FIRST_KEY,
    ORIGIN,
    SECOND_KEY,
    THIRD_KEY,
    LedgerBuilder,
    format_public_key,
)

BOM = "\ufeff"
ANCHOR = "anchors/000000000002-0123456789ab.json"
Files = dict[str, str | None]


def create_base_ledger() -> LedgerBuilder:
    return (
        LedgerBuilder()
        .add_request("one", '{"text":"café"}')
        .add_event("name", name="x")
        .add_request("two", "[2]")
    )


BASE_FILES = create_base_ledger().to_files()
cases: list[JsonObject] = []


def encode_file_parts(path: str, text: str | None) -> list[int | str] | None:
    base_lines = BASE_FILES.get(path, "").splitlines(keepends=True)
    if text is None:
        return None
    return [
        base_lines.index(line) if line in base_lines else line for line in text.splitlines(True)
    ]


def add_case(
    answer: str, name: str, source: LedgerBuilder | Files, entry: int | None = None, **members: Any
) -> None:
    files = source.to_files() if isinstance(source, LedgerBuilder) else source
    changed = {
        path: encode_file_parts(path, text)
        for path, text in files.items()
        if text != BASE_FILES.get(path)
    }
    cases.append({"name": name, "answer": answer, "entry": entry, **members, "files": changed})


def add_valid_case(name: str, source: LedgerBuilder | Files, **members: Any) -> None:
    add_case("valid", name, source, **members)


def add_invalid_case(
    name: str, source: LedgerBuilder | Files, entry: int | None = None, **members: Any
) -> None:
    add_case("invalid", name, source, entry, **members)


def replace_last(path: str, old: str, new: str, files: dict[str, str] = BASE_FILES) -> Files:
    """Replaces the last occurrence of `old` in `path`, without recomputing hashes or signatures."""
    before, separator, after = files[path].rpartition(old)
    assert separator, old
    return {**files, path: before + new + after}


def arrange_lines(path: str, *order: int | str) -> Files:
    lines = BASE_FILES[path].splitlines(keepends=True)
    return {path: "".join(lines[part] if isinstance(part, int) else part for part in order)}


def transform_files(change: Callable[[str], str]) -> Files:
    return {path: change(text) for path, text in BASE_FILES.items()}


def add_encoding_cases() -> None:
    add_valid_case("the base", {})
    add_valid_case("a header alone", LedgerBuilder())
    for size in (5, 7, 8):
        ledger = create_base_ledger()
        while len(ledger.entries) < size:
            ledger.add_event("recovery")
        add_valid_case(f"a tree of {size} leaves", ledger)
    add_valid_case("a byte order mark", transform_files(lambda text: BOM + text))
    add_valid_case("CRLF", transform_files(lambda text: text.replace("\n", "\r\n")))
    add_valid_case(
        "as Notepad saves", transform_files(lambda text: BOM + text.rstrip().replace("\n", "\r\n"))
    )
    add_valid_case("no last line end", transform_files(str.rstrip))
    add_valid_case("blank lines", arrange_lines(ENTRIES, "\n", 0, 1, " \r\n", 2, 3, "\n"))
    last = create_base_ledger().entries[3]
    add_valid_case(
        "members in another order",
        arrange_lines(ENTRIES, 0, 1, 2, json.dumps(last, sort_keys=True)),
    )
    add_valid_case("a needless escape", replace_last(ENTRIES, '"two"', '"\\u0074wo"'))
    add_invalid_case("a byte order mark inside", arrange_lines(ENTRIES, 0, 1, BOM, 2, 3), 2)
    add_invalid_case(
        "merge markers",
        arrange_lines(ENTRIES, 0, 1, 2, "<<<<<<< a\n", 3, "=======\n>>>>>>> b\n"),
        3,
    )
    add_invalid_case("a repeated member", replace_last(ENTRIES, '{"n":3', '{"n":3,"n":3'), 3)
    add_invalid_case("an unknown member", create_base_ledger().add_request("three", extra=1), 4)
    add_invalid_case("half a surrogate pair", replace_last(ENTRIES, '"two"', '"\\ud800"'), 3)
    add_invalid_case("text after an entry", replace_last(ENTRIES, "}\n", "}x\n"), 3)


def add_entry_cases() -> None:
    add_invalid_case("a missing entry", arrange_lines(ENTRIES, 0, 1, 3), 2)
    add_invalid_case("swapped entries", arrange_lines(ENTRIES, 0, 2, 1, 3), 1)
    add_invalid_case("a repeated entry", arrange_lines(ENTRIES, 0, 1, 1, 2, 3), 2)
    add_invalid_case("a missing last entry", arrange_lines(ENTRIES, 0, 1, 2), 3)
    add_invalid_case("a cut last entry", {ENTRIES: BASE_FILES[ENTRIES][:-600]}, 3)
    add_case(
        "unvouched", "a torn line after the seal", arrange_lines(ENTRIES, 0, 1, 2, 3, '{"n":4')
    )
    add_case(
        "unvouched",
        "an entry after the seal",
        {ENTRIES: create_base_ledger().add_event("recovery").to_files()[ENTRIES]},
    )
    add_invalid_case(
        "a wrong n", create_base_ledger().add_entry({"n": 5, "event": {"type": "recovery"}}), 4
    )
    add_invalid_case(
        "a wrong prev",
        create_base_ledger().add_entry({"prev": "0" * 64, "event": {"type": "recovery"}}),
        4,
    )
    add_invalid_case("a changed event", replace_last(ENTRIES, '"name":"x"', '"name":"y"'), 2)
    entry_hash = create_base_ledger().entries[3]["hash"]
    add_invalid_case("upper-case hex", replace_last(ENTRIES, entry_hash, entry_hash.upper()), 3)
    add_valid_case(
        "a time that steps back",
        create_base_ledger().add_request("three", at="0000-02-29T00:00:00.000Z"),
    )
    for at in ("2027-01-31T09:30:00Z", "2027-02-30T09:30:00.000Z", "2027-01-31T09:30:00.000+00:00"):
        add_invalid_case(f"the time {at}", create_base_ledger().add_request("three", at=at), 4)
    add_invalid_case(
        "a record with an event",
        create_base_ledger().add_request("three", event={"type": "recovery"}),
        4,
    )
    add_invalid_case(
        "an event with a source",
        create_base_ledger().add_entry({"event": {"type": "name"}, "source": {"via": "x"}}),
        4,
    )
    names = ("via", "session", "agent", "key", "model", "hop")
    source = dict.fromkeys(names, "x") | {"at": writer.TIMESTAMP}
    add_valid_case(
        "a full source",
        create_base_ledger().add_request(
            "3", source=source | {"caller": {"actor": "a", "token": "t"}}
        ),
    )
    add_invalid_case(
        "a source without via", create_base_ledger().add_request("3", source={"session": "s"}), 4
    )
    for member, value in (("model", None), ("key", 1), ("at", "today"), ("caller", {}), ("x", "")):
        add_invalid_case(
            f"a source with a bad {member}",
            create_base_ledger().add_request("3", source={"via": "x", member: value}),
            4,
        )


def add_record_cases() -> None:
    last = create_base_ledger().entries[3]
    add_invalid_case("a changed payload", replace_last(ENTRIES, '"two"', '"too"'), 3)
    add_invalid_case(
        "a changed record id", replace_last(ENTRIES, last["record"]["id"], "0" * 64), 3
    )
    add_invalid_case(
        "a changed verdict id", replace_last(ENTRIES, last["verdict"]["id"], "0" * 64), 3
    )
    add_invalid_case(
        "a changed verdict",
        replace_last(ENTRIES, '"Accept"', '"Reject","reason":"InvalidPayload"'),
        3,
    )
    add_invalid_case(
        "a null reason", replace_last(ENTRIES, '"Accept"', '"Accept","reason":null'), 3
    )
    add_valid_case(
        "the usual verifier named",
        replace_last(ENTRIES, '"Accept"', '"Accept","author":"verifier"'),
    )
    add_valid_case(
        "another verifier",
        create_base_ledger().add_record({}, {"result": "Accept", "author": "another"}),
    )
    add_invalid_case("a record's time out of step", create_base_ledger().add_record({"time": 7}), 4)
    name = "bellbook.request.v1"
    add_valid_case(
        "a known schema in hex", replace_last(ENTRIES, name, sha256(name.encode()).hexdigest())
    )
    unknown = create_base_ledger().add_record(
        {"schema": sha256(b"x.v1").hexdigest()}, writer.create_rejection("UnknownSchema")
    )
    add_valid_case("an unknown schema in hex", unknown)
    add_invalid_case(
        "an unknown schema by name",
        replace_last(ENTRIES, sha256(b"x.v1").hexdigest(), "x.v1", unknown.to_files()),
        4,
    )
    ref = {"type": "Use", "target": "1" * 64}
    add_valid_case(
        "a reference",
        create_base_ledger().add_record({"refs": [ref]}, writer.create_rejection("RefUnresolved")),
    )
    add_valid_case("a signed record", create_base_ledger().add_record({}, signer=THIRD_KEY))
    add_valid_case(
        "a null signature", replace_last(ENTRIES, '"type":"User"', '"type":"User","signature":null')
    )

    def create_ledger_with_payload(data: Any) -> LedgerBuilder:
        return create_base_ledger().add_record(
            {"data": data}, writer.create_rejection("InvalidPayload")
        )

    add_valid_case("a payload in base64", create_ledger_with_payload("AAEC/w=="))
    add_valid_case("a payload in base64 without padding", create_ledger_with_payload("AAEC/w"))
    add_invalid_case(
        "a payload in URL-safe base64",
        replace_last(ENTRIES, "C/w=", "C_w=", create_ledger_with_payload("AAEC/w==").to_files()),
        4,
    )
    add_valid_case(
        "the edges of exact numbers",
        create_ledger_with_payload({"x": [2**53 - 1, 1e21, 1e-7, -1.5]}),
    )
    add_valid_case(
        "a number spelled another way",
        replace_last(ENTRIES, "1.5", "15e-1", create_ledger_with_payload({"x": 1.5}).to_files()),
    )
    add_valid_case(
        "names in the order of UTF-16", create_ledger_with_payload({"\uffff": 1, "\U0001f600": 2})
    )
    add_invalid_case(
        "an inexact number in a payload", create_ledger_with_payload({"x": 2.0**53}), 4
    )
    add_invalid_case(
        "an inexact number in an event",
        create_base_ledger().add_event("recovery", erased=2.0**53),
        4,
    )
    deepest = '{"x":' + "[" * 126 + "]" * 126 + "}"
    add_valid_case("a payload nested 127 deep", create_ledger_with_payload(json.loads(deepest)))
    deeper = '{"x":' + deepest + "}"
    encoded = encode_base64(deeper.encode())
    add_valid_case("a deeper payload in base64", create_ledger_with_payload(encoded))
    add_invalid_case(
        "a payload nested 128 deep",
        replace_last(
            ENTRIES, f'"{encoded}"', deeper, create_ledger_with_payload(encoded).to_files()
        ),
        4,
    )
    add_invalid_case(
        "a forged verdict", create_base_ledger().add_record({"data": {}}), 4, needs="verdicts"
    )
    excluding_rules = writer.RULES | {"author_roles": {"other": "User"}}
    add_invalid_case(
        "rules that change a verdict",
        create_base_ledger().add_event("rules", rules=excluding_rules),
        4,
        needs="verdicts",
    )


def add_event_cases() -> None:
    add_invalid_case("no header", LedgerBuilder(type="name"), 0)
    add_invalid_case(
        "a second header",
        create_base_ledger().add_entry({"event": create_base_ledger().entries[0]["event"]}),
        4,
    )
    add_invalid_case("format 2", LedgerBuilder(format=2), 0)
    add_invalid_case("an unknown specification", LedgerBuilder(spec="0.2"), 0)
    add_invalid_case("a header with an unknown member", LedgerBuilder(extra=1), 0)
    add_valid_case("specification 0.3", LedgerBuilder(spec="0.3").add_request("one"))
    add_case(
        "incomplete", "a header that follows a loss", LedgerBuilder(follows=BASE_FILES[CHECKPOINT])
    )
    add_valid_case(
        "new rules",
        create_base_ledger().add_event("rules", rules=writer.RULES | {"max_context_records": 9}),
    )
    informational = create_base_ledger().add_event(
        "policy", files={}, bundle=sha256(b"{}").hexdigest()
    )
    informational.add_event(
        "refused", author="x", kind="Request", reason="SignatureInvalid", record="1" * 64
    )
    add_valid_case(
        "events that only tell",
        informational.add_event("token", hash="1" * 64, actor="x", read=True, write=False),
    )
    add_valid_case(
        "an event with a further member", create_base_ledger().add_event("recovery", extra=1)
    )
    add_case("unvouched", "an unknown type of event", create_base_ledger().add_event("later"))
    add_invalid_case("an event without a type", create_base_ledger().add_entry({"event": {}}), 4)
    add_valid_case("a rotation", create_base_ledger().rotate_key(SECOND_KEY))
    add_valid_case(
        "two rotations", create_base_ledger().rotate_key(SECOND_KEY).rotate_key(THIRD_KEY)
    )
    add_invalid_case(
        "a rotation signed by the new key",
        create_base_ledger().rotate_key(SECOND_KEY, signer=SECOND_KEY),
        4,
    )
    rotation_event = create_base_ledger().rotate_key(SECOND_KEY).entries[4]["event"]
    add_invalid_case(
        "a rotation from another place",
        create_base_ledger().add_event("recovery").add_entry({"event": rotation_event}),
        5,
    )
    add_invalid_case(
        "a seal by the replaced key",
        dict(create_base_ledger().rotate_key(SECOND_KEY).to_files(signer=FIRST_KEY)),
    )
    add_valid_case(
        "a replaced key revoked",
        create_base_ledger()
        .rotate_key(SECOND_KEY)
        .add_event("revocation", key=format_public_key(FIRST_KEY)),
    )
    add_invalid_case(
        "the key in force revoked",
        create_base_ledger().add_event("revocation", key=format_public_key(FIRST_KEY)),
        4,
    )
    revoked = create_base_ledger().add_event("revocation", key=format_public_key(THIRD_KEY))
    add_invalid_case("a rotation to a revoked key", deepcopy(revoked).rotate_key(THIRD_KEY), 5)
    add_invalid_case("a record by a revoked key", revoked.add_record({}, signer=THIRD_KEY), 5)
    add_valid_case(
        "a record before its key was revoked",
        create_base_ledger()
        .add_record({}, signer=THIRD_KEY)
        .add_event("revocation", key=format_public_key(THIRD_KEY)),
    )


def add_checkpoint_cases() -> None:
    add_invalid_case("no checkpoint", {CHECKPOINT: None})
    add_invalid_case("no signature", arrange_lines(CHECKPOINT, 0, 1, 2, 3))
    add_invalid_case("no empty line in the checkpoint", arrange_lines(CHECKPOINT, 0, 1, 2, 4))
    add_invalid_case("a blank line among the three", arrange_lines(CHECKPOINT, 0, "\n", 1, 2, 3, 4))
    add_invalid_case("an extension line", arrange_lines(CHECKPOINT, 0, 1, 2, "more\n", 3, 4))
    add_invalid_case(
        "text after the signatures", arrange_lines(CHECKPOINT, 0, 1, 2, 3, 4, "more\n")
    )
    add_valid_case(
        "further signatures", arrange_lines(CHECKPOINT, 0, 1, 2, 3, "— witness AAAAAAAA\n", 4)
    )
    add_invalid_case("a size with a leading zero", replace_last(CHECKPOINT, "\n4\n", "\n04\n"))
    add_invalid_case("a changed size", replace_last(CHECKPOINT, "\n4\n", "\n3\n"))
    add_invalid_case(
        "a seal by another key", dict(create_base_ledger().to_files(signer=SECOND_KEY))
    )
    add_invalid_case(
        "another origin", {CHECKPOINT: create_base_ledger().sign_checkpoint(origin="other")}
    )
    add_invalid_case(
        "another root",
        {
            CHECKPOINT: LedgerBuilder()
            .add_request("1")
            .add_request("2")
            .add_request("3")
            .sign_checkpoint()
        },
    )
    signature = FIRST_KEY.sign(
        create_base_ledger().format_checkpoint_body(ORIGIN).encode()
    ).signature
    group_order = 2**252 + 27742317777372353535851937790883648493
    s = int.from_bytes(signature[32:], "little")
    key = FIRST_KEY.verify_key.encode()

    def replace_signature(ledger: LedgerBuilder, key: bytes, signature: bytes) -> Files:
        return {
            **ledger.to_files(),
            CHECKPOINT: writer.format_note(
                ledger.format_checkpoint_body(ORIGIN), ORIGIN, key, signature
            ),
        }

    add_invalid_case(
        "a wrong key id", replace_signature(create_base_ledger(), bytes(32), signature)
    )
    add_invalid_case(
        "a changed signature",
        replace_signature(
            create_base_ledger(), key, signature[:32] + (s ^ 1).to_bytes(32, "little")
        ),
    )
    add_invalid_case(
        "an S that is not reduced",
        replace_signature(
            create_base_ledger(), key, signature[:32] + (s + group_order).to_bytes(32, "little")
        ),
    )
    # With the neutral point as key and as R, and S = 0, the equation holds for every message.
    neutral = (1).to_bytes(32, "little")
    add_invalid_case(
        "a key of small order",
        replace_signature(LedgerBuilder(key=neutral.hex()), neutral, neutral + bytes(32)),
    )
    add_invalid_case(
        "an R of small order",
        replace_signature(
            create_base_ledger(),
            key,
            writer.sign_with_neutral_r(create_base_ledger().format_checkpoint_body(ORIGIN)),
        ),
    )


def add_content_cases() -> None:
    first, second = BASE_FILES[CONTENT].splitlines(keepends=True)
    salt = json.loads(second)["salt"]
    add_invalid_case("changed content", replace_last(CONTENT, "café", "cafe"), 1)
    add_invalid_case("content spelled another way", replace_last(CONTENT, "[2]", "[ 2]"), 3)
    add_invalid_case("a changed salt", replace_last(CONTENT, salt, "0" * 32), 3)
    add_invalid_case("missing content", arrange_lines(CONTENT, 0), 3)
    add_invalid_case("no content at all", {CONTENT: None}, 1)
    add_invalid_case("content out of order", arrange_lines(CONTENT, 1, 0), 1)
    add_invalid_case("a stray line of content", arrange_lines(CONTENT, 0, "stray\n", 1), 3)
    add_invalid_case("a repeated line of content", arrange_lines(CONTENT, 0, 0, 1), 3)
    add_invalid_case(
        "content with a further member", replace_last(CONTENT, "[2]}", '[2],"x":1}'), 3
    )
    add_case("unvouched", "content after the seal", arrange_lines(CONTENT, 0, 1, 1))
    add_valid_case(
        "content's members in another order",
        arrange_lines(CONTENT, 0, f'{{ "value": [2] , "salt": "{salt}", "n": 3 }}'),
    )
    add_valid_case(
        "content that is not I-JSON",
        create_base_ledger().add_request("three", '{"a":"\\ud800", "a":1e999}'),
    )
    add_valid_case("two segments", {CONTENT: first, "content/000001.jsonl": second})
    add_invalid_case("a gap in the segments", {CONTENT: first, "content/000002.jsonl": second}, 3)
    erased = create_base_ledger().add_event("erasure", entries=[1], reason="asked")
    add_valid_case("erased content", {**erased.to_files(), CONTENT: second})
    add_valid_case("an erasure not yet carried out", erased)
    add_invalid_case("more missing than erased", {**erased.to_files(), CONTENT: ""}, 3)
    add_invalid_case(
        "an erasure of a later entry", create_base_ledger().add_event("erasure", entries=[4]), 4
    )
    loss = {"cause": "disk", "kept_entries_were_sealed": True, "lost_content": [1]}
    add_case(
        "incomplete",
        "lost content",
        {
            **create_base_ledger().add_event("recovery", accepted_loss=loss).to_files(),
            CONTENT: second,
        },
    )


def add_container_cases() -> None:
    add_valid_case("files that are not verified", {"lock": "", "unsealed/4/entries-0": "x"})
    content_member: Files = {"content.jsonl": BASE_FILES[CONTENT]}
    required_members = [CHECKPOINT, ENTRIES]
    add_valid_case("a .deed file", content_member, deed=[*required_members, "content.jsonl"])
    add_valid_case("a .deed file that withholds content", {}, deed=required_members)
    add_invalid_case(
        "a .deed file with empty content",
        {"content.jsonl": ""},
        1,
        deed=[*required_members, "content.jsonl"],
    )
    add_invalid_case("a .deed file with no checkpoint", {}, deed=[ENTRIES])
    add_invalid_case(
        "a .deed file with an unknown member", {"notes": ""}, deed=[*required_members, "notes"]
    )
    add_invalid_case("a .deed file with a repeated member", {}, deed=[*required_members, ENTRIES])

    def create_anchor_files(ledger: LedgerBuilder) -> Files:
        return {
            ANCHOR: json.dumps({"checkpoint": ledger.sign_checkpoint(), "party": "0123456789ab"})
        }

    earlier_anchor = create_anchor_files(LedgerBuilder().add_request("one", '{"text":"café"}'))
    add_valid_case("an anchor", earlier_anchor)
    add_valid_case("a .deed file with an anchor", earlier_anchor, deed=[*required_members, ANCHOR])
    fork = create_anchor_files(LedgerBuilder().add_request("other"))
    add_invalid_case("an anchor of a fork", fork, needs="anchors")
    add_invalid_case("a damaged anchor", {ANCHOR: "{}"}, needs="anchors")
    loss = {"cause": "restore", "kept_entries_were_sealed": True, "lost_content": []}
    add_case(
        "incomplete",
        "an anchor from before a loss",
        {**create_base_ledger().add_event("recovery", accepted_loss=loss).to_files(), **fork},
    )


def generate_cases_json() -> str:
    cases.clear()
    for add_group in (
        add_encoding_cases,
        add_entry_cases,
        add_record_cases,
        add_event_cases,
        add_checkpoint_cases,
        add_content_cases,
        add_container_cases,
    ):
        add_group()
    lines = ",\n".join(
        json.dumps(published_case, separators=(",", ":")) for published_case in cases
    )
    return f'{{"base":{json.dumps(BASE_FILES)},\n"cases":[\n{lines}\n]}}\n'


if __name__ == "__main__":
    Path(__file__).with_name("cases.json").write_bytes(generate_cases_json().encode())
