/** Runs calls as Sa-Token's users. */
package io.github.mcpgraft.satoken;
