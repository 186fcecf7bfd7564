"""Writes small ledgers, valid or invalid, signed with published test keys."""

import json
from hashlib import sha256, sha512
from typing import Any

import rfc8785
import verify
from nacl import bindings
from nacl.signing import SigningKey
from verify import JsonObject, encode_base64

FIRST_KEY, SECOND_KEY, THIRD_KEY = (SigningKey(bytes([number]) * 32) for number in (1, 2, 3))
ORIGIN = "deedbook/conformance"
TIMESTAMP = "2027-01-31T09:30:00.000Z"
ENTRIES, CHECKPOINT, CONTENT = "ledger.jsonl", "checkpoint", "content/000000.jsonl"
SPACE = bytes(32)
RULES: JsonObject = {
    "space": list(SPACE),
    "kind_schema_map": [
        [list(sha256(f"bellbook.{kind.lower()}.v1".encode()).digest()), kind]
        for kind in ("Verdict", "Request")
    ],
    "signature_required_kinds": [],
    "author_keys": {},
    "author_roles": {"user": "User"},
    "admin_retraction_actors": [],
    "allowed_summary_types": [],
    "evidence_thresholds": {},
    "max_context_records": 200,
}


def format_public_key(key: SigningKey) -> str:
    return key.verify_key.encode().hex()


def create_rejection(reason: str) -> JsonObject:
    return {"result": "Reject", "reason": reason}


def format_note(body: str, origin: str, key: bytes, signature: bytes) -> str:
    return f"{body}\n— {origin} {encode_base64(verify.compute_key_id(origin, key) + signature)}\n"


def sign_with_neutral_r(body: str) -> bytes:
    """A signature by the first key whose nonce is 0. It satisfies the equation."""
    neutral = (1).to_bytes(32, "little")
    secret = bindings.crypto_sign_ed25519_sk_to_curve25519(
        bytes(FIRST_KEY) + bytes(FIRST_KEY.verify_key)
    )
    challenge = sha512(neutral + bytes(FIRST_KEY.verify_key) + body.encode()).digest()
    reduced = bindings.crypto_core_ed25519_scalar_reduce(challenge)
    return neutral + bindings.crypto_core_ed25519_scalar_mul(reduced, secret)


def create_request_data(objective: str) -> JsonObject:
    return {"attachments": [], "objective": objective, "parent_request_id": None, "scope": [0] * 32}


class LedgerBuilder:
    """Each method adds an entry with correct hashes, even if the entry is otherwise invalid."""

    def __init__(self, **header: Any) -> None:
        self.entries: list[JsonObject] = []
        self.content = ""
        self.key = FIRST_KEY
        defaults = {"type": "header", "format": 1, "spec": "0.4", "origin": ORIGIN}
        self.add_entry(
            {"event": defaults | {"key": format_public_key(FIRST_KEY), "rules": RULES} | header}
        )

    def create_entry_fields(self) -> JsonObject:
        prev = self.entries[-1]["hash"] if self.entries else "0" * 64
        return {"n": len(self.entries), "at": TIMESTAMP, "prev": prev}

    def add_entry(self, members: JsonObject) -> LedgerBuilder:
        entry = self.create_entry_fields() | members
        self.entries.append(entry | {"hash": verify.compute_leaf_hash(entry).hex()})
        return self

    def add_event(self, event_type: str, **members: Any) -> LedgerBuilder:
        return self.add_entry({"event": {"type": event_type, **members}})

    def add_record(
        self,
        overrides: JsonObject,
        verdict: JsonObject | None = None,
        signer: SigningKey | None = None,
        **members: Any,
    ) -> LedgerBuilder:
        record: JsonObject = {
            "kind": "Request",
            "author": {"id": "user", "type": "User"},
            "data": create_request_data("more"),
            "refs": [],
            "evidence": "Reported",
            "schema": "bellbook.request.v1",
            "time": 1 + 2 * sum("record" in entry for entry in self.entries),
            "thread": SPACE.hex(),
            "space": SPACE.hex(),
        } | overrides
        if signer:
            form = {
                "domain": "bellbook.record-signature.v0.3",
                "record": verify.create_id_form(record),
            }
            sig = signer.sign(rfc8785.dumps(form)).signature  # type: ignore[arg-type]
            record["author"]["signature"] = {"key_id": format_public_key(signer), "sig": sig.hex()}
        record["id"] = verify.compute_record_id(record)
        verdict = verdict or {"result": "Accept"}
        verdict = verdict | {"id": verify.compute_verdict_id(verdict, record)}
        return self.add_entry({"record": record, "verdict": verdict, **members})

    def add_request(
        self, objective: str, content: str | None = None, **members: Any
    ) -> LedgerBuilder:
        if content is not None:
            n = len(self.entries)
            salt = bytes([n]) * 16
            self.content += f'{{"n":{n},"salt":"{salt.hex()}","value":{content}}}\n'
            members["content"] = sha256(salt + content.encode()).hexdigest()
        return self.add_record({"data": create_request_data(objective)}, **members)

    def rotate_key(self, key: SigningKey, signer: SigningKey | None = None) -> LedgerBuilder:
        message = verify.format_rotation_message(
            ORIGIN, self.create_entry_fields() | {"event": {"key": format_public_key(key)}}
        )
        signature = (signer or self.key).sign(message).signature
        self.key = key
        return self.add_event(
            "rotation", key=format_public_key(key), signature=signature.hex(), hash_key=""
        )

    def format_checkpoint_body(self, origin: str) -> str:
        root = verify.compute_tree_root([bytes.fromhex(entry["hash"]) for entry in self.entries])
        return f"{origin}\n{len(self.entries)}\n{encode_base64(root)}\n"

    def sign_checkpoint(self, origin: str = ORIGIN, signer: SigningKey | None = None) -> str:
        key, body = signer or self.key, self.format_checkpoint_body(origin)
        return format_note(body, origin, key.verify_key.encode(), key.sign(body.encode()).signature)

    def to_files(self, signer: SigningKey | None = None) -> dict[str, str]:
        lines = "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in self.entries)
        return {
            ENTRIES: lines,
            CHECKPOINT: self.sign_checkpoint(signer=signer),
            CONTENT: self.content,
        }
