/** One call and its steps, as the packages above see them. */
package io.github.mcpgraft.internal.call;
