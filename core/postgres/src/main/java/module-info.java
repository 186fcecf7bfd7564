/** A ledger in PostgreSQL. */
module dev.deedbook.postgres {
  requires transitive dev.deedbook.ledger;
  requires com.kohlschutter.junixsocket.nativecommon;
  requires java.sql;
  requires org.newsclub.net.unix;
  requires org.postgresql.jdbc;

  exports dev.deedbook.postgres;
}
