/**
 * What each agent's package implements: {@link dev.deedbook.agent.Agent}, a hook adapter and, if
 * its transcripts can be imported, a parser.
 */
@NullMarked
package dev.deedbook.agent;

import org.jspecify.annotations.NullMarked;
