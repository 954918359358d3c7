/** Calls tools from a test, and holds a server's surface against a snapshot. */
package io.github.mcpgraft.testing;
