"""The interface of Bellbook's Python package, with the same ids, reports and receipt bytes."""

import json
import operator
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ._bridge import DeedbookError, Response
from ._requests import (
    Commit,
    InlineText,
    Json,
    Queries,
    Reference,
    StrPath,
    decode_commit,
    execute_operation,
)

Artifact = str | Mapping[str, str | None]
"""Either "scheme:digest[:name]", or a mapping with those keys."""


@contextmanager
def _create_receipt_file(data: bytes = b"") -> Iterator[Path]:
    if not isinstance(data, bytes):
        raise TypeError(f"a receipt is bytes, not {type(data).__name__}")
    with tempfile.TemporaryDirectory(prefix="deedbook") as directory:
        file = Path(directory, "receipt.json")
        file.write_bytes(data)
        yield file


def _to_hex(numbers: list[int]) -> str:
    return bytes(numbers).hex()


class Report:
    """What validating a receipt found. `status` is "clean", "tainted" or "invalid"."""

    def __init__(self, response: Response) -> None:
        self._text = response.text
        report = response.get_result()
        standing = report["standing"]
        self.status: str = report["status"].lower()
        self.is_clean: bool = self.status == "clean"
        self.reason: str | None = report["reason"]
        self.problem: str | None = report["problem"]
        self.spec_version: str = report["spec_version"]
        self.record_count: int = report["record_count"]
        self.checked_records: int = report["checked_records"]
        self.last_time: int = report["last_time"]
        self.head_hash: str = _to_hex(report["head_hash"])
        self.rules_hash: str = _to_hex(report["rules_hash"])
        self.retracted: list[str] = [_to_hex(id) for id in report["retracted_records"]]
        self.tainted: list[str] = [_to_hex(id) for id in report["tainted_records"]]
        self.standing: Json = {
            "compromised": [_to_hex(id) for id in standing["compromised"]],
            "unsound": [_to_hex(id) for id in standing["unsound"]],
            "restorations": {
                _to_hex(id): [_to_hex(by) for by in ids] for id, ids in standing["restorations"]
            },
        }
        self.profiles: list[Json] = [
            {"declaration_matches": None, **profile, "hash": _to_hex(profile["hash"])}
            for profile in report["profiles"]
        ]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        counts = f'records={self.record_count}, spec_version="{self.spec_version}"'
        return f'Report(status="{self.status}", {counts})'


def validate(data: bytes, require_profile: str | Sequence[str] | None = None) -> Report:
    """Replays a receipt. One that is invalid gives a report, not an exception."""
    with _create_receipt_file(data) as file:
        return Report(execute_operation("validate", receipt=file, require_profile=require_profile))


@dataclass(frozen=True, repr=False)
class Record:
    """A record or a verdict, as it was stated."""

    id: str
    kind: str
    time: int
    author_id: str
    author_type: str
    signed: bool
    evidence: str
    schema: str
    refs: list[dict[str, str]]
    payload_json: str

    def __repr__(self) -> str:
        return f'Record(kind="{self.kind}", time={self.time}, id={self.id[:12]}...)'


class Receipt(Queries):
    """A parsed receipt. Reading does not verify it; each query does."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        with _create_receipt_file(data) as file:
            response = execute_operation("list_receipt_records", receipt=file).require_success()
        self.records: list[Record] = [Record(**record) for record in response.items]
        self.spec_version: str = response.get_result()["spec_version"]

    def _execute_query(self, name: str, argument: Reference | None) -> Response:
        with _create_receipt_file(self._data) as file:
            return execute_operation("query", name=name, argument=argument, receipt=file)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f'Receipt(spec_version="{self.spec_version}", records={len(self)})'


def read(data: bytes) -> Receipt:
    """Parses a receipt, or raises ValueError."""
    return Receipt(data)


def default_rules(
    authors: Mapping[str, str],
    max_context: int = 200,
    admins: Sequence[str] | None = None,
    reaffirmers: Sequence[str] | None = None,
    signed: bool = False,
    author_keys: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """Rules that meet bellbook-core-v1, as JSON. `authors` gives each actor's role."""
    response = execute_operation(
        "rules_init",
        author=[f"{actor}:{role}" for actor, role in authors.items()],
        max_context=max_context,
        admin=admins,
        reaffirmer=reaffirmers,
        signed=signed,
        author_key=[
            f"{actor}:{key}" for actor, keys in (author_keys or {}).items() for key in keys
        ],
    )
    return json.dumps(response.get_result(), separators=(",", ":"), ensure_ascii=False)


def _encode_artifacts(artifacts: Sequence[Artifact] | None) -> list[str] | None:
    def format_artifact(artifact: Artifact) -> str:
        if isinstance(artifact, str):
            return artifact
        parts = [artifact.get(key) for key in ("scheme", "digest", "name")]
        if None in parts[:2] or not artifact.keys() <= {"scheme", "digest", "name"}:
            raise ValueError("an artifact has a scheme, a digest and perhaps a name")
        return ":".join(part for part in parts if part is not None)

    # An empty list is recorded as one, which a request states as one empty value.
    return (
        None if artifacts is None else [format_artifact(artifact) for artifact in artifacts] or [""]
    )


