/** Other tools' formats, one in each package. */
module dev.deedbook.formats {
  requires transitive dev.deedbook.runs;
  requires dev.deedbook.decisions;
  requires com.fasterxml.jackson.dataformat.cbor;
  requires com.fasterxml.jackson.core;
  requires com.google.crypto.tink;
  requires com.google.protobuf;

  exports dev.deedbook.bellbook;
  exports dev.deedbook.bernstein;
  exports dev.deedbook.bundle;
  exports dev.deedbook.evidence;
  exports dev.deedbook.intoto;
  exports dev.deedbook.otlp;
  exports dev.deedbook.projection;
  exports dev.deedbook.prov;
  exports dev.deedbook.pythonjson;
  exports dev.deedbook.scitt;
  exports dev.deedbook.spans;
  exports dev.deedbook.trace;
}
