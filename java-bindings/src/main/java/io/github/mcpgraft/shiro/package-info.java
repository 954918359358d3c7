/** Runs calls as Shiro's users. */
package io.github.mcpgraft.shiro;
