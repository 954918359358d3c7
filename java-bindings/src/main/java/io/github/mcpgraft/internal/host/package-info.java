/** What the host's code sees of a call: thread-locals, transactions and sessions. */
package io.github.mcpgraft.internal.host;
