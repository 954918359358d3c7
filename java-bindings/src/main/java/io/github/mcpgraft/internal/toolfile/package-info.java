/** The tool file: its keys become calls of the builders, at the start and whenever it changes. */
package io.github.mcpgraft.internal.toolfile;
