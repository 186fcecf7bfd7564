"""Checks a Deedbook ledger's entries, tree, checkpoint, rotations and content.

It follows docs/format.md and shares no code with Deedbook. It does not recompute verdicts, check
authors' signatures or read anchors, and it does not decide whether the key is trusted.

Usage: python verify.py DIRECTORY-OR-DEED-FILE
"""

import base64
import codecs
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any

import rfc8785
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

JsonObject = dict[str, Any]

INFORMATIONAL_EVENTS = {"rules", "name", "policy", "refused", "token"}
SCHEMA_NAME = (
    r"bellbook\.(evaluation\.v2|(request|action|response|result|result\.external_receipt"
    r"|result\.effect_confirmation|capability|approval|summary|refusal|usage|verdict|plan"
    r"|retraction|candidate|evaluation|evaluation\.attested|selection|requirement)\.v1)"
)
WHITESPACE = " \t\r\n"


class InvalidLedgerError(Exception):
    def __init__(self, reason: str, entry: int | None = None) -> None:
        super().__init__(reason)
        self.entry = entry


@dataclass(frozen=True)
class VerifiedLedger:
    size: int
    root: str
    key: str
    is_fully_verified: bool
    """False if bytes follow what is sealed, or an event's type is unknown."""
    has_loss: bool
    """Whether it records an accepted loss or a gap, or follows a lost ledger."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise ValueError(reason)


def require_equal(subject: str, actual: object, expected: object) -> None:
    require(actual == expected, f"{subject} is {actual!r}, expected {expected!r}")


@contextmanager
def attribute_errors_to(entry: int | None) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, BadSignatureError) as error:
        raise InvalidLedgerError(str(error), entry) from error


def check_members(value: JsonObject, required: str, optional: str = "") -> None:
    missing = set(required.split()) - value.keys()
    unknown = value.keys() - {*required.split(), *optional.split()}
    require(not missing and not unknown, f"missing {sorted(missing)}, unknown {sorted(unknown)}")


def decode_hex(text: str, size: int = 32) -> bytes:
    require(re.fullmatch(f"[0-9a-f]{{{2 * size}}}", text), f"not {size} bytes in hex: {text}")
    return bytes.fromhex(text)


def encode_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def check_timestamp(text: str) -> None:
    require(
        re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", text, re.A),
        f"invalid timestamp: {text}",
    )
    # The calendar repeats every 400 years, and Python has no year 0.
    datetime.fromisoformat(f"{2000 + int(text[:4]) % 400}{text[4:-1]}")


def parse_json(line: bytes) -> Any:
    def reject_duplicates(pairs: list[tuple[str, Any]]) -> JsonObject:
        require(len(dict(pairs)) == len(pairs), "a member is repeated")
        return dict(pairs)

    def parse_number(text: str) -> float:
        value = float(text)
        require(not 2**53 - 1 < abs(value) < 1e21, f"{text} cannot be represented exactly")
        return int(value) if abs(value) < 2**53 and value.is_integer() else value

    return json.loads(
        line.decode(),
        object_pairs_hook=reject_duplicates,
        parse_int=parse_number,
        parse_float=parse_number,
    )


def require_count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"not a count: {value}")
    return value


def measure_depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(measure_depth, value), default=0) if isinstance(value, list) else 0


def create_id_form(record: JsonObject) -> JsonObject:
    form = {name: record[name] for name in ("time", "kind", "evidence")}
    form |= {name: list(decode_hex(record[name])) for name in ("space", "thread")}
    author = form["author"] = dict(record["author"])
    check_members(author, "id type", "signature")
    if (signature := author.pop("signature", None)) is not None:
        check_members(signature, "key_id sig")
        sig = decode_hex(signature["sig"], len(signature["sig"]) // 2)
        author["signature"] = signature | {"sig": list(sig)}
    schema, data = record["schema"], record["data"]
    is_named = re.fullmatch(SCHEMA_NAME, schema)
    form["schema"] = list(sha256(schema.encode()).digest() if is_named else decode_hex(schema))
    if isinstance(data, dict):
        require(measure_depth(data) <= 127, "the payload is nested too deeply")
        form["data"] = list(rfc8785.dumps(data))
    else:
        padding = "" if "=" in data else "=" * (-len(data) % 4)
        form["data"] = list(base64.b64decode(data + padding, validate=True))
    for ref in record["refs"]:
        check_members(ref, "type target")
    form["refs"] = [ref | {"target": list(decode_hex(ref["target"]))} for ref in record["refs"]]
    return form


def compute_record_id(record: JsonObject) -> str:
    return sha256(rfc8785.dumps(create_id_form(record))).hexdigest()


def compute_verdict_id(verdict: JsonObject, record: JsonObject) -> str:
    verdict_fields = {
        "time": record["time"] + 1,
        "kind": "Verdict",
        "evidence": "Deterministic",
        "author": {"id": verdict.get("author", "verifier"), "type": "Verifier"},
        "schema": "bellbook.verdict.v1",
        "data": {"reason": verdict.get("reason"), "result": verdict["result"]},
        "refs": [{"type": "Cause", "target": record["id"]}],
    }
    return compute_record_id(record | verdict_fields)


def compute_leaf_hash(entry: JsonObject) -> bytes:
    leaf = {name: value for name, value in entry.items() if name != "hash"}
    if "record" in entry:
        leaf["record"] = compute_record_id(entry["record"])
        leaf["verdict"] = compute_verdict_id(entry["verdict"], entry["record"])
    return sha256(b"\x00" + rfc8785.dumps(leaf)).digest()


def compute_tree_root(leaves: list[bytes]) -> bytes:
    if len(leaves) == 1:
        return leaves[0]
    left = 1 << ((len(leaves) - 1).bit_length() - 1)
    return sha256(
        b"\x01" + compute_tree_root(leaves[:left]) + compute_tree_root(leaves[left:])
    ).digest()


def compute_key_id(origin: str, key: bytes) -> bytes:
    return sha256(origin.encode() + b"\n\x01" + key).digest()[:4]


def format_rotation_message(origin: str, entry: JsonObject) -> bytes:
    lines = ["deedbook key rotation", "", origin, entry["n"], entry["prev"], entry["event"]["key"]]
    return "".join(f"{line}\n" for line in lines).encode()


class Chain:
    """Validates entries in order, and keeps the state that later checks need."""

    def __init__(self) -> None:
        self.leaves: list[bytes] = []
        self.origin = ""
        self.key = b""
        self.next_time = 1
        self.revoked: set[str] = set()
        self.commitments: dict[int, bytes] = {}
        self.optional_content: set[int] = set()
        self.has_only_known_events = True
        self.has_loss = False

    def add(self, entry: JsonObject) -> None:
        n = len(self.leaves)
        if "event" in entry:
            check_members(entry, "n at prev hash event")
        else:
            check_members(entry, "n at prev hash record verdict", "source content")
        require(require_count(entry["n"]) == n, f"entry.n={entry['n']} does not match index {n}")
        check_timestamp(entry["at"])
        previous_hash = self.leaves[-1] if n else bytes(32)
        require_equal("entry.prev", decode_hex(entry["prev"]).hex(), previous_hash.hex())
        require_equal("entry.hash", entry["hash"], compute_leaf_hash(entry).hex())
        is_header = entry.get("event", {}).get("type") == "header"
        require(is_header == (n == 0), "entry 0 must be the only header")
        if "event" in entry:
            self.add_event(entry)
        else:
            self.add_record(entry)
        self.leaves.append(decode_hex(entry["hash"]))

    def add_record(self, entry: JsonObject) -> None:
        record, verdict = entry["record"], entry["verdict"]
        check_members(record, "id space thread time kind evidence author schema data refs")
        check_members(verdict, "result id", "reason author")
        require(None not in verdict.values(), "a member of the verdict is null")
        require_equal("record.id", record["id"], compute_record_id(record))
        require_equal("verdict.id", verdict["id"], compute_verdict_id(verdict, record))
        require_equal("record.time", require_count(record["time"]), self.next_time)
        self.next_time += 2
        if verdict.get("reason") != "SignatureInvalid":
            signer = (record["author"].get("signature") or {}).get("key_id")
            require(signer not in self.revoked, "a revoked key signed the record")
        if "source" in entry:
            source = entry["source"]
            check_members(source, "via", "session agent key at model hop caller")
            texts = [value for name, value in source.items() if name != "caller"]
            if "caller" in source:
                check_members(source["caller"], "actor token")
                texts += source["caller"].values()
            require(all(isinstance(text, str) for text in texts), "a source member is not a string")
            check_timestamp(source.get("at", entry["at"]))
        if "content" in entry:
            self.commitments[entry["n"]] = decode_hex(entry["content"])

    def add_event(self, entry: JsonObject) -> None:
        event = entry["event"]
        require(isinstance(event["type"], str), "an event needs a type")
        match event["type"]:
            case "header":
                check_members(event, "type format spec origin key rules", "follows")
                require_equal("header.format", require_count(event["format"]), 1)
                require(event["spec"] in ("0.3", "0.4"), f"unknown specification {event['spec']}")
                self.origin, self.key = event["origin"], decode_hex(event["key"])
                self.has_loss = event.get("follows") is not None
            case "rotation":
                signature = decode_hex(event["signature"], 64)
                VerifyKey(self.key).verify(format_rotation_message(self.origin, entry), signature)
                require(event["key"] not in self.revoked, "the new key was revoked")
                self.key = decode_hex(event["key"])
            case "revocation":
                require(decode_hex(event["key"]) != self.key, "the current key is revoked")
                self.revoked.add(event["key"])
            case "erasure":
                require(
                    all(require_count(n) < entry["n"] for n in event["entries"]),
                    "an erasure refers to a later entry",
                )
                self.optional_content.update(event["entries"])
            case "recovery" if event.get("accepted_loss") is not None:
                self.has_loss = True
                lost = event["accepted_loss"]["lost_content"]
                self.optional_content.update(n for n in lost if n < entry["n"])
            case "recovery" if event.get("gap") is not None:
                self.has_loss = True
            case other:
                self.has_only_known_events &= other in {*INFORMATIONAL_EVENTS, "recovery"}


def split_lines(data: bytes) -> list[bytes]:
    lines = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    return [line for line in lines if line.strip(WHITESPACE.encode())]


def parse_content_line(line: bytes) -> tuple[int, bytes]:
    """Returns the line's entry index and commitment. The index of a malformed line is -1."""
    try:
        text = line.decode()
        parsed = json.loads(text)
        # The commitment is to the value's original text, which a parser does not preserve.
        decoder, offset, texts = json.JSONDecoder(), 0, {}
        for _ in range(3):
            name, offset = decoder.raw_decode(text, text.index('"', offset))
            start = len(text) - len(text[text.index(":", offset) + 1 :].lstrip(WHITESPACE))
            _, offset = decoder.raw_decode(text, start)
            texts[name] = text[start:offset]
        require(text[offset:].strip(WHITESPACE) == "}", "too many members")
        return require_count(parsed["n"]), sha256(
            decode_hex(parsed["salt"], 16) + texts["value"].encode()
        ).digest()
    except ValueError, TypeError, LookupError:
        return -1, b""


