/** Records the tool calls of every LangChain4j AI service in the process. */
@NullMarked
package dev.deedbook.langchain4j;

import org.jspecify.annotations.NullMarked;
