package io.github.mcpgraft.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Results that are several blocks of content, in whatever list or stream they come. */
public final class Blocks {
  private static final int MOST_BYTES = 32 << 20;

  private static final int MOST_BLOCKS = 1000;

  private Blocks() {}

  /**
   * The blocks as an array, if the value holds some and nothing else; otherwise the value.
   *
   * @param declaredItem what the method says that its items are
   */
  public static Object gather(Object value, Class<?> declaredItem) {
    boolean declared = declaredItem == Content.class && value instanceof Iterable;
    if (!declared && !holdsBlocks(value)) {
      return value;
    }
    List<Content> blocks = new ArrayList<>();
    for (Object block : value instanceof Collection ? (Collection<?>) value : bounded(value)) {
      if (block != null) {
        blocks.add((Content) block);
      }
    }
    return blocks.isEmpty() ? blocks : blocks.toArray(new Content[0]);
  }

  private static boolean holdsBlocks(Object value) {
    // The class is checked first, since looking into a host's own list may load it.
    String name = value instanceof Collection ? value.getClass().getName() : "";
    if (!name.startsWith("java.util.") && !name.startsWith("com.google.common.collect.")) {
      return false;
    }
    for (Object item : (Collection<?>) value) {
      if (!(item instanceof Content)) {
        return false;
      }
    }
    return !((Collection<?>) value).isEmpty();
  }

  private static List<Object> bounded(Object stream) {
    List<Object> items = new ArrayList<>();
    Page.each((Iterable<?>) stream, item -> items.add(item) && items.size() <= MOST_BLOCKS);
    if (items.size() > MOST_BLOCKS) {
      throw new ToolException(
          "The call ran, but gave over " + MOST_BLOCKS + " blocks of content, which is too many.");
    }
    return items;
  }

  /** The page of an MCP App is the team's own program, which a scan would break. */
  public static boolean isAppPage(Object mimeType) {
    return String.valueOf(mimeType).contains("profile=mcp-app");
  }

  /** Replaces half an emoji, as a cut string may end in, since strict JSON readers refuse it. */
  public static String wellFormed(String text) {
    return text == null ? null : new String(text.getBytes(UTF_8), UTF_8);
  }

  public static void checkSize(long size) {
    if (size > MOST_BYTES) {
      throw new ToolException(
          String.format(
              "The content has %s bytes, and at most %s MB can be sent.", size, MOST_BYTES >> 20));
    }
  }
}