def check_content(chain: Chain, lines: list[bytes]) -> bool:
    """Returns whether every line up to the last is sealed."""
    items = [parse_content_line(line) for line in lines]
    index = sealed_count = 0
    for n, commitment in chain.commitments.items():
        start = index
        while index < len(items) and items[index][0] < n:
            index += 1
        is_valid = index == start and items[index : index + 1] == [(n, commitment)]
        if index < len(items) and items[index][0] == n:
            index += 1
            sealed_count = index if items[index - 1][1] == commitment else sealed_count
        if not is_valid and n not in chain.optional_content:
            raise InvalidLedgerError("the content is missing, differs or follows a stray line", n)
    return sealed_count == len(items)


def read_checkpoint(note: bytes) -> tuple[str, int, str, list[str]]:
    text = note.decode("utf-8-sig").replace("\r\n", "\n").strip()
    origin, size, root, separator, *signatures = text.split("\n")
    require(re.fullmatch("[1-9][0-9]*", size) and not separator, "the checkpoint is damaged")
    require(
        all(line.startswith("— ") for line in signatures),
        "a checkpoint signature line is malformed",
    )
    return origin, int(size), root, signatures


def is_valid_signature(line: str, body: str, origin: str, key: bytes) -> bool:
    try:
        signature = base64.b64decode(line.rpartition(" ")[2])[4:]
        VerifyKey(key).verify(body.encode(), signature)
    except ValueError, BadSignatureError:
        return False
    return line == f"— {origin} {encode_base64(compute_key_id(origin, key) + signature)}"


