"""Validates each export with the reference library of its standard."""

import base64
import json
import os
from pathlib import Path

import pytest
from conftest import CHECKOUT, run_deedbook, run_deedbook_json

bellbook = pytest.importorskip("bellbook")
cbor2 = pytest.importorskip("cbor2")
cose = pytest.importorskip("pycose.messages")
cose_keys = pytest.importorskip("pycose.keys")
dsse = pytest.importorskip("securesystemslib.dsse")
in_toto = pytest.importorskip("in_toto_attestation.v1.statement")
in_toto_schema = pytest.importorskip("in_toto_attestation.v1.statement_pb2")
json_format = pytest.importorskip("google.protobuf.json_format")
otlp = pytest.importorskip("opentelemetry.proto.logs.v1.logs_pb2")
prov = pytest.importorskip("prov.model")
signer = pytest.importorskip("securesystemslib.signer")
signer_errors = pytest.importorskip("securesystemslib.exceptions")

SPECIAL_CHARACTERS = 'a "b" \\ <script>é😀\u2028 %2F #x _:r1/.'
EPOCH_SECONDS = 1_800_000_000
TREES = {"first": "1" * 40, "rival": "2" * 64, "built": "3" * 40, "orphan": "4" * 40}


class LedgerFixture:
    """A session and two selections whose benchmark is retracted. One of them is reaffirmed."""

    def __init__(self, directory):
        self.directory = directory
        self.ids = {}
        self.environment = os.environ | {
            "DEEDBOOK_HOME": str(directory / "home"),
            "DEEDBOOK_LOG": str(directory / "log"),
            "SOURCE_DATE_EPOCH": str(EPOCH_SECONDS),
        }
        self.run_command("import", CHECKOUT / "examples/session.jsonl")
        self.run_command("actor", "add", SPECIAL_CHARACTERS)
        self.add_candidate("first", "--author", SPECIAL_CHARACTERS)
        self.add_candidate("rival", "--algo", "sha256")
        self.add_evaluation("bench", "first", "speed", "--passed")
        self.add_evaluation("ratio", "first", "ratio", "--passed", "--uses", "bench")
        self.add_evaluation("tests", "first", SPECIAL_CHARACTERS, "--passed")
        self.add_evaluation(
            "size", "rival", "size", "--score", "12.5", "--evaluator", SPECIAL_CHARACTERS
        )
        for name, winner in [("round", "first"), ("detour", "rival")]:
            choice = [
                "--among",
                "first",
                "rival",
                "--choose",
                winner,
                "--objective",
                SPECIAL_CHARACTERS,
            ]
            evidence = ["bench", "size"] if winner == "rival" else ["bench"]
            self.add_record(name, "select", *choice, "--uses-eval", *evidence)
        self.add_candidate("built", "--continues", "round", "--parent", "first")
        self.add_candidate("orphan", "--continues", "detour", "--parent", "rival")
        self.add_record("retraction", "retract", "bench", "--reason", SPECIAL_CHARACTERS)
        self.add_record("again", "select", "--replaces", "round", "--uses-eval", "tests")
        self.key = self.run_command("key", "public").strip()
        self.receipt = self.export("receipt")
        self.records = json.loads(self.receipt)["records"]
        self.report = bellbook.validate(self.receipt)

    def run_command(self, *arguments):
        return run_deedbook(*arguments, env=self.environment, cwd=self.directory)

    def add_record(self, name, *arguments):
        self.ids[name] = json.loads(self.run_command(*arguments, "--name", name, "--json"))["id"]

    def add_candidate(self, name, *arguments):
        self.add_record(name, "candidate", "add", "--git-tree", TREES[name], *arguments)

    def add_evaluation(self, name, candidate_name, criterion, *arguments):
        self.add_record(
            name, "eval", "add", "--candidate", candidate_name, "--criterion", criterion, *arguments
        )

    def export(self, export_format):
        self.run_command("export", "--format", export_format, "--out", export_format)
        return (self.directory / export_format).read_bytes()

    def assert_agrees_with_bellbook(self, properties):
        def find_ids_with(name, value=True):
            return {
                id_
                for id_, record_properties in properties.items()
                if record_properties.get(name) == value
            }

        ids = self.ids
        assert set(properties) == {bytes(record["id"]).hex() for record in self.records}
        assert find_ids_with("retracted") == set(self.report.retracted) == {ids["bench"]}
        assert find_ids_with("tainted") == set(self.report.tainted) >= {ids["ratio"], ids["round"]}
        standing = self.report.standing
        assert (
            find_ids_with("standing", "compromised")
            == set(standing["compromised"])
            == {ids["orphan"]}
        )
        assert find_ids_with("standing", "unsound") == set(standing["unsound"])
        assert {ids["built"], ids["again"]} <= find_ids_with("standing", "sound")
        assert properties[ids["first"]]["author_id"] == SPECIAL_CHARACTERS
        assert find_ids_with("session", "7c1e4a52-example")


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    return LedgerFixture(tmp_path_factory.mktemp("exports"))


