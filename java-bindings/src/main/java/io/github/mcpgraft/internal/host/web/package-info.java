/** Stand-ins for the web layer's objects, which controllers expect. */
package io.github.mcpgraft.internal.host.web;
