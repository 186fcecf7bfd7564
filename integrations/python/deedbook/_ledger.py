"""The short way to record decisions, and to read and verify a ledger."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ._bridge import DeedbookError, Response
from ._requests import (
    Commit,
    Json,
    Queries,
    Reference,
    StrPath,
    decode_commit,
    encode_scalar,
    execute_operation,
)

References = Reference | Sequence[Reference]


@dataclass(frozen=True)
class Verification:
    """What `deedbook verify` found. It is true only if the answer is "Clean"."""

    answer: str
    exit_code: int
    summary: str
    details: Json

    def __bool__(self) -> bool:
        return self.exit_code == 0

    def __str__(self) -> str:
        return self.summary


def _decode_verification(response: Response) -> Verification:
    details = response.get_result()
    if "cause" in details:
        raise DeedbookError(f"cannot verify: {details['cause']}", response.exit_code)
    return Verification(details["answer"], response.exit_code, details["summary"], details)


def verify(
    path: StrPath,
    *,
    trust: StrPath | Sequence[StrPath] | None = None,
    any_signer: bool = False,
    delivery: bool = False,
    tree: StrPath | None = None,
    require_profile: str | Sequence[str] | None = None,
) -> Verification:
    """Verifies a ledger, a .deed file or a receipt. It raises only if there is nothing to read."""
    response = execute_operation(
        "verify",
        input=path,
        trust=trust,
        any_signer=any_signer,
        delivery=delivery,
        tree=tree,
        require_profile=require_profile,
    )
    return _decode_verification(response)


class Ledger(Queries):
    """A ledger, with a method for each command; `deedbook COMMAND --help` explains the arguments.

    `folder` is the working directory: it locates the Git repository, and the nearest .deedbook
    unless `log` names a ledger. It is safe to use from many threads. A record that the verifier
    rejects raises DeedbookError here, so that a mistake is not passed over.
    """

    def __init__(self, log: StrPath | None = None, *, folder: StrPath | None = None) -> None:
        self._settings = {"working_directory": Path(folder or ".").absolute(), "log": log}

    def _execute(self, operation: str, /, **members: object) -> Response:
        return execute_operation(operation, self._settings, **members)

    def _get_result(self, operation: str, /, **members: object) -> Json:
        return self._execute(operation, **members).require_success().get_result()

    def _commit_record(self, operation: str, /, **members: object) -> Commit:
        return decode_commit(self._execute(operation, **members).require_success())

    def _execute_query(self, name: str, argument: Reference | None) -> Response:
        return self._execute("query", name=name, argument=argument)

    def init(self, *, signed: bool = False) -> None:
        self._get_result("init", signed=signed)

    def add_actor(self, name: str, *, role: str | None = None, admin: bool = False) -> None:
        self._get_result("actor_add", name=name, role=role, admin=admin)

    def public_key(self) -> str:
        return str(self._get_result("key_public")["key"])

    def import_paths(self, *paths: StrPath) -> Json:
        """Imports transcripts or a Bellbook receipt, and returns the counts."""
        return self._get_result("import", paths=paths)

    def append(
        self,
        actor: str,
        action: str,
        target: str,
        *,
        details: object = None,
        failed: bool = False,
        key: str | None = None,
    ) -> str:
        """Records one plain statement, and returns its id."""
        text = None if details is None else json.dumps(details, allow_nan=False)
        return str(
            self._get_result(
                "append",
                actor=actor,
                action=action,
                target=target,
                details=text,
                failed=failed,
                key=key,
            )["id"]
        )

    def request(
        self, objective: str, *, name: str | None = None, author: str | None = None
    ) -> Commit:
        return self._commit_record("request_add", objective=objective, name=name, author=author)

    def requirement(
        self,
        key: str,
        description: str,
        *,
        optional: bool = False,
        command: str | Sequence[StrPath] | None = None,
        protect: StrPath | Sequence[StrPath] | None = None,
        base: str | None = None,
        request: Reference | None = None,
        author: str | None = None,
    ) -> Commit:
        """Only `command` can meet it, and checks take the files in `protect` from `base`."""
        if command is not None and not isinstance(command, str):
            command = shlex.join(map(encode_scalar, command))
        return self._commit_record(
            "requirement_add",
            key=key,
            description=description,
            optional=optional,
            command=command,
            protect=protect,
            base=base,
            request=request,
            author=author,
        )

    def candidate(
        self,
        revision: str | None = None,
        *,
        name: str | None = None,
        parent: Reference | None = None,
        derives_from: References | None = None,
        root: bool = False,
        note: str | None = None,
        author: str | None = None,
    ) -> Commit:
        """Records a Git revision, or the working tree."""
        return self._commit_record(
            "candidate_add",
            revision=revision,
            name=name,
            parent=parent,
            derives_from=derives_from,
            root=root,
            note=note,
            author=author,
        )

    def check(
        self,
        criterion: str,
        command: Sequence[StrPath] = (),
        *,
        candidate: References | None = None,
        all: bool = False,
        requirement: str | Sequence[str] | None = None,
        reason: str | None = None,
        score: bool = False,
        junit: str | None = None,
        timeout: int | None = None,
        author: str | None = None,
    ) -> list[Json]:
        """Runs a command on each candidate's tree. Returns their results, passing or not.

        The default `command` is the one that `requirement` pins. A pass supersedes the failure of
        another command only with a `reason`.
        """
        if isinstance(command, str):
            raise TypeError("a command is a list of words, such as ['pytest', '-q']")
        response = self._execute(
            "check",
            command=command,
            criterion=criterion,
            candidate=candidate,
            all=all,
            requirement=requirement,
            reason=reason,
            score=score,
            junit=junit,
            timeout=timeout,
            author=author,
        )
        return list(response.get_result()["results"])

    def evaluate(
        self,
        criterion: str,
        outcome: bool | float,
        *,
        candidate: Reference | None = None,
        requirement: str | Sequence[str] | None = None,
        procedure: str | None = None,
        reason: str | None = None,
        author: str | None = None,
    ) -> Commit:
        """Records a pass, a failure or a score that was found elsewhere."""
        grade = (
            {"passed": outcome, "failed": not outcome}
            if isinstance(outcome, bool)
            else {"score": outcome}
        )
        return self._commit_record(
            "eval_add",
            criterion=criterion,
            candidate=candidate,
            requirement=requirement,
            procedure=procedure,
            reason=reason,
            author=author,
            **grade,
        )

    def select(
        self,
        *,
        by: str | None = None,
        among: Sequence[Reference] | None = None,
        lowest: bool = False,
        choose: References | None = None,
        uses_eval: References | None = None,
        replaces: Reference | None = None,
        objective: str | None = None,
        name: str | None = None,
        author: str | None = None,
    ) -> Commit:
        return self._commit_record(
            "select",
            by=by,
            among=among,
            lowest=lowest,
            choose=choose,
            uses_eval=uses_eval,
            replaces=replaces,
            objective=objective,
            name=name,
            author=author,
        )

    def retract(
        self,
        target: Reference | None = None,
        *,
        criterion: str | None = None,
        reason: str | None = None,
        dry_run: bool = False,
        author: str | None = None,
    ) -> Json:
        """Returns what is retracted, tainted and compromised, and what to reaffirm."""
        return self._get_result(
            "retract",
            target=target,
            criterion=criterion,
            reason=reason,
            dry_run=dry_run,
            author=author,
        )

    def deliver(
        self, out: StrPath, candidate: Reference | None = None, *, request: Reference | None = None
    ) -> Json:
        """Claims and exports a delivery, or raises with the requirements that are not met."""
        response = self._execute("deliver", candidate=candidate, out=out, request=request)
        delivery = response.get_result()
        if not delivery["accepted"]:
            raise DeedbookError(
                "not delivered: " + "; ".join(delivery["problems"]), response.exit_code
            )
        return delivery

    def log(
        self,
        *,
        session: str | None = None,
        actor: str | None = None,
        tool: str | None = None,
        target: str | None = None,
        kind: str | None = None,
        outcome: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int = 0,
    ) -> list[Json]:
        """The entries that pass every filter, oldest first: all, or the newest `limit`."""
        response = self._execute(
            "log",
            session=session,
            actor=actor,
            tool=tool,
            target=target,
            kind=kind,
            outcome=outcome,
            since=since,
            until=until,
            limit=limit,
        )
        return response.require_success().items

    def show(self, reference: Reference = "last") -> Json:
        return self._get_result("show", id=reference)

    def review(
        self,
        *sessions: str,
        all: bool = False,
        actor: str | None = None,
        tool: str | None = None,
        target: str | None = None,
        kind: str | None = None,
        outcome: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int | None = None,
    ) -> list[Json]:
        """The claims, checks and risky actions of each selected session; by default, of the last.

        An unsupported claim raises no error: see each claim's `status`.
        """
        response = self._execute(
            "review",
            sessions=sessions,
            all=all,
            actor=actor,
            tool=tool,
            target=target,
            kind=kind,
            outcome=outcome,
            since=since,
            until=until,
            limit=limit,
        )
        if response.result is None:
            raise response.create_error()
        return response.items

    def stats(self) -> Json:
        return self._get_result("stats")

    def lineage(self) -> list[Json]:
        """Every candidate, with its standing and why."""
        return list(self._get_result("lineage")["candidates"])

    def export(self, out: StrPath, *, with_content: bool = False) -> None:
        self._get_result("export", out=out, with_content=with_content)

    def verify(self) -> Verification:
        return _decode_verification(self._execute("verify"))