def read_prov(content):
    def reject_duplicates(members):
        assert len(dict(members)) == len(members)
        return dict(members)

    json.loads(content, object_pairs_hook=reject_duplicates)
    return prov.ProvDocument.deserialize(content=content, format="json")


def list_entities(document):
    return {
        entity.identifier.localpart: {name.localpart: value for name, value in entity.attributes}
        for entity in document.get_records(prov.ProvEntity)
        if entity.identifier.namespace.prefix == "record"
    }


def list_relations(document, relation):
    return {
        tuple(end.localpart for end in record.args[:2]) for record in document.get_records(relation)
    }


def test_prov_contains_the_graph_and_the_retractions(ledger):
    document = read_prov(ledger.export("prov"))
    ids = ledger.ids
    ledger.assert_agrees_with_bellbook(list_entities(document))
    assert list_entities(document)[ids["tests"]]["criterion"] == SPECIAL_CHARACTERS
    assert list_relations(document, prov.ProvInvalidation) == {(ids["bench"], ids["retraction"])}
    assert (ids["built"], ids["first"]) in list_relations(document, prov.ProvDerivation)
    assert list_relations(document, prov.ProvUsage) == {
        (bytes(record["id"]).hex(), bytes(ref["target"]).hex())
        for record in ledger.records
        for ref in record["refs"]
        if ref["type"] in ("Use", "Require")
    }
    revisions = [
        [end.localpart for end in derivation.args[:2]]
        for derivation in document.get_records(prov.ProvDerivation)
        if prov.PROV["Revision"] in derivation.get_asserted_types()
    ]
    assert revisions == [[ids["again"], ids["round"]]]
    ((delegate, responsible),) = list_relations(document, prov.ProvDelegation)
    assert (delegate.split("-")[0], responsible.split("-")[0]) == ("Provider", "User")
    assert SPECIAL_CHARACTERS in {agent.label for agent in document.get_records(prov.ProvAgent)}
    declared = {element.identifier for element in document.get_records(prov.ProvElement)}
    for relation in document.get_records(prov.ProvRelation):
        assert set(relation.args[:2]) <= declared


def read_otlp(content):
    """Parses strictly. OTLP encodes trace ids in hex, but protobuf's JSON uses base64."""
    records = []
    for line in content.splitlines():
        message = json.loads(line)
        for record in message["resourceLogs"][0]["scopeLogs"][0]["logRecords"]:
            record["traceId"] = base64.b64encode(bytes.fromhex(record["traceId"])).decode()
        logs = json_format.ParseDict(message, otlp.LogsData(), ignore_unknown_fields=False)
        records += logs.resource_logs[0].scope_logs[0].log_records
    return records


def read_attributes(record):
    def decode_value(value):
        field_value = getattr(value, value.WhichOneof("value"))
        return (
            [decode_value(item) for item in field_value.values]
            if value.HasField("array_value")
            else field_value
        )

    return {
        pair.key.removeprefix("deedbook."): decode_value(pair.value) for pair in record.attributes
    }


def test_otlp_contains_each_record_and_verdict(ledger):
    logs = read_otlp(ledger.export("otlp"))
    ledger.assert_agrees_with_bellbook(
        {read_attributes(log)["id"]: read_attributes(log) for log in logs}
    )
    for log, record in zip(logs, ledger.records, strict=True):
        properties = read_attributes(log)
        assert log.body.string_value.encode() == bytes(record["data"])
        assert log.trace_id == bytes(record["thread"][:16])
        assert (properties["time"], properties["kind"]) == (record["time"], record["kind"])
        assert (log.severity_number, log.severity_text) == (0, "")
        assert log.observed_time_unix_nano > 0
        for ref in record["refs"]:
            assert bytes(ref["target"]).hex() in properties["refs." + ref["type"].lower()]
    first_prompt = next(log for log in logs if read_attributes(log)["kind"] == "Request")
    assert first_prompt.time_unix_nano == 1_799_055_007 * 10**9


