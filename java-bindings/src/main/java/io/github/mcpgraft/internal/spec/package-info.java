/** What was asked for, and its problems. Builders and annotations only record into these. */
package io.github.mcpgraft.internal.spec;
