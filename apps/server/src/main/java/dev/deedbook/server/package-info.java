/**
 * The ledger service. It translates between HTTP and the api module. {@code openapi.json} describes
 * its routes.
 */
@NullMarked
package dev.deedbook.server;

import org.jspecify.annotations.NullMarked;
