/** Turns a spec into the engine's definitions and the operations that serve them. */
package io.github.mcpgraft.internal.assemble;
