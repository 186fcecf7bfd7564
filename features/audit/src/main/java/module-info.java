/** Proofs, time stamps, witnesses and erasure. */
module dev.deedbook.audit {
  requires transitive dev.deedbook.ledger;
  requires java.net.http;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.jsoup;

  exports dev.deedbook.audit;
}
