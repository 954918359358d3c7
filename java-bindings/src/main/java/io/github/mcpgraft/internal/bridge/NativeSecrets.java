package io.github.mcpgraft.internal.bridge;

import io.github.mcpgraft.internal.Buffer;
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

  /** What kind of text is scanned; the order is the library's. */
  public enum Form {
    TEXT,
    /** JSON whose members have been judged, so that only the inside of each string is scanned. */
    JSON,
    /** A failure's message, which ends where a secret without quotes begins. */
    MESSAGE
  }

  private NativeSecrets() {}

  /** Whether such a value is a secret under this name, which is a property's or a map's key. */
  public static boolean isSecret(String name, boolean isKey, Held held) {
    Channel channel = new Channel();
    channel.outgoing.append(name);
    channel.send(Request.IS_SECRET, isKey ? 1 : 0, 0, held.ordinal());
    return channel.expectDone().number() != 0;
  }

  /** Puts markers in place of the secrets in a buffer's text, and says whether that changed it. */
  public static boolean scrub(Buffer text, Form form, Collection<String> revealedNames) {
    int length = text.size;
    text.append(String.join("\n", revealedNames));
    Channel answer = Channel.lending(text);
    answer.send(Request.SCRUB, form.ordinal(), 0, length);
    answer.expectDone();
    text.size = answer.flag() ? 0 : length;
    text.append(answer.payload());
    return answer.flag();
  }
}