def test_in_toto_statements_are_signed_and_report_no_unsound_pass(ledger):
    key = signer.SSlibKey(ledger.key, "ed25519", "ed25519", {"public": ledger.key})
    predicates = {}
    for line, name in zip(ledger.export("in-toto").splitlines(), TREES, strict=True):
        envelope = dsse.Envelope.from_dict(json.loads(line))
        assert envelope.verify([key], 1)
        assert envelope.payload_type == "application/vnd.in-toto+json"
        statement = json_format.Parse(envelope.payload, in_toto_schema.Statement())
        in_toto.Statement.copy_from_pb(statement).validate()
        assert statement.type == in_toto.STATEMENT_TYPE_URI
        assert [dict(subject.digest) for subject in statement.subject] == [{"gitTree": TREES[name]}]
        predicates[name] = json.loads(envelope.payload)["predicate"]
        envelope.payload += b" "
        with pytest.raises(signer_errors.VerificationError):
            envelope.verify([key], 1)

    standing = [predicate["candidate"]["standing"] for predicate in predicates.values()]
    assert standing == ["sound", "sound", "sound", "compromised"]
    first = predicates["first"]
    outcomes = [(item["criterion"], item["outcome"]) for item in first["evaluations"]]
    assert outcomes == [
        ("speed", "retracted"),
        ("ratio", "tainted"),
        (SPECIAL_CHARACTERS, "passed"),
    ]
    assert [item["standing"] for item in first["chosen_by"]] == ["unsound", "sound"]
    (size,) = predicates["rival"]["evaluations"]
    assert (size["outcome"], size["score"], size["evaluator"]) == (
        "scored",
        "12.5",
        SPECIAL_CHARACTERS,
    )
    assert first["history"]["head_hash"] == ledger.report.head_hash


def test_the_attestation_states_the_head_that_bellbook_computes(ledger):
    expected = {
        "head_hash": list(bytes.fromhex(ledger.report.head_hash)),
        "record_count": ledger.report.record_count,
        "spec_version": ledger.report.spec_version,
        "timestamp": "2027-01-15T08:00:00Z",
    }
    assert ledger.export("attestation") == json.dumps(expected, separators=(",", ":")).encode()


def test_the_scitt_statement_signs_the_checkpoint(ledger):
    content = ledger.export("scitt")
    checkpoint = (ledger.directory / "log/checkpoint").read_bytes()
    message = cose.CoseMessage.decode(content)
    assert isinstance(message, cose.Sign1Message)
    message.key = cose_keys.OKPKey(crv="Ed25519", x=bytes.fromhex(ledger.key))
    assert message.verify_signature()
    assert message.payload == checkpoint
    message.payload += b" "
    assert not message.verify_signature()

    header = cbor2.loads(content).value[0]
    origin = checkpoint.decode().splitlines()[0]
    assert cbor2.loads(header) == {
        1: -8,
        3: "text/plain; charset=utf-8",
        4: bytes.fromhex(ledger.key),
        15: {1: f"urn:deedbook:key:{ledger.key}", 2: origin, 6: EPOCH_SECONDS},
    }
    for encoded in (content, header):
        assert cbor2.dumps(cbor2.loads(encoded), canonical=True) == encoded


def test_rejected_records_of_a_bellbook_log_have_no_effect():
    rules = bellbook.default_rules({"agent": "provider", "other": "provider"})
    Path("rules.json").write_text(rules)
    writer = bellbook.Writer("log", rules)
    accepted = writer.candidate(author="agent", git_tree=TREES["first"])
    assert not writer.candidate(author="agent", git_tree="no tree").accepted
    refused = writer.retract(author="other", target=accepted.id, reason="not mine to retract")
    assert not refused.accepted
    del writer
    Path("key").write_text("07" * 32)

    def export(export_format, *arguments):
        source = ["--log", "log", "--rules", "rules.json"]
        assert (
            run_deedbook_json(
                "export", "--format", export_format, "--out", export_format, *source, *arguments
            )["format"]
            == export_format
        )
        return Path(export_format).read_bytes()

    document = read_prov(export("prov"))
    assert not list_relations(document, prov.ProvInvalidation)
    candidates = [item for item in list_entities(document).values() if item["kind"] == "Candidate"]
    assert [(item["accepted"], item.get("standing")) for item in candidates] == [
        (True, "sound"),
        (False, None),
    ]
    logs = read_otlp(export("otlp"))
    assert [read_attributes(log).get("accepted") for log in logs[::2]] == [True, False, False]
    assert {log.time_unix_nano for log in logs} == {0}
    assert len(export("in-toto", "--sign-key", "key").splitlines()) == 1
