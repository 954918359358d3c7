package io.github.mcpgraft.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.bridge.NativeSecrets;
import io.github.mcpgraft.internal.bridge.NativeSecrets.Form;
import io.github.mcpgraft.internal.bridge.NativeSecrets.Held;
import io.github.mcpgraft.internal.model.Kind;
import java.util.Collection;
import java.util.Collections;

/** Asks the engine's rule for secrets, which weighs a name, a type and a value together. */
public final class Secrets {
  /** A shorter text holds no secret, unless it has one of {@link #MARKS}. */
  static final int SHORTEST_TOKEN = 20;

  /** What joins a name to its value, or opens a hash's scheme. */
  static final String MARKS = "=:{<";

  /** The one mark that is not ASCII. */
  static final char WIDE_COLON = '：';

  private static final int SHORTEST_CARD_NUMBER = 12;
  private static final double SMALLEST_CARD_NUMBER = 1e11;

  private Secrets() {}

  /** Whether a property holds a secret. The kind is its declared type's, or else its value's. */
  public static boolean isSecretProperty(String name, Kind kind) {
    return NativeSecrets.isSecret(name, false, held(kind));
  }

  /** Whether a map's entry holds a secret. The kind is what {@link #kindOf} gives. */
  public static boolean isSecretKey(String key, Kind kindOfValue) {
    return NativeSecrets.isSecret(key, true, held(kindOfValue));
  }

  /**
   * The kind to judge a value by, given that of its class. A driver picks a number's class, so only
   * its size tells a count from a card's number.
   */
  static Kind kindOf(Object value, Kind kindOfClass) {
    if (value instanceof Number) {
      double number = Math.abs(((Number) value).doubleValue());
      if (number != Math.rint(number)) {
        return Kind.DOUBLE;
      }
      return number < SMALLEST_CARD_NUMBER ? Kind.INT : Kind.LONG;
    }
    return value instanceof String && isLongNumber((String) value) ? Kind.LONG : kindOfClass;
  }

  private static boolean isLongNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < '0' || c > '9') && c != ' ' && c != '-') {
        return false;
      }
    }
    return text.length() >= SHORTEST_CARD_NUMBER;
  }

  private static Held held(Kind kind) {
    switch (kind) {
      case BOOLEAN:
      case CHAR:
      case ENUM:
      case FLOAT:
      case DOUBLE:
        return Held.HARMLESS;
      case BYTE:
      case SHORT:
      case INT:
        return Held.SMALL_NUMBER;
      case LONG:
      case BIG_INTEGER:
      case DECIMAL:
        return Held.LARGE_NUMBER;
      case LIST:
      case MAP:
      case BEAN:
        return Held.STRUCTURE;
      default:
        return kind.isTemporal() ? Held.HARMLESS : Held.TEXT;
    }
  }

  /** False if the text surely holds no secret, which spares most short texts a scan. */
  static boolean mayHold(String text) {
    if (text.length() >= SHORTEST_TOKEN) {
      return true;
    }
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == WIDE_COLON || MARKS.indexOf(text.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** The text, with a marker in place of each secret that can be recognised in it. */
  public static String scrub(String text) {
    return scrub(text, Collections.emptySet());
  }

  /** The same, but what stands in the text under one of these names stays. */
  public static String scrub(String text, Collection<String> revealedNames) {
    return scrub(text, Form.TEXT, revealedNames);
  }

  /** The same, for all the text in a buffer. */
  public static void scrub(Buffer text, Collection<String> revealedNames) {
    NativeSecrets.scrub(text, Form.TEXT, revealedNames);
  }

  /** The same, and the message ends where a secret without quotes begins. */
  static String scrubMessage(String message) {
    return scrub(message, Form.MESSAGE, Collections.emptySet());
  }

  private static String scrub(String text, Form form, Collection<String> revealedNames) {
    if (text == null || !mayHold(text)) {
      return text;
    }
    Buffer bytes = new Buffer(0);
    bytes.append(text);
    boolean changed = NativeSecrets.scrub(bytes, form, revealedNames);
    return changed ? new String(bytes.bytes, 0, bytes.size, UTF_8) : text;
  }

  /** Has {@link #scrubJson} pass over the string that was just written. That takes the mark out. */
  static void markRevealed(Buffer out) {
    JsonOut.put(out, '\t');
  }

  /** Scrubs each string of the JSON in one crossing, and says whether that changed it. */
  static boolean scrubJson(Buffer out, Collection<String> revealedNames) {
    return NativeSecrets.scrub(out, Form.JSON, revealedNames);
  }
}
