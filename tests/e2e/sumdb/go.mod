module deedbook.invalid/sumdb-check

go 1.27.0

require golang.org/x/mod v0.24.0
