package io.github.mcpgraft.internal.call;

/** The page that a caller asked for. */
public final class PageRequest {
  /** The page's number, from 1. */
  public final int number;

  /** How many rows a page has. */
  public final int size;

  /** Whether the method has given just this page; if not, it is cut from the whole result. */
  public boolean applied;

  /** How many rows there are in all; negative if unknown. */
  public long total = -1;

  /** The page that PageHelper's query got, where that was used. */
  public int numberQueried;

  /** How many rows that query got; negative if there was none. */
  public int rowsQueried = -1;

  public PageRequest(int number, int size) {
    this.number = number;
    this.size = size;
  }
}