def read_files(path: Path) -> tuple[bytes, list[bytes], list[bytes] | None]:
    """The checkpoint, the entries' lines, and the content's lines unless they are withheld."""
    if path.is_dir():
        segment_paths = (path / f"content/{number:06}.jsonl" for number in range(10**6))
        content = split_lines(
            b"".join(file.read_bytes() for file in takewhile(Path.exists, segment_paths))
        )
        entries = split_lines((path / "ledger.jsonl").read_bytes())
        require((path / "checkpoint").exists(), "the checkpoint is missing")
        return (path / "checkpoint").read_bytes(), entries, content
    with zipfile.ZipFile(path) as deed:
        names = deed.namelist()
        member_pattern = (
            r"checkpoint|ledger\.jsonl|content\.jsonl|anchors/[0-9]{12}-[0-9a-f]{12}\.json"
        )
        require(all(re.fullmatch(member_pattern, name) for name in names), "a member is unknown")
        require(len(set(names)) == len(names), "a member is repeated")
        content_lines = (
            split_lines(deed.read("content.jsonl")) if "content.jsonl" in names else None
        )
        return deed.read("checkpoint"), split_lines(deed.read("ledger.jsonl")), content_lines


def verify_ledger(path: Path) -> VerifiedLedger:
    """Raises InvalidLedgerError, with the first bad entry if the error belongs to an entry."""
    with attribute_errors_to(None):
        note, lines, content = read_files(path)
        origin, size, root, signatures = read_checkpoint(note)
    chain = Chain()
    for n in range(size):
        with attribute_errors_to(n):
            require(n < len(lines), "the entry is missing")
            chain.add(parse_json(lines[n]))
    with attribute_errors_to(None):
        require_equal("the checkpoint's origin", origin, chain.origin)
        require_equal("the checkpoint's root", root, encode_base64(compute_tree_root(chain.leaves)))
        body = f"{origin}\n{size}\n{root}\n"
        is_signed = any(is_valid_signature(line, body, origin, chain.key) for line in signatures)
        require(is_signed, "the current key did not sign the checkpoint")
    is_content_sealed = content is None or check_content(chain, content)
    is_fully_verified = is_content_sealed and len(lines) == size and chain.has_only_known_events
    return VerifiedLedger(
        size, base64.b64decode(root).hex(), chain.key.hex(), is_fully_verified, chain.has_loss
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        result = verify_ledger(Path(sys.argv[1]))
    except InvalidLedgerError as error:
        sys.exit(f"invalid{'' if error.entry is None else f' at entry {error.entry}'}: {error}")
    except (OSError, zipfile.BadZipFile) as error:
        sys.exit(f"cannot read the ledger: {error}")
    print(f"{result.size} entries with the root {result.root} are sealed by {result.key}")
    if not result.is_fully_verified:
        print("unvouched: bytes follow them, or an event's type is unknown")
        sys.exit(4)
    if result.has_loss:
        print("incomplete: the ledger records that evidence was lost")
        sys.exit(2)
