/** The host's users, and the guards on its methods. */
package io.github.mcpgraft.internal.host.identity;
