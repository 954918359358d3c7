/** The native server, its workers, and the container's threads. */
package io.github.mcpgraft.internal.runtime;
