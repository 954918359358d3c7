package io.github.mcpgraft.internal.bind;

/** Makes one value from the checked format. */
interface Reader {
  Object read(Checked in) throws Exception;
}
