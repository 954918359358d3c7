package io.github.mcpgraft.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;

/** The engine's rule for secrets, so that results and audit records hide the same things. */
public final class NativeSecrets {
  /** What stands under a name; the order is the library's. */
  public enum Held {
    TEXT,
    /** A flag, a date, a fraction or one of a few choices. */
    HARMLESS,
    /** A whole number too small to be a card's. */
    SMALL_NUMBER,
    LARGE_NUMBER,
    /** A list or an object. */
    STRUCTURE
  }

  private NativeSecrets() {}

  /** Whether such a value is a secret under this name, which is a property's or a map's key. */
  public static boolean isSecret(String name, boolean isKey, Held held) {
    Channel channel = new Channel();
    channel.outgoing.append(name);
    channel.send(Request.IS_SECRET, isKey ? 1 : 0, 0, held.ordinal());
    return channel.expectDone().number() != 0;
  }

  /** A text, or each string of some JSON, without its secrets; null if nothing changes. */
  public static byte[] scrub(
      boolean isJson, Collection<String> revealedNames, byte[] text, int start, int end) {
    Channel channel = new Channel();
    channel.putField(String.join("\n", revealedNames).getBytes(UTF_8));
    byte[] payload = channel.outgoing.reserve(end - start);
    System.arraycopy(text, start, payload, channel.outgoing.size, end - start);
    channel.outgoing.size += end - start;
    channel.send(Request.SCRUB, isJson ? 1 : 0, 0, 0);
    return channel.expectDone().flag() ? channel.payload() : null;
  }
}
