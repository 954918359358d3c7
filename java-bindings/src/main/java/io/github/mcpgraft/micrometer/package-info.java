/** Reports a server's figures to Micrometer. */
package io.github.mcpgraft.micrometer;