class Writer(Queries):
    """Records exactly what Bellbook would under `rules`, in a sealed Deedbook ledger.

    Each commit is durable when its method returns. Unlike Bellbook's, many writers and threads may
    share one log. `signers` maps actors to their secrets. Nothing is redacted: a record that seems
    to hold a secret raises ValueError, unless `allow_secret` is set.
    """

    def __init__(
        self,
        log_dir: StrPath,
        rules: str,
        signers: Mapping[str, str | bytes] | None = None,
        *,
        allow_secret: bool = False,
    ) -> None:
        self._settings = {
            "log": log_dir if "://" in str(log_dir) else Path(log_dir).absolute(),
            "rules": InlineText(rules),
            "allow_secret": allow_secret,
        }
        self._signing_keys = {
            actor: InlineText(key.hex() if isinstance(key, bytes) else key)
            for actor, key in (signers or {}).items()
        }
        for actor, key in self._signing_keys.items() or [(None, None)]:
            self._execute("check_signer", author=actor, sign_key=key).require_success()
        try:
            self._read_head()
        except DeedbookError as error:
            raise RuntimeError(f"cannot open the log: {error}") from None

    def _execute(self, operation: str, /, **members: object) -> Response:
        return execute_operation(operation, self._settings, **members)

    def _execute_query(self, name: str, argument: Reference | None) -> Response:
        return self._execute("query", name=name, argument=argument)

    def _commit_record(self, operation: str, author: str, /, **members: object) -> Commit:
        sign_key = self._signing_keys.get(author)
        return decode_commit(self._execute(operation, author=author, sign_key=sign_key, **members))

    def _read_head(self) -> Json:
        return self._execute("head").get_result()

    @property
    def head(self) -> str:
        """The id of the last verdict, or zeros."""
        return str(self._read_head()["head"])

    @property
    def records(self) -> list[Record]:
        return read(self.receipt()).records

    def __len__(self) -> int:
        return int(self._read_head()["count"])

    def __repr__(self) -> str:
        return f"Writer(records={len(self)})"

    def receipt(self, profiles: Sequence[str] | None = None) -> bytes:
        """The log as a canonical receipt, which declares these profiles."""
        with _create_receipt_file() as file:
            self._execute("export", out=file, profile=profiles).require_success()
            return file.read_bytes()

    def request(self, author: str, objective: str) -> Commit:
        return self._commit_record("request_add", author, objective=objective)

    def requirement(
        self,
        author: str,
        request: Reference,
        key: str,
        description: str,
        *,
        required: bool = True,
        expected_evidence: str | None = None,
        provenance: str | None = None,
    ) -> Commit:
        return self._commit_record(
            "requirement_add",
            author,
            request=request,
            key=key,
            description=description,
            optional=not required,
            expected_evidence=expected_evidence,
            provenance=provenance,
        )

    def candidate(
        self,
        author: str,
        git_tree: str,
        *,
        git_commit: str | None = None,
        algo: str = "sha1",
        note: str | None = None,
        continues: Reference | None = None,
        parent: Reference | None = None,
        derives_from: Sequence[Reference] | None = None,
        upgrades: Reference | None = None,
        manifest: StrPath | None = None,
        artifacts: Sequence[Artifact] | None = None,
    ) -> Commit:
        return self._commit_record(
            "candidate_add",
            author,
            git_tree=git_tree,
            git_commit=git_commit,
            algo=algo,
            note=note,
            continues=continues,
            parent=parent,
            derives_from=derives_from,
            upgrades=upgrades,
            manifest=manifest,
            artifact=_encode_artifacts(artifacts),
        )

    def evaluate(
        self,
        author: str,
        candidate: Reference,
        criterion: str,
        *,
        passed: bool = False,
        failed: bool = False,
        score: int | None = None,
        scale: int | None = None,
        procedure: str | None = None,
        uses: Sequence[Reference] | None = None,
        blocked: bool = False,
        insufficient: bool = False,
        stale: bool = False,
        not_run: bool = False,
        evaluator: str | None = None,
        evaluator_version: str | None = None,
        procedure_hash: str | None = None,
        input_hash: str | None = None,
        basis: str | None = None,
        requirements: Sequence[Reference] | None = None,
        artifacts: Sequence[Artifact] | None = None,
        attested: bool = False,
    ) -> Commit:
        return self._commit_record(
            "eval_add",
            author,
            candidate=candidate,
            criterion=criterion,
            passed=passed,
            failed=failed,
            score=None if score is None else operator.index(score),
            scale=scale,
            procedure=procedure,
            uses=uses,
            blocked=blocked,
            insufficient=insufficient,
            stale=stale,
            not_run=not_run,
            evaluator=evaluator,
            evaluator_version=evaluator_version,
            procedure_hash=procedure_hash,
            input_hash=input_hash,
            basis=basis,
            requirement=requirements,
            artifact=_encode_artifacts(artifacts),
            attested=attested,
        )

    def select(
        self,
        author: str,
        objective: str,
        consider: Sequence[Reference],
        *,
        choose: Sequence[Reference] | None = None,
        uses_eval: Sequence[Reference] | None = None,
        none: bool = False,
        replaces: Reference | None = None,
        rationale: str | None = None,
    ) -> Commit:
        return self._commit_record(
            "select",
            author,
            objective=objective,
            consider=consider,
            choose=choose,
            uses_eval=uses_eval,
            none=none,
            replaces=replaces,
            rationale=rationale,
        )

    def retract(self, author: str, target: Reference, reason: str) -> Commit:
        return self._commit_record("retract", author, target=target, reason=reason)
